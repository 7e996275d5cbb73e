"""The model of `model-race` under the objective `time`: log time, with censored runs.

log(time / cutoff) = the configuration's score + the level of its block + noise. A run that did not
solve only bounds its time from below, and enters by Laplace's approximation to Tobit's likelihood.
"""

import numpy as np
from scipy.special import exprel, log_ndtr, ndtri_exp

from deadheat.stats.errors import Floats
from deadheat.tuning.model.belief import Belief
from deadheat.tuning.model.cube import Cube
from deadheat.tuning.model.process import Rows
from deadheat.tuning.scoring import costs_of
from deadheat.tuning.task import Observation, Task

SHORTEST = 1e-7  # of the cutoff, since a run may take no measurable time
LEVEL_PRIOR_RUNS = 0.3
POWER, LARGEST_SURPRISE = 0.7, 3.0


class TimeBelief(Belief):
    """A belief whose scores are log times. Every round, all runs are weighed anew."""

    bowl_height, caution = 0.5, 2.0

    def __init__(self, task: Task, cube: Cube, rng: np.random.Generator) -> None:
        super().__init__(task, cube, rng)
        self.rounds = 0
        self.points = np.empty((0, cube.axes))
        self.round_of_row = self.row_of_run = self.block_of_run = np.empty(0, dtype=np.intp)
        self.instance_of_block = np.empty(0, dtype=np.intp)
        self.logs = self.levels = np.empty(0)
        self.is_censored = np.empty(0, dtype=bool)

    def observe(
        self, points: Floats, instances: list[int], table: list[list[Observation]], at_random: bool
    ) -> None:
        size, typical = len(points), self.bowl.at(points)
        if self.rounds:
            typical = np.append(self.posterior.fitted, self.posterior.mean(points))
        cutoffs = np.array(self.task.cutoffs)[instances, None]
        shares = costs_of(table) / cutoffs
        is_capped = np.array([[run.capped for run in block] for block in table])
        logs = np.log(shares.clip(SHORTEST, self.task.penalty))
        blocks, rows = np.indices(logs.shape).reshape(2, -1)
        self.row_of_run = np.append(self.row_of_run, len(self.points) + rows)
        self.block_of_run = np.append(self.block_of_run, len(self.levels) + blocks)
        self.logs = np.append(self.logs, logs)
        self.is_censored = np.append(self.is_censored, is_capped | (shares >= 1))
        self.levels = np.append(self.levels, (logs - typical[-size:]).mean(axis=1))
        self.instance_of_block = np.append(self.instance_of_block, instances)
        self.points = np.vstack([self.points, points])
        self.round_of_row = np.append(self.round_of_row, [self.rounds] * size)
        self.rounds += 1
        self._fit_levels(typical)
        expected = typical[self.row_of_run] + self.levels[self.block_of_run]
        drawn = self._rows(typical, self._drawn(expected), np.ones(len(expected)))
        self._fit(self._rows(typical, *self._residuals(expected)), to_learn_from=drawn)

    def _fit_levels(self, typical: Floats) -> None:
        """Newton's method, given the `typical` score of each row."""
        rows, blocks = self.row_of_run, self.block_of_run
        for _ in range(4):
            residuals, weights = self._residuals(typical[rows] + self.levels[blocks])
            pull = np.bincount(blocks, weights * residuals)
            pull += LEVEL_PRIOR_RUNS * (self.levels.mean() - self.levels)
            self.levels = self.levels + pull / (np.bincount(blocks, weights) + LEVEL_PRIOR_RUNS)

    def _rows(self, typical: Floats, residuals: Floats, weights: Floats) -> Rows:
        runs = np.bincount(self.row_of_run, weights).astype(float)
        scores = typical + np.bincount(self.row_of_run, weights * residuals) / runs
        return Rows(self.points, scores, runs, self.round_of_row)

    def _drawn(self, expected: Floats) -> Floats:
        """Residuals, each censored one drawn from beyond its bound.

        Their likeliest values would look free of noise, and caps would shrink round after round.
        """
        sd, gaps = self.kernel.noise**0.5, self.logs - expected
        log_tail = log_ndtr(-gaps / sd) - self.rng.exponential(size=len(gaps))
        return np.where(self.is_censored, -sd * ndtri_exp(log_tail), gaps)

    def _residuals(self, expected: Floats) -> tuple[Floats, Floats]:
        """How much slower than expected each run counts as, and as how many runs."""
        sd, gaps = self.kernel.noise**0.5, self.logs - expected
        bound = (gaps / sd).clip(-3, 30)
        hazard = np.exp(-(bound**2) / 2 - log_ndtr(-bound)) / (2 * np.pi) ** 0.5
        residuals = np.where(self.is_censored, np.maximum(gaps, sd / (hazard - bound)), gaps)
        weights = np.where(self.is_censored, hazard * (hazard - bound), 1)
        return residuals, weights * self._emphasis(np.where(self.is_censored, sd * hazard, gaps))

    def _emphasis(self, residuals: Floats) -> Floats:
        """Weights that turn a fit of the mean log time into one of the experiment's statistic.

        The mean of times is set by the slow runs, which logarithms would play down.
        """
        if (level := self._quantile()) is None:
            return np.asarray(exprel(POWER * residuals.clip(max=LARGEST_SURPRISE)))
        distance = np.maximum(1, 2 * np.abs(residuals) / self.kernel.noise**0.5)
        return np.asarray(np.where(residuals > 0, level, 1 - level) * 3 / distance)

    def _errors(self) -> Floats:
        cutoffs = np.array(self.task.cutoffs)[self.instance_of_block[self.block_of_run]]
        return np.asarray(np.exp(self.logs) * cutoffs)
