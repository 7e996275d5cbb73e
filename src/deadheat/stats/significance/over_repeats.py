"""The test for repeated tunings: a t-test in which repeats and instances are crossed."""

import math

import numpy as np
from scipy.special import ndtri, stdtr

from deadheat.stats.errors import Floats
from deadheat.stats.significance.pairwise_ranks import Leads, PairwiseRanks
from deadheat.stats.significance.permutations import Family, compare, normal_weights

_NO_VARIATION = 1e-9


class RepeatTest:
    """A t-test on each pair's mean lead, which allows for the variation between tunings.

    t is the mean lead over √(s²_instances / N + (s²_repeats,a + s²_repeats,b) / R).

    The scores are the normal deviates with the same p-values.
    """

    def __init__(self, pairwise_ranks: PairwiseRanks, family: Family) -> None:
        by_instance, by_repeat = pairwise_ranks.leads
        sources = [*by_repeat, by_instance] if len(by_instance) > 1 else list(by_repeat)
        residuals = np.concatenate([_residuals(source) for source in sources])
        deviation = np.maximum(np.sqrt((residuals**2).sum(axis=0)), _NO_VARIATION)
        t = by_instance.mean(axis=0) / deviation
        self._family = family
        self._units = residuals / deviation
        self.p_values: Floats = 2 * stdtr(_degrees_of_freedom(pairwise_ranks.leads), -np.abs(t))
        self.scores: Floats = -np.sign(t) * ndtri(self.p_values / 2)

    @property
    def thresholds(self) -> Floats:
        """Those of a Gaussian curve that is correlated like ours."""
        draws = normal_weights(self._units, self._family)
        gaussian = compare(self.scores, self._units, draws, self._family).thresholds
        return np.asarray(np.maximum(gaussian, -ndtri(self._family.level / 2)))


def _degrees_of_freedom(leads: Leads) -> Floats:
    """2R − 2, falling to R − 1 as the repeats come to explain all the spread of a side's ranks.

    There the data are no more than an order of 2R tunings, whose extremes are likelier than
    Student's curve says: with 2R − 2 throughout, 6 algorithms had a false winner in 8% of cases.
    """
    by_instance, by_repeat = leads
    spread = 1 / 12 - (by_instance**2).mean(axis=0) / 4
    explained = np.minimum(by_repeat.var(axis=1).mean(axis=0) / spread, 1)
    freedom = (by_repeat.shape[1] - 1) * (2 - explained)
    return np.asarray(np.minimum(freedom, len(by_instance) - 1 or math.inf))


def _residuals(values: Floats) -> Floats:
    """Scaled so that their squares add up to the variance of the mean."""
    count = len(values)
    return np.asarray((values - values.mean(axis=0)) / math.sqrt(count * (count - 1)))
