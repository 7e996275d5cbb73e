"""One run's cost averaged over its budget, which tuners minimise under the integral objective."""

from collections.abc import Sequence

import numpy as np

from deadheat.core.measures import ErrorKind, ReferenceCosts
from deadheat.stats.errors import error_scale


def ceiling(best: float, known: ReferenceCosts, kind: ErrorKind, maximize: bool) -> float | None:
    """The cost that a run counts as while it has no better solution: the one whose error is 1."""
    if kind == "absolute":
        return absolute_ceiling(known)
    scale = error_scale(best, best, known, kind, maximize)
    return scale.zero + scale.unit


def absolute_ceiling(known: ReferenceCosts) -> float | None:
    """The absolute error has no scale, so its ceiling is the worst cost or a random one."""
    return known.random_cost if known.worst_cost is None else known.worst_cost


def averaged_cost(
    costs: Sequence[float], efforts: Sequence[float], budget: float, ceiling: float
) -> float:
    """The mean, over the budget, of the best cost so far of a run with these improvements."""
    levels = np.minimum([ceiling, *costs], ceiling)
    return float(levels[-1] - np.diff(levels) @ np.minimum(efforts, budget) / budget)
