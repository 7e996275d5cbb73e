"""The statistics of one class under the integral objective (Berthold's primal integral, 2013)."""

from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from deadheat.core.measures import Analysis
from deadheat.stats.errors import Floats, Integers, settled
from deadheat.stats.evidence import Evidence
from deadheat.stats.findings import Findings
from deadheat.stats.integral_cost import absolute_ceiling
from deadheat.stats.traces import Traces


class AveragedTraces(Traces):
    """Traces whose cost at an effort is the mean, up to there, of the best cost so far.

    A run counts as its own of `ceilings` for as long as it has nothing better.
    """

    def __init__(self, evidence: Evidence, rows: Integers, ceilings: Floats) -> None:
        super().__init__(evidence, rows)
        self._ceilings = ceilings

    def costs_at(self, efforts: Floats) -> Floats:
        """The best cost so far, plus each drop times the share of the effort before it."""
        costs = np.empty((len(efforts), len(self.final)))
        for runs in self._blocks():
            top, (run, spent, cost) = self._ceilings[runs], self._steps(runs)
            level = np.minimum(np.maximum(cost, self.final[runs][run]), top[run])
            before = np.where(np.diff(run, prepend=-1) > 0, top[run], np.roll(level, 1))
            cell = np.searchsorted(efforts, spent) * len(top) + run
            areas = np.bincount(cell, (before - level) * spent, (len(efforts) + 1) * len(top))
            earlier = areas.reshape(-1, len(top))[:-1].cumsum(axis=0) / efforts[:, None]
            best = np.maximum(self._best_so_far(efforts, runs), self.final[runs])
            costs[:, runs] = settled(np.minimum(best, top) + earlier)
        return costs


class IntegralFindings(Findings):
    """One class's errors averaged over each run, and the verdicts on them."""

    def __init__(self, evidence: Evidence, runs: pd.DataFrame, analysis: Analysis, seed: int):
        super().__init__(evidence, runs, analysis, seed)
        self._tops = np.full(len(self.traces.final), np.inf)
        if self.traces.known:  # else no run has a solution
            self._tops = self._ceilings()
            self.traces = AveragedTraces(evidence, self.names.rows, self._tops)

    @property
    def has_results(self) -> NDArray[np.bool_]:
        """Runs that never leave the ceiling tie, however far apart they are."""
        left_it = self.count(self.traces.final < self._tops)
        return np.asarray(left_it[self.index.pairs].sum(axis=1) > 0)

    @cached_property
    def instance_means(self) -> Floats:
        return self.means_of(self.costs[-1])

    def _ceilings(self) -> Floats:
        """[run]: its instance's `ceiling` or, where none is known, the worst first solution."""
        references, firsts = self.references, self.traces.first_costs()
        if references.kind != "absolute":
            return references.costs_with(1.0)
        worst = self.index.highest(np.where(firsts < np.inf, firsts, -np.inf))
        known = np.array([absolute_ceiling(given) for given in references.given], dtype=float)
        # Where no run has a solution, a cost is its own error.
        zero = np.where(references.is_solved, 0, references.best)
        tops = np.where(np.isnan(known), worst, known) - zero
        return np.where(np.isfinite(tops), tops, np.inf)[self.index.instance_of_run]
