"""The test over all classes: their instances are pooled, and then judged as one class's are.

Instances weigh equally, not classes. With equal classes, one lucky instance of a small class could
carry half the weight, and no test can tell its luck from its class's mean.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from deadheat.stats.design import REPEATS_NEEDED
from deadheat.stats.errors import Floats, Integers
from deadheat.stats.significance.over_instances import InstanceTest
from deadheat.stats.significance.over_repeats import RepeatTest
from deadheat.stats.significance.pairwise_ranks import Leads, PairwiseRanks
from deadheat.stats.significance.permutations import Family
from deadheat.stats.significance.verdicts import CombinedTest, Test


@dataclass(frozen=True)
class PooledRanks:
    """The ranks of the same pairs in several `classes`.

    `instances` and `repeats` number those of each class from 0, over all classes. An instance that
    several classes have is one unit, with the mean of its values. A repeat is one unit too, since
    classes may share its tuning, and do share its seed.
    """

    classes: Sequence[PairwiseRanks]
    instances: Sequence[Integers]
    repeats: Sequence[Integers]

    @cached_property
    def memberships(self) -> Integers:
        """[instance]: how many classes have it."""
        return np.bincount(np.concatenate(self.instances))

    @property
    def covers_tuning(self) -> bool:
        return self._fewest_repeats >= REPEATS_NEEDED

    @property
    def _fewest_repeats(self) -> int:
        return min(map(len, self.repeats))

    def by_instance(self, values: Sequence[Floats]) -> Floats:
        """[instance, ...] from each class's values on its own instances."""
        sums = np.zeros((len(self.memberships), *values[0].shape[1:]))
        np.add.at(sums, np.concatenate(self.instances), np.concatenate(values))
        return np.asarray((sums.T / self.memberships).T)

    @property
    def p_a_better(self) -> Floats:
        leads = self.by_instance([each.leads.by_instance for each in self.classes])
        return np.asarray(0.5 + leads.mean(axis=0))

    def test(self, family: Family) -> CombinedTest:
        distinct = [each.distinct for each in self.classes]
        leads = [[each.leads.by_instance for each in distinct]]
        if not all(each.index.is_even for each in distinct):
            leads.append([each.even_leads for each in distinct])
        tests: list[Test] = [InstanceTest(self.by_instance(each), family) for each in leads]
        if self.covers_tuning:
            tests.append(RepeatTest(self._leads(), family, self._fewest_repeats))
        return CombinedTest(tests)

    def _leads(self) -> Leads:
        """The pooled leads. A class's repeats are scaled to add the variance of their number."""
        leads = [each.leads for each in self.classes]
        count = 1 + int(np.concatenate(self.repeats).max())
        by_repeat = np.zeros((2, count, *leads[0].by_repeat.shape[2:]))
        noise = np.zeros(leads[0].noise.shape)
        for own, instances, repeats in zip(leads, self.instances, self.repeats, strict=True):
            share = (1 / self.memberships[instances]).sum() / len(self.memberships)
            scale = share * math.sqrt(math.perm(count, 2) / math.perm(len(repeats), 2))
            by_repeat[:, repeats] += scale * (own.by_repeat - own.by_repeat.mean(axis=1)[:, None])
            noise += share**2 * own.noise
        by_instance = self.by_instance([own.by_instance for own in leads])
        return Leads(by_instance, by_repeat, noise)
