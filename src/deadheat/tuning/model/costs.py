"""The model of `model-race` under the objective `cost`: ranks, and a penalty for bad runs."""

import numpy as np
from numpy.typing import NDArray

from deadheat.stats.errors import Floats
from deadheat.tuning.model.belief import Belief
from deadheat.tuning.model.cube import Cube
from deadheat.tuning.model.process import Rows
from deadheat.tuning.model.scores import Gaps, expected_scores, normal_scores, scores_of
from deadheat.tuning.model.tails import Tails
from deadheat.tuning.scoring import costs_of, errors_of
from deadheat.tuning.task import Observation, Task

CONTENDERS = 0.8


class CostBelief(Belief):
    """A belief whose scores come from ranks within a block, so instances may differ in scale."""

    bowl_height = caution = 1.0

    def __init__(self, task: Task, cube: Cube, rng: np.random.Generator) -> None:
        super().__init__(task, cube, rng)
        self.gaps = Gaps()
        self.rounds: list[Rows] = []
        self.scores_and_gaps: list[tuple[Floats, Floats]] = []
        self.instances: list[int] = []
        self.costs: list[float] = []

    def observe(
        self, points: Floats, instances: list[int], table: list[list[Observation]], at_random: bool
    ) -> None:
        self.add(points, instances, costs_of(table), at_random)

    def add(self, points: Floats, instances: list[int], costs: Floats, at_random: bool) -> None:
        """Learn from the `costs[block, configuration]` of one round."""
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
        self._fit(Rows(*map(np.concatenate, zip(*self.rounds, strict=True))))
        coordinates = self.posterior.embedded.coordinates
        self.tails = Tails(coordinates, *self._residuals(), self._quantile())
        self.losses = self.posterior.fitted + self.tails.penalty(coordinates)

    def penalty(self, points: Floats) -> Floats:
        return self.tails.penalty(self.cube.coordinates(points).values)

    def doubt(self, points: Floats, best: int) -> Floats:
        return self.tails.doubt(self.cube.coordinates(points).values, best)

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

    def _errors(self) -> Floats:
        return errors_of(self.task, self.instances, self.costs)
