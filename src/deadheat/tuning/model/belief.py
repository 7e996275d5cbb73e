"""All that the finished rounds say about a space."""

import numpy as np

from deadheat.stats.errors import is_below
from deadheat.tuning.model.cube import Cube
from deadheat.tuning.model.process import Kernel, Observations, Posterior
from deadheat.tuning.model.scores import expected_scores, normal_scores, scores_of
from deadheat.tuning.model.tails import Tails, gaps_of
from deadheat.tuning.sampling import Floats
from deadheat.tuning.scoring import errors_of
from deadheat.tuning.task import Task

STEPS = 4
CONTENDERS = 0.95
RESCORE = True


class Belief:
    """`seen.points` are the configurations of every round in turn, and `losses` their estimates."""

    def __init__(self, task: Task, cube: Cube, rng: np.random.Generator) -> None:
        self.task, self.cube, self.rng = task, cube, rng
        self.kernel = Kernel(cube)
        self.rounds: list[Observations] = []
        self.gaps: list[Floats] = []
        self.instances: list[int] = []
        self.costs: list[float] = []

    def add(self, points: Floats, instances: list[int], costs: Floats, at_random: bool) -> None:
        """Learn from `costs[block, configuration]`, a round that may have been drawn at random."""
        size = len(points)
        if at_random or not RESCORE:
            by_rank = normal_scores(size)
        else:
            by_rank = expected_scores(*self.posterior.joint(points), self.kernel.noise, self.rng)
        scores = scores_of(costs, by_rank).mean(axis=0)
        runs, number = np.full(size, float(len(costs))), np.full(size, len(self.rounds))
        self.rounds.append(Observations(points, scores, runs, number))
        self.gaps.append(gaps_of(errors_of(self.task, instances, costs), by_rank))
        self.instances += np.repeat(instances, size).tolist()
        self.costs += costs.ravel().tolist()

        self.seen = Observations(*map(np.concatenate, zip(*self.rounds, strict=True)))
        self.kernel.learn(self.seen, STEPS, self.rng)
        self.posterior = Posterior(self.kernel, self.seen)
        self.tails = self._fit_tails()
        coordinates = self.posterior.embedded.coordinates
        self.losses = self.posterior.fitted + self.tails.penalty(coordinates)

    def penalty(self, points: Floats) -> Floats:
        return self.tails.penalty(self.cube.coordinates(points).values)

    def _fit_tails(self) -> Tails:
        """On the better configurations only, since poor ones are erratic in ways of their own."""
        fitted = self.posterior.fitted
        all_rows, all_residuals = [], []
        for number, gaps in enumerate(self.gaps):
            own = np.flatnonzero(self.seen.rounds == number)
            residuals = gaps - fitted[own]
            all_rows.append(np.tile(own, len(gaps)))
            all_residuals.append(residuals.ravel() + np.sort(fitted[own])[(len(own) - 1) // 2])
        rows, residuals = np.concatenate(all_rows), np.concatenate(all_residuals)
        contends = fitted[rows] <= np.quantile(fitted, CONTENDERS)
        coordinates = self.posterior.embedded.coordinates
        return Tails(coordinates, rows[contends], residuals[contends], self._quantile(contends))

    def _quantile(self, contends: Floats) -> float | None:
        """To raise the share of runs below a threshold is to lower the quantile at that share."""
        statistic = self.task.statistic
        if statistic.kind == "mean":
            return None
        level = statistic.level
        if statistic.kind == "below":
            errors = errors_of(self.task, self.instances, self.costs)
            level = is_below(errors[contends], statistic.level).mean()
        return float(np.clip(level, 0.02, 0.99))
