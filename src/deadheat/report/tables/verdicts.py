"""The tables of errors and verdicts, and the sentences that go with them."""

import math
from collections import Counter

from deadheat.core.provenance import Provenance
from deadheat.report.tables.table import UNKNOWN, Table
from deadheat.report.text.claims import claim_of
from deadheat.report.text.times import speedup
from deadheat.report.view import ClassView, Row, oriented
from deadheat.report.wording import count, listed, number, p_equals, p_value
from deadheat.stats.design import permutations_needed

_SOURCES = {
    "proven": "the proven optimum",
    "given": "the given best-known value",
    "improved": "a result here that beats the given best-known one",
    "found": "the best that any run found",
}


def summary_table(view: ClassView) -> Table:
    rows = [
        {
            "Algorithm": name,
            "Solved runs": f"{row.solved:,} of {row.runs:,}" if view.is_timed else UNKNOWN,
            **view.measure.cells(row),
            "Between tunings": view.measure.span(row.repeat_min, row.repeat_max)
            if view.class_row.repeats > 1
            else UNKNOWN,
            "Wins": str(row.wins),
            "Losses": str(row.losses),
            "Mean rank": f"{row.mean_rank:.2f}" if view.class_row.friedman_p >= 0 else UNKNOWN,
            "Failed runs": _unless_means(view, f"{row.failed:,} of {row.runs:,}"),
        }
        for name, row in view.standings.items()
    ]
    caption = f"The {view.measure.name} {view.limit}, on {view.scope}."
    if control := view.comparison.control:
        caption += f" Each was tested against {control} only."
    return Table.of(view.marked(caption), rows)


def _unless_means(view: ClassView, failures: str) -> str:
    """A table of means does not say which runs failed."""
    return UNKNOWN if view.comparison.are_means else failures


def pairwise_table(view: ClassView, provenance: Provenance | None) -> Table:
    rows = [_pair_row(view, pair) for pair in view.pairs]
    claims = [claim_of(view, provenance, pair.a, pair.b) for pair in view.pairs]
    if mixed := len(set(claims)) > 1:
        rows = [
            dict([*list(row.items())[:3], ("About", claim.subject), *list(row.items())[3:]])
            for row, claim in zip(rows, claims, strict=True)
        ]
    unit = ", in percentage points" if view.measure.in_percent else ""
    caption = (
        f"Verdicts {view.limit} on {view.scope}, by ranks, with p adjusted by Holm's method. "
        f"The difference is A's {view.measure.name} minus B's{unit}."
    )
    caption += " The speed-up is B's effort over A's, as a geometric mean." * view.is_timed
    return Table.of(view.marked(caption), rows, words=3 + mixed)


def _pair_row(view: ClassView, pair: Row) -> dict[str, str]:
    first, second = sorted((pair.a, pair.b), key=list(view.standings).index)
    if pair.winner == second:
        first, second = second, first
    p_better, *difference = oriented(pair, first)
    middle, low, high = map(view.measure.gap, difference)
    failed = [view.standings[name].failed for name in (first, second)]
    against = pair.mean_disagrees or pair.value_disagrees
    return {
        "A": first,
        "B": second,
        "Verdict": f"A wins{', by ranks only' * bool(against)}" if pair.winner else pair.verdict,
        "p": permutation_p(view, pair.p_value, len(view.pairs), view.class_row.instances),
        "Chance A is better": f"{p_better:.2f}",
        **(_speedup(pair, first) if view.is_timed else {}),
        "Difference": middle,
        view.measure.interval: f"{low} to {high}",
        "Slow-down survived": _slowdown(pair.slowdown),
        "Failed A, B": _unless_means(view, f"{failed[0]:,}, {failed[1]:,}"),
    }


def permutation_p(view: ClassView, p: float, pairs: int, instances: int) -> str:
    """The least that a sample of the permutations can give is only a bound."""
    draws = permutations_needed(pairs, view.comparison.alpha)
    is_least = math.isclose(p, pairs / draws) and instances - 1 > math.log2(draws)
    return f"≤\u00a0{p_value(p)}" if is_least else p_value(p)


def _speedup(pair: Row, first: str) -> dict[str, str]:
    middle, low, high = map(number, speedup(pair, first))
    return {"Speed-up (interval)": middle if middle == UNKNOWN else f"{middle} ({low} to {high})"}


def _slowdown(factor: float) -> str:
    if math.isnan(factor):
        return UNKNOWN
    return f"{number(factor)}×" if factor > 1 else "none"


def instance_verdict_table(view: ClassView) -> Table:
    rows = [
        {
            "Instance": row.instance,
            "A": row.a,
            "B": row.b,
            "Verdict": f"{row.winner} wins" if row.winner else "undecided",
            "p": p_value(row.p_value),
            "Chance A is better": f"{row.p_a_better:.2f}",
        }
        for row in view.rows(view.comparison.instance_verdicts).itertuples()
    ]
    caption = "Each instance's own verdicts, which say nothing of the class."
    return Table.of(view.marked(caption), rows, words=4)


def friedman_sentence(view: ClassView) -> str:
    class_row = view.class_row
    if math.isnan(class_row.friedman_p):
        return ""
    sentence = (
        f"Friedman's test, corrected for ties, gives χ² = {number(class_row.friedman_statistic, 5)}"
        f" on {count(class_row.algorithms - 1, 'degree')} of freedom, "
        f"{p_equals(class_row.friedman_p)}"
    )
    if class_row.friedman_p <= view.comparison.alpha and class_row.critical_difference:
        critical = number(class_row.critical_difference)
        sentence += f", and Conover's critical difference between mean ranks is {critical}"
    return f"{sentence}. No verdict rests on it."


def reference_phrase(views: list[ClassView]) -> str:
    """What errors were measured against."""
    sources = Counter(
        source for view in views for source in view.rows(view.comparison.instances)["source"]
    )
    if len(sources) == 1:
        return _SOURCES[next(iter(sources))]
    return listed(
        f"{phrase} on {count(sources[source], 'instance')}"
        for source, phrase in _SOURCES.items()
        if source in sources
    )


def improvements_sentence(view: ClassView) -> str:
    improved = [
        f"{row.instance} ({number(row.reference, 12)}, from {number(row.given, 12)})"
        for row in view.rows(view.comparison.instances, source="improved").itertuples()
    ]
    return f"A run beat the best-known value on {listed(improved, 8)}." if improved else ""
