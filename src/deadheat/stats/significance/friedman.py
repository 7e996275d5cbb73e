"""Friedman's test and Conover's comparisons (Practical Nonparametric Statistics, 1999)."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc, stdtrit

from deadheat.stats.errors import Floats
from deadheat.stats.ranks import mid_ranks


@dataclass(frozen=True)
class Friedman:
    """The result of Friedman's test.

    `statistic` is corrected for ties; the lowest of the `rank_sums` is the best.
    """

    rank_sums: Floats
    statistic: float
    p_value: float
    standard_error: float
    degrees_of_freedom: int

    def critical_difference(self, alpha: float) -> float:
        """Two rank sums that are further apart than this differ at level `alpha`."""
        if not self.degrees_of_freedom:
            return math.inf
        return float(stdtrit(self.degrees_of_freedom, 1 - alpha / 2)) * self.standard_error


def friedman(costs: Floats) -> Friedman:
    """Test `costs[instance, configuration]`, ranked within each instance."""
    ranks = mid_ranks(np.asarray(costs, dtype=float))
    instances, configurations = ranks.shape
    sums = ranks.sum(axis=0)
    middle = (configurations + 1) / 2
    total = float(((ranks - middle) ** 2).sum())
    between = float(((sums - instances * middle) ** 2).sum())
    freedom = (instances - 1) * (configurations - 1)
    if not total:
        return Friedman(sums, 0.0, 1.0, 0.0, freedom)
    statistic = (configurations - 1) * between / total
    standard_error = math.sqrt(2 * (instances * total - between) / max(freedom, 1))
    p_value = float(chdtrc(configurations - 1, statistic))
    return Friedman(sums, statistic, p_value, standard_error, freedom)
