"""The model of `model-race`: all that the finished rounds say about a space."""

import numpy as np
from numpy.typing import NDArray

from deadheat.stats.errors import Floats, is_below
from deadheat.tuning.model.cube import Cube
from deadheat.tuning.model.process import Kernel, Posterior, Rows
from deadheat.tuning.model.scores import Gaps, expected_scores, normal_scores, scores_of
from deadheat.tuning.model.tails import Tails
from deadheat.tuning.scoring import errors_of
from deadheat.tuning.task import Task

CONTENDERS = 0.8
FINALISTS = 60
CAUTION = 1.0


class Belief:
    """An estimate of how good each configuration is, from the rounds added so far.

    `seen` has the configurations of every round in turn.
    Their `losses` estimate the experiment's statistic: a typical score plus a penalty for tails.
    """

    posterior: Posterior

    def __init__(self, task: Task, cube: Cube, rng: np.random.Generator) -> None:
        self.task, self.cube, self.rng = task, cube, rng
        self.kernel = Kernel(cube)
        self.gaps = Gaps()
        self.rounds: list[Rows] = []
        self.scores_and_gaps: list[tuple[Floats, Floats]] = []
        self.instances: list[int] = []
        self.costs: list[float] = []

    def add(self, points: Floats, instances: list[int], costs: Floats, at_random: bool) -> None:
        """Learn from `costs[block, configuration]`, a round that may have been drawn at random."""
        size = len(points)
        if at_random:
            by_rank = normal_scores(size)
        else:
            mean, covariance = self.posterior.joint(points)
            by_rank = expected_scores(mean, covariance + self.kernel.noise * np.eye(size), self.rng)
        scores = scores_of(costs, by_rank)
        runs, number = np.full(size, float(len(costs))), np.full(size, len(self.rounds))
        self.rounds.append(Rows(points, scores.mean(axis=0), runs, number))
        gaps = self.gaps.of(errors_of(self.task, instances, costs), by_rank)
        self.scores_and_gaps.append((scores, gaps))
        self.instances += np.repeat(instances, size).tolist()
        self.costs += costs.ravel().tolist()
        self._fit()

    def penalty(self, points: Floats) -> Floats:
        return self.tails.penalty(self.cube.coordinates(points).values)

    def safest(self) -> int:
        """The row of `seen` with the lowest loss, allowing for the model's doubt about it.

        Otherwise a lonely point could win on one lucky run. The doubt is of its difference from
        the other finalists, since the level that they share is unknown and does not matter.
        """
        finalists = np.argsort(self.losses, kind="stable")[:FINALISTS]
        _, covariance = self.posterior.joint(self.seen.points[finalists])
        variance = covariance.diagonal() - 2 * covariance.mean(axis=0) + covariance.mean()
        return int(finalists[(self.losses[finalists] + CAUTION * np.abs(variance) ** 0.5).argmin()])

    def surprises(self) -> Floats:
        """By how many standard deviations of its noise each row of `seen` beat the model."""
        seen = self.seen
        leads = self.posterior.fitted - seen.scores
        leads -= (np.bincount(seen.rounds, leads) / np.bincount(seen.rounds))[seen.rounds]
        return np.asarray(leads * np.sqrt(seen.runs / self.kernel.noise))

    def _fit(self) -> None:
        self.seen = Rows(*map(np.concatenate, zip(*self.rounds, strict=True)))
        self.kernel.learn(self.seen, self.rng)
        self.posterior = Posterior(self.kernel, self.seen)
        fitted, coordinates = self.posterior.fitted, self.posterior.embedded.coordinates
        self.tails = Tails(coordinates, *self._residuals(), self._quantile())
        self.losses = fitted + self.tails.penalty(coordinates)

    def _residuals(self) -> tuple[NDArray[np.intp], Floats]:
        """For each run, its row of `seen`, and how far it fell behind its typical score.

        The size of a gap counts only where the run's rank was a surprise, and its configuration
        is not among the poor ones. Those behind a cliff would otherwise pass for disasters.
        """
        rows, residuals = [], []
        poor = np.quantile(self.posterior.fitted, CONTENDERS)
        for number, (scores, gaps) in enumerate(self.scores_and_gaps):
            own = np.flatnonzero(self.seen.rounds == number)
            typical = self.posterior.fitted[own]
            by_rank = scores - scores.mean() - (typical - typical.mean())
            by_size = np.maximum(by_rank, gaps - (typical - np.median(typical)))
            counts = (by_rank > self.kernel.noise**0.5) & (typical <= poor)
            rows.append(np.tile(own, len(gaps)))
            residuals.append(np.where(counts, by_size, by_rank).ravel())
        return np.concatenate(rows), np.concatenate(residuals)

    def _quantile(self) -> float | None:
        """To raise the share of runs below a threshold is to lower the quantile at that share."""
        statistic = self.task.statistic
        if statistic.kind == "mean":
            return None
        level = statistic.level
        if statistic.kind == "below":
            errors = errors_of(self.task, self.instances, self.costs)
            level = float(is_below(errors[len(errors) // 2 :], statistic.level).mean())
        return min(max(level, 0.02), 0.99)
