"""The short report on tunings alone. It claims nothing about unseen instances."""

import json
from collections.abc import Mapping, Sequence

from deadheat.core.provenance import TuningDescription
from deadheat.core.runs import Objective
from deadheat.report.environment import environment
from deadheat.report.escaping import printable
from deadheat.report.wording import count, number

CAVEAT = (
    "These configurations were chosen on the training instances, and nothing was tested. Their "
    "training values flatter them, and say nothing about unseen instances."
)
_START = {
    "kept": "It kept its start: nothing that it tried was better.",
    "beaten": "It clearly beat its start on the training instances.",
    "replaced": "It replaced its start, without clear evidence that the choice is better.",
}


def start_sentence(tuning: TuningDescription) -> str:
    return _START.get(tuning.start_outcome, "")


def choices_text(tunings: Sequence[TuningDescription], sizes: Mapping[str, int]) -> str:
    """For the terminal: each choice as a line to paste."""
    lines: list[str] = []
    is_repeated = any(each.repeat > 1 for each in tunings)
    for each in (each for each in tunings if each.tuner != "none"):
        which = f", repeat {each.repeat}" * is_repeated
        spent = f"{count(each.runs, 'run')} on {count(sizes[each.class_name], 'instance')}"
        chosen = json.dumps(each.configuration, ensure_ascii=False)
        lines.append(f"{each.algorithm} on {each.class_name}{which}: {chosen}")
        lines += [f"  {each.command_line}", f"  After {spent}. {start_sentence(each)}".rstrip()]
    lines = list(map(printable, lines))
    return "\n".join([*lines, CAVEAT] if lines else ["No algorithm has anything to tune."])


def choices_files(
    name: str, tunings: Sequence[TuningDescription], sizes: Mapping[str, int], objective: Objective
) -> dict[str, bytes]:
    page = (
        environment()
        .get_template("choices.html")
        .render(
            name=name,
            tunings=[each for each in tunings if each.tuner != "none"],
            sizes=sizes,
            measure="time" if objective == "time" else "error",
            caveat=CAVEAT,
            count=count,
            number=number,
            start_sentence=start_sentence,
        )
    )
    return {"tuning.html": page.encode()}
