"""The test for repeated tunings: a t-test in which repeats and instances are crossed."""

import math

import numpy as np
from scipy.special import ndtri, stdtr

from deadheat.stats.errors import Floats
from deadheat.stats.significance.pairwise_ranks import Leads
from deadheat.stats.significance.permutations import Family, compare, normal_weights

_NO_VARIATION = 1e-9


class RepeatTest:
    """A t-test on each pair's mean lead, which allows for the variation between tunings.

    t is the mean lead over √(s²_instances / N + (s²_repeats,a + s²_repeats,b) / R − noise). Each of
    the first two terms holds the noise, so it is taken out once, as far as leaves the larger whole.
    The scores are the normal deviates with the same p-values. Where classes with unequally many
    repeats are pooled, `repeats` is the fewest, and sets the degrees of freedom.
    """

    def __init__(self, leads: Leads, family: Family, repeats: int | None = None) -> None:
        by_instance, by_repeat = leads.by_instance, leads.by_repeat
        sources = [np.concatenate([_residuals(side) for side in by_repeat])]
        if len(by_instance) > 1:
            sources.append(_residuals(by_instance))
        variances = np.array([(source**2).sum(axis=0) for source in sources])
        total = variances.sum(axis=0)
        variance = np.maximum(total - leads.noise, variances.max(axis=0))
        t = by_instance.mean(axis=0) / np.maximum(np.sqrt(variance), _NO_VARIATION)
        self._family = family
        self._units = np.concatenate(sources) / np.maximum(np.sqrt(total), _NO_VARIATION)
        freedom = _degrees_of_freedom(leads, repeats or by_repeat.shape[1])
        self.p_values: Floats = 2 * stdtr(freedom, -np.abs(t))
        self.scores: Floats = -np.sign(t) * ndtri(self.p_values / 2)

    @property
    def thresholds(self) -> Floats:
        """Those of a Gaussian curve that is correlated like ours."""
        draws = normal_weights(self._units, self._family)
        gaussian = compare(self.scores, self._units, draws, self._family).thresholds
        return np.asarray(np.maximum(gaussian, -ndtri(self._family.level / 2)))


def _degrees_of_freedom(leads: Leads, repeats: int) -> Floats:
    """2R − 2, falling to R − 1 as the repeats come to explain all the spread of a side's ranks.

    There the data are no more than an order of 2R tunings, whose extremes are likelier than
    Student's curve says: with 2R − 2 throughout, 6 algorithms had a false winner in 8% of cases.
    It is also at most Welch's, which is R − 1 where only one side is tuned.
    """
    by_instance, by_repeat = leads.by_instance, leads.by_repeat
    spread = 1 / 12 - (by_instance**2).mean(axis=0) / 4
    explained = np.minimum(by_repeat.var(axis=1).mean(axis=0) / spread, 1)
    smaller, larger = np.sort(by_repeat.var(axis=1), axis=0)
    ratio = np.divide(smaller, larger, out=np.ones(larger.shape), where=larger > _NO_VARIATION**2)
    freedom = (repeats - 1) * np.minimum(2 - explained, (1 + ratio) ** 2 / (1 + ratio**2))
    return np.asarray(np.minimum(freedom, len(by_instance) - 1 or math.inf))


def _residuals(values: Floats) -> Floats:
    """Deviations from the mean, scaled so that their squares add up to its variance."""
    count = len(values)
    return np.asarray((values - values.mean(axis=0)) / math.sqrt(count * (count - 1)))
