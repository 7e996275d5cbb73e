"""The verdicts of one class: at the budget, over the whole axis, and when slowed down."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from deadheat.stats.errors import Floats, Integers
from deadheat.stats.run_index import RunIndex
from deadheat.stats.significance.over_instances import InstanceTest
from deadheat.stats.significance.over_repeats import RepeatTest
from deadheat.stats.significance.over_runs import RunTest
from deadheat.stats.significance.pairwise_ranks import PairwiseRanks
from deadheat.stats.significance.permutations import Family


class Test(Protocol):
    """A significance test of every pair at every point.

    `scores` [pair, point] are positive where side a leads; see `Null` for the other two.
    """

    @property
    def scores(self) -> Floats: ...
    @property
    def p_values(self) -> Floats: ...
    @property
    def thresholds(self) -> Floats: ...


class CombinedTest:
    """Several tests as one. A win needs all of them."""

    def __init__(self, tests: Sequence[Test]) -> None:
        self._tests = tests
        scores = np.array([test.scores for test in self._tests])
        self._sizes = np.abs(scores)
        self.leader: Integers = (scores > 0).all(axis=0).astype(int) - (scores < 0).all(axis=0)

    @cached_property
    def p_values(self) -> Floats:
        return np.where(self.leader, np.max([test.p_values for test in self._tests], axis=0), 1.0)

    @cached_property
    def thresholds(self) -> Floats:
        """[test, pair]"""
        return np.array([test.thresholds for test in self._tests])

    def winners(self, thresholds: Floats) -> Integers:
        return np.asarray(self.leader * (self._sizes > thresholds[:, :, None]).all(axis=0))


def class_test(pairwise_ranks: PairwiseRanks, family: Family) -> CombinedTest:
    """All the tests that a class's design calls for.

    Only the test over repeats sees a run in each repeat that has it. The others see it once.
    """
    distinct = pairwise_ranks.distinct
    tests: list[Test] = []
    if distinct.index.instances == 1 and len(distinct.pairs):
        tests.append(RunTest(distinct, family))
    else:
        tests.append(InstanceTest(distinct.leads.by_instance, family))
        if not distinct.index.is_even:
            tests.append(InstanceTest(distinct.even_leads, family))
    if pairwise_ranks.index.covers_tuning:
        tests.append(RepeatTest(pairwise_ranks.leads, family))
    return CombinedTest(tests)


@dataclass(frozen=True)
class Verdicts:
    """The winner of every pair, from `costs` [point, run], whose last point is the budget.

    A winner is 1 for side a, −1 for side b, and 0 for neither.
    """

    index: RunIndex
    costs: Floats
    family: Family

    @cached_property
    def pairwise_ranks(self) -> PairwiseRanks:
        return PairwiseRanks(self.index, self.index.pairs, self.costs)

    @cached_property
    def combined_test(self) -> CombinedTest:
        return class_test(self.pairwise_ranks, self.family)

    @property
    def confidence(self) -> Floats:
        """[pair, point]: Taillard's curve."""
        return 0.5 + self.combined_test.leader * (1 - self.combined_test.p_values) / 2

    @cached_property
    def p_values(self) -> Floats:
        """[pair]: at the budget, adjusted for the number of pairs."""
        return holm(self.combined_test.p_values[:, -1])

    @cached_property
    def at_budget(self) -> Integers:
        return np.asarray(self.combined_test.leader[:, -1] * (self.p_values <= self.family.alpha))

    @cached_property
    def over_time(self) -> Integers:
        """[pair, point]. Each pair keeps to its share of alpha, without Holm's steps.

        Those would hand on the share of a pair that differs early, though it may not differ late.
        """
        winners = self.combined_test.winners(self.combined_test.thresholds)
        winners[:, -1] *= winners[:, -1] == self.at_budget
        return winners

    def robust(self, slowed: Floats) -> NDArray[np.bool_]:
        """[pair, point]: the winner passes the same thresholds with its `slowed` costs."""
        robust = np.zeros(self.over_time.shape, dtype=bool)
        won = np.array([self.over_time == 1, self.over_time == -1])
        side, pair = np.nonzero(won.any(axis=2))
        if pair.size:
            combined_test = self._slowed_test(pair, side, self.costs, slowed)
            still_wins = combined_test.winners(self.combined_test.thresholds[:, pair]) == 1
            np.logical_or.at(robust, pair, won[side, pair] & still_wins)
        return robust

    def slowdowns_survived(self, slowed: Floats) -> Integers:
        """[pair]: for how many rows of ever more `slowed` costs the win at the budget holds."""
        survived = np.zeros(len(self.at_budget), dtype=np.int64)
        pair = np.flatnonzero(self.at_budget)
        if pair.size:
            final = np.broadcast_to(self.costs[-1], slowed.shape)
            side = (self.at_budget[pair] < 0).astype(int)
            combined_test = self._slowed_test(pair, side, final, slowed)
            levels = self.family.alpha / _holm_factors(self.combined_test.p_values[:, -1])
            holds = (combined_test.leader == 1) & (combined_test.p_values <= levels[pair, None])
            survived[pair] = holds.cumprod(axis=1).sum(axis=1)
        return survived

    def _slowed_test(
        self, pair: Integers, side: Integers, costs: Floats, slowed: Floats
    ) -> CombinedTest:
        pairs = self.index.pairs
        winner_first = np.column_stack([pairs[pair, side], pairs[pair, 1 - side]])
        return class_test(PairwiseRanks(self.index, winner_first, costs, slowed), self.family)


def holm(p_values: Floats) -> Floats:
    order = np.argsort(p_values)
    adjusted = np.empty(len(p_values))
    adjusted[order] = np.maximum.accumulate((p_values * _holm_factors(p_values))[order])
    return np.minimum(adjusted, 1.0)


def _holm_factors(p_values: Floats) -> Integers:
    return len(p_values) - np.searchsorted(np.sort(p_values), p_values)
