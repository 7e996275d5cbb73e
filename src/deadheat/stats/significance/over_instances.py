"""The test for a class: one value per instance, and the signs of whole instances flipped."""

from functools import cached_property

import numpy as np

from deadheat.stats.errors import Floats
from deadheat.stats.significance.permutations import Family, Null, compare, sign_flips, standardised


class InstanceTest:
    """A sign-flip permutation test on `leads` [instance, pair, point]."""

    def __init__(self, leads: Floats, family: Family) -> None:
        self._family = family
        self._units = standardised(leads, np.sqrt(np.einsum("ipt,ipt->pt", leads, leads)))
        self.scores: Floats = self._units.sum(axis=0)

    @property
    def p_values(self) -> Floats:
        return self._null.p_values

    @property
    def thresholds(self) -> Floats:
        return self._null.thresholds

    @cached_property
    def _null(self) -> Null:
        flips = sign_flips(self._units, self._family)
        return compare(self.scores, self._units, flips, self._family)
