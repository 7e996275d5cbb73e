"""The test for a class: one value per instance, and the signs of whole instances flipped."""

from functools import cached_property

import numpy as np

from deadheat.stats.errors import Floats
from deadheat.stats.significance.pairwise_ranks import PairwiseRanks
from deadheat.stats.significance.permutations import Family, Null, compare, sign_flips, standardised


class InstanceTest:
    """A sign-flip permutation test on each pair's leads, one for each instance."""

    def __init__(self, pairwise_ranks: PairwiseRanks, family: Family) -> None:
        leads = self._leads(pairwise_ranks)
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

    def _leads(self, pairwise_ranks: PairwiseRanks) -> Floats:
        return pairwise_ranks.leads.by_instance


class EvenInstanceTest(InstanceTest):
    """An `InstanceTest` on equally many runs of both sides.

    Flipping signs assumes that a lead of x is as likely as one of −x. With unequal numbers of runs
    and many ties it is not: one run that usually finds the optimum leads twenty runs of the same
    algorithm by a little on most instances.
    """

    def _leads(self, pairwise_ranks: PairwiseRanks) -> Floats:
        leads = pairwise_ranks.leads.by_instance.copy()
        for pair in pairwise_ranks.uneven:
            leads[:, pair] = pairwise_ranks.evened(pair).leads.by_instance[:, 0]
        return leads
