"""The best cost so far of each run, at any effort."""

import math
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
        self.known = len(improvements) > 0 and evidence.objective == "cost"
        self.budgets: Floats = evidence.budgets()[rows]
        in_shares = self.budgets.min() < self.budgets.max()
        self.budget = 1.0 if in_shares else float(self.budgets[0])
        self._units = self.budgets if in_shares else np.ones(len(rows))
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
        first, second = (self._nth_effort(n) / self._units for n in (0, 1))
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
        for start in range(0, len(self.final), _RUNS_AT_ONCE):
            runs = slice(start, start + _RUNS_AT_ONCE)
            # A run's result has the last word: an invalid one loses what it had claimed.
            np.maximum(self._best_so_far(efforts, runs), self.final[runs], out=costs[:, runs])
        costs[efforts >= self.budget] = self.final
        return costs

    def _best_so_far(self, efforts: Floats, runs: slice) -> Floats:
        sizes = self._sizes[runs]
        improvements = spans(self._starts[runs], sizes)
        spent = self._effort[improvements] / np.repeat(self._units[runs], sizes)
        point = np.searchsorted(efforts, spent)
        best = np.full((len(efforts) + 1, len(sizes)), np.inf)
        run = np.repeat(np.arange(len(sizes)), sizes)
        np.minimum.at(best.ravel(), point * len(sizes) + run, settled(self._cost[improvements]))
        for earlier, later in pairwise(best):
            np.minimum(earlier, later, out=later)
        return best[:-1]

    def _nth_effort(self, n: int) -> Floats:
        return np.where(self._sizes > n, self._effort.take(self._starts + n, mode="clip"), np.inf)
