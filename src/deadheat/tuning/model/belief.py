"""The model of `model-race`: all that the finished rounds say about a space."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import NDArray

from deadheat.stats.errors import Floats, is_below
from deadheat.tuning.model.cube import Cube
from deadheat.tuning.model.process import Bowl, Kernel, Posterior, Rows
from deadheat.tuning.task import Observation, Task

FINALISTS = 60


class Belief(ABC):
    """An estimate of how good each configuration is. Subclasses turn runs into scores.

    `seen` has the configurations of every round in turn. Their `losses` estimate the experiment's
    statistic: a typical score plus a penalty.
    """

    bowl_height: float
    caution: float
    seen: Rows
    posterior: Posterior
    losses: Floats

    def __init__(self, task: Task, cube: Cube, rng: np.random.Generator) -> None:
        self.task, self.cube, self.rng = task, cube, rng
        self.kernel = Kernel(cube)
        self.bowl = Bowl(cube, list(task.start), self.bowl_height)

    @abstractmethod
    def observe(
        self, points: Floats, instances: list[int], table: list[list[Observation]], at_random: bool
    ) -> None:
        """Learn from `table[block][configuration]`, a round that may have been drawn at random."""

    @abstractmethod
    def _errors(self) -> Floats:
        """The error of every run so far."""

    def penalty(self, points: Floats) -> Floats:
        """What to add to the typical score to get the loss."""
        return np.zeros(len(points))

    def doubt(self, points: Floats, best: int) -> Floats:
        """The variance of each penalty's difference from that of row `best`."""
        return np.zeros(len(points))

    def safest(self, among: NDArray[np.bool_] | None = None) -> int:
        """The row of `seen` with the lowest loss, allowing for the model's doubt about it.

        Otherwise a lonely point could win on one lucky run. The doubt is of its difference from
        the other finalists, since the level that they share is unknown and does not matter.
        """
        order = np.argsort(self.losses, kind="stable")
        finalists = (order if among is None else order[among[order]])[:FINALISTS]
        _, covariance = self.posterior.joint(self.seen.points[finalists])
        variance = covariance.diagonal() - 2 * covariance.mean(axis=0) + covariance.mean()
        bounds = self.losses[finalists] + self.caution * np.abs(variance) ** 0.5
        return int(finalists[bounds.argmin()])

    def surprises(self) -> Floats:
        """By how many standard deviations of its noise each row of `seen` beat the model."""
        seen = self.seen
        leads = self.posterior.fitted - seen.scores
        leads -= (np.bincount(seen.rounds, leads) / np.bincount(seen.rounds))[seen.rounds]
        return np.asarray(leads * np.sqrt(seen.runs / self.kernel.noise))

    def _fit(self, seen: Rows, to_learn_from: Rows | None = None) -> None:
        """The kernel may learn its settings from other scores of the same points."""
        self.seen, lesson, bowl = seen, to_learn_from or seen, self.bowl.at(seen.points)
        self.kernel.learn(lesson._replace(scores=lesson.scores - bowl), self.rng)
        self.posterior = Posterior(self.kernel, seen._replace(scores=seen.scores - bowl), self.bowl)
        self.losses = self.posterior.fitted

    def _quantile(self) -> float | None:
        """The quantile to lower, or None for the mean.

        To raise the share of runs below a threshold is to lower the quantile at that share.
        """
        statistic = self.task.statistic
        if statistic.kind == "mean":
            return None
        level = statistic.level
        if statistic.kind == "below":
            errors = self._errors()
            level = float(is_below(errors[len(errors) // 2 :], statistic.level).mean())
        return min(max(level, 0.02), 0.99)
