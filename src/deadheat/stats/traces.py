"""The best cost so far of each run, at any effort."""

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from deadheat.stats.design import POINTS
from deadheat.stats.errors import Floats, Integers, settled
from deadheat.stats.evidence import Evidence
from deadheat.stats.run_index import spans, starts_of

_RUNS_AT_ONCE = 2048


class Traces:
    """The improvements of the runs in `rows`, on the budget's clock.

    Where their `budgets` differ, an effort is a share of the run's own, and `budget` is 1.
    """

    def __init__(self, evidence: Evidence, rows: Integers) -> None:
        improvements = evidence.improvements
        self.known = len(improvements) > 0 and evidence.objective != "time"
        self.budgets: Floats = evidence.budgets()[rows]
        in_shares = self.budgets.min() < self.budgets.max()
        self.budget = 1.0 if in_shares else float(self.budgets[0])
        self.units = self.budgets if in_shares else np.ones(len(rows))
        self.final: Floats = settled(evidence.runs["cost"].to_numpy(dtype=float)[rows])
        if self.known:
            self._cost = improvements["cost"].to_numpy(dtype=float)
            self._effort = improvements[evidence.effort].to_numpy(dtype=float)
            owners = improvements["row"].to_numpy(dtype=np.int64)
            sizes = np.bincount(owners, minlength=len(evidence.runs))
            self._starts, self._sizes = starts_of(sizes)[rows], sizes[rows]

    def axis(self) -> Floats:
        """A logarithmic grid from the early first solutions to the budget, or the budget alone."""
        if not self.known:
            return np.array([self.budget])
        # A first solution may come at effort 0, which no logarithmic axis shows.
        first, second = (self._nth_effort(n) / self.units for n in (0, 1))
        early = np.where(first > 0, first, second)
        early = early[(early > 0) & (early < math.inf)]
        start = np.quantile(early, 0.05, method="lower") if early.size else self.budget
        start = np.clip(start, self.budget / 1e9, self.budget / 10)
        return np.geomspace(start, self.budget, POINTS)

    def first_solutions(self) -> Floats:
        """The effort at which each run had its first solution."""
        return self._nth_effort(0) if self.known else np.full(self.final.shape, np.nan)

    def costs_at(self, efforts: Floats) -> Floats:
        """[effort, run] for rising `efforts`; infinite where a run has no solution yet."""
        costs = np.empty((len(efforts), len(self.final)))
        if not self.known:
            costs[:] = self.final
            return costs
        for runs in self._blocks():
            # A run's result has the last word: an invalid one loses what it had claimed.
            np.maximum(self._best_so_far(efforts, runs), self.final[runs], out=costs[:, runs])
        costs[efforts >= self.budget] = self.final
        return costs

    def efforts_to(self, costs: Floats) -> Floats:
        """When each run first had its own of `costs` or better, on the clock; infinite if never."""
        if not self.known:
            return np.full(self.final.shape, np.nan)
        low, high = self._starts.copy(), self._starts + self._sizes
        while (is_open := low < high).any():  # a binary search in every trace at once
            middle = (low + high) // 2
            is_reached = settled(self._cost.take(middle, mode="clip")) <= costs
            high = np.where(is_open & is_reached, middle, high)
            low = np.where(is_open & ~is_reached, middle + 1, low)
        is_found = (low < self._starts + self._sizes) & (self.final <= costs) & (costs < np.inf)
        return np.where(is_found, self._effort.take(low, mode="clip"), np.inf)

    def first_costs(self) -> Floats:
        return np.where(self._sizes > 0, self._cost.take(self._starts, mode="clip"), np.inf)

    def _blocks(self) -> Iterator[slice]:
        starts = range(0, len(self.final), _RUNS_AT_ONCE)
        return (slice(start, start + _RUNS_AT_ONCE) for start in starts)

    def _steps(self, runs: slice) -> tuple[Integers, Floats, Floats]:
        """Each improvement's run among `runs`, its place on the axis, and its cost."""
        sizes = self._sizes[runs]
        improvements = spans(self._starts[runs], sizes)
        spent = self._effort[improvements] / np.repeat(self.units[runs], sizes)
        return np.repeat(np.arange(len(sizes)), sizes), spent, settled(self._cost[improvements])

    def _best_so_far(self, efforts: Floats, runs: slice) -> Floats:
        run, spent, cost = self._steps(runs)
        best = np.full((len(efforts) + 1, len(self._sizes[runs])), np.inf)
        np.minimum.at(best.ravel(), np.searchsorted(efforts, spent) * best.shape[1] + run, cost)
        for earlier, later in pairwise(best):
            np.minimum(earlier, later, out=later)
        return best[:-1]

    def _nth_effort(self, n: int) -> Floats:
        return np.where(self._sizes > n, self._effort.take(self._starts + n, mode="clip"), np.inf)
