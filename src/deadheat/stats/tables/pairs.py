"""The tables of one class that have a row for each pair of algorithms."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from deadheat.stats.design import are_enough_runs, instances_needed, runs_needed
from deadheat.stats.errors import ROUNDING, Floats, Integers, as_loss
from deadheat.stats.findings import Findings
from deadheat.stats.intervals import difference
from deadheat.stats.significance.permutations import Family
from deadheat.stats.significance.verdicts import Verdicts, holm
from deadheat.stats.tables.audit import work_per_second
from deadheat.stats.tables.long_table import table

SAME_RATE = 1.1


def pairwise(found: Findings) -> pd.DataFrame:
    analysis, verdicts = found.analysis, found.verdicts
    a, b = found.index.pairs.T
    winner, slowdown = verdicts.at_budget, found.slowdowns()
    gap, low, high = _differences(found)
    close = np.maximum(-low, high) <= (-1 if analysis.margin is None else analysis.margin)
    close &= _may_be_level(found)
    values = as_loss(
        np.array([each.value[-1] for each in found.estimates]), analysis.statistic.kind
    )
    failed, runs = found.count(found.failed), found.runs_made.sum(axis=0)
    rate = work_per_second(found)
    return table(
        **_sides(found),
        p_a_better=verdicts.pairwise_ranks.p_a_better[:, -1],
        p_value=verdicts.p_values,
        winner=_winners(found, winner),
        verdict=np.select([winner != 0, close], ["winner", "dead heat"], "undecided"),
        difference=gap,
        difference_low=low,
        difference_high=high,
        slowdown=slowdown,
        robust=slowdown >= analysis.speed_factor,
        mean_disagrees=_disagrees(found, found.mean_errors),
        value_disagrees=_disagrees(found, values),
        failed_a=failed[a],
        failed_b=failed[b],
        runs_a=runs[a],
        runs_b=runs[b],
        same_rate=np.maximum(rate[a], rate[b]) <= SAME_RATE * np.minimum(rate[a], rate[b]),
    )


def over_time(found: Findings) -> pd.DataFrame:
    verdicts = found.verdicts
    return table(
        **{side: names[:, None] for side, names in _sides(found).items()},
        effort=found.efforts,
        p_a_better=verdicts.pairwise_ranks.p_a_better,
        confidence=verdicts.confidence,
        winner=_winners(found, verdicts.over_time.T).T,
        robust=found.robust(),
    )


def instance_verdicts(found: Findings) -> pd.DataFrame:
    index, alpha = found.index, found.analysis.alpha
    wanted = index.instances if index.instances > 1 and not has_enough(found) else 0
    family = Family(wanted * len(index.pairs), alpha, found.family.seed)
    p_a_better, p_values, leader = np.zeros((3, wanted, len(index.pairs)))
    for instance in range(wanted):
        costs = found.costs[-1:, index.instance_of_run == instance]
        own = Verdicts(index.only(instance), costs, family)
        p_a_better[instance] = own.pairwise_ranks.p_a_better[:, 0]
        p_values[instance] = own.combined_test.p_values[:, 0]
        leader[instance] = own.combined_test.leader[:, 0]
    adjusted = holm(p_values.ravel()).reshape(p_values.shape)
    return table(
        instance=found.names.instances[:wanted, None],
        **_sides(found),
        p_a_better=p_a_better,
        p_value=adjusted,
        winner=_winners(found, np.where(adjusted <= alpha, leader, 0)),
    )


def units_needed(found: Findings) -> int:
    needed = instances_needed if found.index.instances > 1 else runs_needed
    return needed(found.index.algorithms, found.analysis.alpha, found.index.control is not None)


def has_enough(found: Findings) -> bool:
    """Whether a verdict is possible. On one instance, a side's many runs make up for few."""
    index = found.index
    if index.instances > 1:
        return index.instances >= units_needed(found)
    if found.runs_made.min() >= units_needed(found) or found.verdicts.at_budget.any():
        return True
    sides, alpha = found.runs_made[0][index.pairs].tolist(), found.analysis.alpha
    return any(are_enough_runs(one, other, len(sides), alpha) for one, other in sides)


def _may_be_level(found: Findings) -> NDArray[np.bool_]:
    """[pair]: whether it has the results and the numbers for a dead heat."""
    if found.index.instances > 1 or found.verdicts.at_budget.any():
        return np.asarray(found.has_results & has_enough(found))
    fewest = found.runs_made[0][found.index.pairs].min(axis=1)
    return np.asarray(found.has_results & (fewest >= units_needed(found)))


def _sides(found: Findings) -> dict[str, NDArray[Any]]:
    a, b = found.names.algorithms[found.index.pairs.T]
    return {"a": a, "b": b}


def _winners(found: Findings, signs: Integers) -> NDArray[Any]:
    """Names for `signs` [..., pair]."""
    a, b = _sides(found).values()
    return np.where(signs > 0, a, np.where(signs < 0, b, ""))


def _differences(found: Findings) -> Floats:
    estimates, analysis = found.estimates, found.analysis
    rows = [
        difference(estimates[a], estimates[b], analysis.statistic, analysis.alpha)
        for a, b in found.index.pairs
    ]
    return np.reshape(rows, (-1, 3)).T


def _disagrees(found: Findings, losses: Floats) -> NDArray[np.bool_]:
    a, b = losses[found.index.pairs.T]
    winner = found.verdicts.at_budget
    worse = np.where(winner > 0, a > b, b > a) & ~np.isclose(a, b, rtol=ROUNDING, atol=0)
    return np.asarray((winner != 0) & worse)
