"""The sentences and the table of an ablation."""

import json
from itertools import pairwise

from deadheat.report.study_view import StudyView
from deadheat.report.tables.table import UNKNOWN, Table
from deadheat.report.view import Row
from deadheat.report.wording import count, listed, number, spelled

_NO_STEP = "The tuning kept its start, so there is no step."


def step_name(row: Row) -> str:
    others = row.parameter.count(", ") + 1
    return "start" if not row.step else row.parameter if others < 3 else f"the other {others}"


def values_of(name: str, step: Row) -> str:
    """A parameter's values after a step, over the repeats. A step of several names has none."""
    values = [each[name] for each in json.loads(step.parameters) if name in each]
    distinct = list(dict.fromkeys(values))
    if len(distinct) > 2 and not isinstance(distinct[0], str):
        return f"{number(min(distinct))} to {number(max(distinct))}"
    return listed(map(spelled, distinct), 3, "or") or UNKNOWN


def finding(study: StudyView) -> list[str]:
    view, measure, (start, *steps) = study.view, study.view.measure, study.steps
    if not steps:
        return [_NO_STEP]
    sentence = (
        f"In {count(len(steps), 'step')} from the start to the tuned values, the {measure.name} "
        f"goes from {measure.value(start.value)} to {measure.value(steps[-1].value)}."
    )
    if _gain(study, start, steps[-1]) <= 0:
        return [sentence, f"So the tuning gained nothing on the {view.stage} runs."]
    if not steps[1:]:
        return [sentence]
    before, after = max(pairwise(study.steps), key=lambda ends: _gain(study, *ends))
    change = f"from {measure.value(before.value)} to {measure.value(after.value)}"
    doubt = ", which may be noise" if before.low <= after.value <= before.high else ""
    return [sentence, f"The largest gain comes with {step_name(after)}, {change}{doubt}."]


def _gain(study: StudyView, before: Row, after: Row) -> float:
    return study.view.loss(before) - study.view.loss(after) if before.value != after.value else 0


def table(study: StudyView, title: str) -> Table:
    view = study.view
    if not study.steps[1:]:
        return Table.empty(view.marked(f"{title}, on {view.scope}. {_NO_STEP}"))
    rows = [
        {
            "Step": str(row.step),
            "Parameter": row.parameter if row.step else "(start)",
            "From": values_of(row.parameter, study.steps[0]),
            "To": values_of(row.parameter, row),
            **view.measure.cells(row),
            "Failed runs": f"{row.failed:,} of {row.runs:,}" if study.has_failures else UNKNOWN,
        }
        for row in study.steps
    ]
    caption = (
        f"{title}: the {view.measure.name} on {view.scope} as one parameter after another takes "
        "its tuned value. The order was chosen on training instances."
    )
    return Table.of(view.marked(caption), rows, words=2)
