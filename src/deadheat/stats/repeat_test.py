"""The test for repeated tunings: a t-test in which repeats and instances are crossed."""

import math

import numpy as np
from scipy.special import ndtr, stdtr, stdtrit

from deadheat.stats.duels import Duels
from deadheat.stats.errors import Floats
from deadheat.stats.permutations import Family, compare, normal_weights

_NO_VARIATION = 1e-9


class RepeatTest:
    """The mean lead over √(s²_instances / N + (s²_repeats,a + s²_repeats,b) / R)."""

    def __init__(self, duels: Duels, family: Family) -> None:
        by_instance, by_repeat = duels.leads
        instances, repeats = len(by_instance), by_repeat.shape[1]
        sources = [*by_repeat, by_instance] if instances > 1 else list(by_repeat)
        residuals = np.concatenate([_residuals(source) for source in sources])
        deviation = np.maximum(np.sqrt((residuals**2).sum(axis=0)), _NO_VARIATION)
        self._family = family
        self._units = residuals / deviation
        self._freedom = min(2 * repeats - 2, instances - 1 or math.inf)
        self.scores: Floats = by_instance.mean(axis=0) / deviation

    @property
    def p_values(self) -> Floats:
        return np.asarray(2 * stdtr(self._freedom, -np.abs(self.scores)))

    @property
    def thresholds(self) -> Floats:
        """Find the level per point that holds for a Gaussian curve like ours, and ask it of t."""
        draws = normal_weights(self._units, self._family)
        gaussian = compare(self.scores, self._units, draws, self._family).thresholds
        tail = np.minimum(ndtr(-gaussian), self._family.level / 2)
        return np.asarray(-stdtrit(self._freedom, tail))


def _residuals(values: Floats) -> Floats:
    """Scaled so that their squares add up to the variance of the mean."""
    count = len(values)
    return np.asarray((values - values.mean(axis=0)) / math.sqrt(count * (count - 1)))
