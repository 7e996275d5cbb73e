"""The sentences on times to solve: who solved how much, how much faster, and what that means."""

import math

from deadheat.core.measures import target_error
from deadheat.report.measure import Measure
from deadheat.report.view import ClassView, Row
from deadheat.report.wording import count, listed, number

SPEEDUP = (
    "A speed-up is the geometric mean, over the instances that either solved, of the ratio of "
    "their efforts, with an unsolved run at its cutoff."
)
_MOST_COUNTED = 6


def definition(view: ClassView) -> str:
    penalty = view.comparison.penalty
    return (
        f"An unsolved run counts as {penalty:g} times its cutoff, and PAR{penalty:g} is the mean "
        "of these penalised efforts. In the ranks, unsolved runs tie behind all solved ones."
    )


def solved_sentences(view: ClassView) -> list[str]:
    rows = list(view.standings.values())
    counts = [
        f"{row.algorithm} {'' if place else 'solved '}{row.solved:,} of {count(row.runs, 'run')}"
        for place, row in enumerate(rows[:_MOST_COUNTED])
    ]
    return [f"{listed(counts)}.", *filter(None, [virtual_best(view)])]


def virtual_best(view: ClassView) -> str:
    class_row = view.class_row
    if not class_row.ever_solved:
        return "No run solved an instance, so nothing is known of their speed. Raise the cutoff."
    if view.only_instance or not view.pairs:
        return ""
    return (
        "The virtual best solver, which picks the fastest on each instance in hindsight, has a "
        f"PAR{view.comparison.penalty:g} of {view.measure.effort(class_row.virtual_best)}. "
        f"Together they solved {class_row.ever_solved:,} of the {class_row.instances:,} instances."
    )


def speedup(pair: Row, first: str) -> tuple[float, float, float]:
    """How many times faster `first` is, with bounds."""
    if pair.a == first:
        return pair.speedup, pair.speedup_low, pair.speedup_high
    ends = pair.speedup, pair.speedup_high, pair.speedup_low
    middle, low, high = (1 / each if each else math.inf for each in ends)
    return middle, low, high


def speedup_sentences(view: ClassView, first: str, second: str) -> list[str]:
    middle, low, high = speedup(view.pair(first, second), first)
    if math.isnan(middle):
        return []
    bounds = f"{view.measure.interval} {number(low)} to {number(high)}"
    is_cut = any(view.standings[n].solved < view.standings[n].runs for n in (first, second))
    return [
        f"The speed-up of {first} over {second} is {number(middle)} in the geometric mean "
        f"({bounds if high < math.inf else 'from too few runs for an interval'})"
        f"{', pulled towards 1 by unsolved runs, which count as their cutoff' * is_cut}."
    ]


def evidence_sentence(view: ClassView) -> str:
    """What made a run count as solved."""
    comparison, provenance = view.comparison, view.provenance
    if provenance is None:
        return "Which runs solved their instance is the logs' own word."
    sentence = "A run counted as solved only if the solver reported that it was"
    if (target := provenance.analysis.target) is None:
        return f"{sentence}."
    known = "the optimum or the best value known beforehand"
    aim = " (values are maximised)" * comparison.maximize
    if target == 0:
        return f"{sentence}, or if it reached {known}{aim}."
    kinds = {
        provenance.analysis.error or target_error(row.given, not math.isnan(row.random_cost))
        for row in comparison.instances.itertuples()
    }
    error = listed((Measure(comparison, kind).error_name for kind in sorted(kinds)), last="or")
    return f"{sentence}, or if its {error} against {known} fell to {target:g}{aim}."
