"""The tables of the tunings: what they spent, what they chose, and how each choice did."""

import textwrap
from collections import Counter
from dataclasses import dataclass

from deadheat.core.provenance import Provenance, TuningDescription
from deadheat.report.tables.table import UNKNOWN, Table
from deadheat.report.view import ClassView
from deadheat.report.wording import CLOCKS, count, listed, number, spelled

_MOST_REPEATS = 10
_LONGEST_DOMAIN = 120


@dataclass(frozen=True)
class Choice:
    """One tuning's chosen configuration, with its training and test errors as text."""

    tuning: TuningDescription
    training: str
    test: str


def choices(view: ClassView, provenance: Provenance, algorithm: str) -> list[Choice]:
    """One for each tuning. An untuned algorithm has one configuration, however many repeats."""
    rows = view.rows(view.comparison.by_repeat, algorithm=algorithm)
    tested = dict(zip(rows["repeat"], rows["value"], strict=True))
    tunings = view.tunings(provenance, algorithm)
    if tunings and tunings[0].tuner == "none":
        test = view.measure.value(view.standings[algorithm].value) if view.is_tested else UNKNOWN
        return [Choice(tunings[0], UNKNOWN, test)]
    return [
        Choice(
            each,
            _training_error(view, each),
            view.measure.value(tested[each.repeat]) if each.repeat in tested else UNKNOWN,
        )
        for each in tunings
    ]


def _training_error(view: ClassView, tuning: TuningDescription) -> str:
    if tuning.training_error is None:
        return UNKNOWN
    runs = f" in {count(tuning.training_runs, 'run')}" * bool(tuning.training_runs)
    return view.measure.value(tuning.training_error) + runs


def configurations_table(view: ClassView, provenance: Provenance) -> Table:
    """Each parameter's domain and its tuned values, in a column for each of the first repeats."""
    rows = []
    for algorithm in (each for each in provenance.algorithms if each.tuner != "none"):
        tunings = view.tunings(provenance, algorithm.name)[:_MOST_REPEATS]
        for name, domain in algorithm.space.items():
            if any(each.startswith(f"{name} fixed at ") for each in algorithm.knowledge):
                continue
            values = {
                f"Tuning {each.repeat}" if tunings[1:] else "Tuned": each.configuration.get(name)
                for each in tunings
            }
            cells = {key: UNKNOWN if v is None else spelled(v) for key, v in values.items()}
            domain = textwrap.shorten(domain, _LONGEST_DOMAIN, placeholder=" ...")
            rows.append({"Algorithm": algorithm.name, "Parameter": name, "Values": domain} | cells)
    caption = f"The parameters, and the values that were tuned on the class {view.name}."
    return Table.of(view.marked(caption), rows, words=3)


def allowance_table(view: ClassView, provenance: Provenance) -> Table:
    """It has no rows where the audit of the test says all of this."""
    tuned = {
        name: own
        for name in view.algorithms
        if (own := view.tunings(provenance, name)) and own[0].tuner != "none"
    }
    is_capped = any(each.capped for own in tuned.values() for each in own)
    if view.is_tested and not (provenance.allowance or is_capped):
        tuned = {}
    rows = [
        {
            "Algorithm": name,
            "Tunings": str(len(own)),
            **_spent(view, own, provenance),
            "Runs": f"{sum(each.runs for each in own):,}",
            "Capped runs": f"{sum(each.capped for each in own):,}" if view.is_timed else UNKNOWN,
            "Failed runs": f"{sum(each.failed for each in own):,}",
            "CPU (s)": number(sum(each.cpu_seconds for each in own)),
        }
        for name, own in tuned.items()
    ]
    caption = f"What the tunings on the class {view.name} were allowed, and what they spent."
    if provenance.allowance:
        caption += f" The allowance is in {CLOCKS[provenance.allowance.unit]}."
    return Table.of(view.marked(caption), rows)


def _spent(view: ClassView, own: list[TuningDescription], provenance: Provenance) -> dict[str, str]:
    if provenance.allowance:
        allowed = view.measure.effort(provenance.allowance.amount, 6)
        spent = [view.measure.effort(effort, 4) for effort in sorted(each.effort for each in own)]
    else:
        allowed = count(provenance.tuning_runs, "run")
        spent = [count(runs, "run") for runs in sorted(each.runs for each in own)]
    ends = dict.fromkeys((spent[0], spent[-1]))
    return {"Each allowed": allowed, "Each spent": " to ".join(ends)}


def edge_note(tunings: list[Choice]) -> str:
    edges = Counter(name for each in tunings for name in each.tuning.at_edge)
    if not edges:
        return ""
    names = (
        f"{name} ({times} of {len(tunings)} tunings)" if len(tunings) > 1 else name
        for name, times in edges.items()
    )
    return f"At the edge of its range: {listed(names)}. If it can be widened, that may do better."
