"""The statistics of one class under the time objective, where a run's result is its effort."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from deadheat.stats.errors import Floats, Integers, settled
from deadheat.stats.findings import Findings
from deadheat.stats.intervals import gap_of_means, mean
from deadheat.stats.sample import Means


class TimeFindings(Findings):
    """One class's times to solve, and the verdicts on them.

    Verdicts rank the times themselves, with all unsolved runs tied behind the others, so they do
    not depend on the penalty. A run's error is its penalised time.
    """

    @property
    def error_kind(self) -> str:
        return "time"

    @cached_property
    def costs(self) -> Floats:
        """[1, run]: infinite where the run did not solve its instance."""
        return self._within_cutoff(self.column("solved_at"))[None]

    @cached_property
    def solved(self) -> NDArray[np.bool_]:
        """[run]"""
        return np.asarray(np.isfinite(self.costs[0]))

    @cached_property
    def errors(self) -> Floats:
        penalties = self.analysis.penalty * self.traces.budgets
        return np.where(self.solved, self.column("solved_at"), penalties)[None]

    @cached_property
    def failed(self) -> NDArray[np.bool_]:
        """[run]. Running out of time is an ordinary result, and no failure."""
        return ~self.is_ok

    @cached_property
    def instance_means(self) -> Floats:
        """[instance, algorithm]: the mean penalised time."""
        return self.means_of(self.errors[-1])

    @cached_property
    def fastest(self) -> Integers:
        """[instance]: the algorithm that the virtual best solver picks."""
        return np.asarray(self.instance_means.argmin(axis=1))

    @cached_property
    def is_ever_solved(self) -> NDArray[np.bool_]:
        """[instance, algorithm]"""
        return np.asarray(self.sums(self.solved) > 0)

    @property
    def has_results(self) -> NDArray[np.bool_]:
        return np.asarray(self.count(self.solved)[self.index.pairs].sum(axis=1) > 0)

    def slowed(self, factors: Floats) -> Floats:
        """[factor, run]: the longer times. A run that then passes its cutoff is unsolved."""
        return self._within_cutoff(factors[:, None] * self._positive_times)

    def speedups(self) -> Floats:
        """[value, low or high; pair]: the geometric mean, over instances, of b's time over a's.

        An unsolved run counts as its cutoff, and an instance that neither solved does not count.
        """
        logs = np.log(np.minimum(self._positive_times, self.traces.budgets))[None]
        means = [sample.means(logs[:, sample.places]) for sample in self.samples]
        rows = np.full((len(self.index.pairs), 3), np.nan)
        for row, (a, b) in zip(rows, self.index.pairs, strict=True):
            if (counts := self.is_ever_solved[:, a] | self.is_ever_solved[:, b]).any():
                gap, share = gap_of_means(means[b], means[a]), counts.mean()
                shared = [units[:, counts] for units in gap.shared]
                own = [units / share for units in gap.own]
                found = mean(Means(gap.overall / share, shared, own), self.analysis.alpha)
                row[:] = np.ravel([found.value, found.low, found.high])
        with np.errstate(over="ignore"):
            return np.asarray(np.exp(rows.T))

    @cached_property
    def _positive_times(self) -> Floats:
        """A time of 0 is one below the clock's resolution, so it becomes the least above 0."""
        times = self.costs[0]
        least = min(times[times > 0].min(initial=np.inf), self.traces.budgets.min())
        return np.asarray(np.maximum(times, least))

    def _within_cutoff(self, times: Floats) -> Floats:
        return np.where(times <= self.traces.budgets, settled(times), np.inf)
