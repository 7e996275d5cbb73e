"""The table of what the tunings chose, and how each choice did in training and in the test."""

from collections import Counter
from dataclasses import dataclass

from deadheat.core.provenance import Provenance, TuningDescription
from deadheat.report.tables.table import UNKNOWN
from deadheat.report.view import ClassView
from deadheat.report.wording import listed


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
        return [Choice(tunings[0], UNKNOWN, view.value(view.standings[algorithm].value))]
    return [
        Choice(
            each,
            UNKNOWN if each.training_error is None else view.value(each.training_error),
            view.value(tested[each.repeat]) if each.repeat in tested else UNKNOWN,
        )
        for each in tunings
    ]


def edge_note(tunings: list[Choice]) -> str:
    edges = Counter(name for each in tunings for name in each.tuning.at_edge)
    if not edges:
        return ""
    names = (
        f"{name} ({times} of {len(tunings)} tunings)" if len(tunings) > 1 else name
        for name, times in edges.items()
    )
    return f"At the edge of its range: {listed(names)}. If it can be widened, that may do better."
