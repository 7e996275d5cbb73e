"""The tuner `iterated-race`: irace's elitist iterated F-race (López-Ibáñez and others, 2016)."""

import math

import numpy as np
from scipy.special import ndtr, ndtri

from deadheat.core.runs import Configuration
from deadheat.stats.errors import Floats
from deadheat.tuning.f_race import race_verdict
from deadheat.tuning.race import FIRST_TEST, RaceTerms, Racing, Verdict
from deadheat.tuning.sampling import fill, fill_at_random, unordered_axes
from deadheat.tuning.task import Task

PATIENCE = 2
MIN_SPREAD = 0.001


class IteratedRace(Racing):
    """A series of races, each of the elites of the last and newcomers drawn ever closer to them."""

    def __init__(self, task: Task) -> None:
        self.unordered = unordered_axes(task.space)
        self.planned = self.max_elites = math.floor(2 + math.log2(len(task.space.free)))
        self.iteration = 0
        self.spread = 0.5
        self.inheritance = 0.0
        super().__init__(task)

    def enter(self, ranking: list[Configuration], runs_left: int) -> RaceTerms:
        self.iteration += 1
        space, elites = self.task.space, ranking[: self.max_elites]
        runs = runs_left // max(1, self.planned - self.iteration + 1)
        runs = min(runs_left, max(runs, (FIRST_TEST + 1) * (self.max_elites + 1)))
        if not elites:
            size = max(2, runs // (FIRST_TEST + 1))
            first = fill_at_random(space, self.task.start, size, self.rng)
            return RaceTerms(first, runs, 0, self.max_elites, PATIENCE)
        known = len(self.race.blocks)
        runs_each = max(FIRST_TEST + min(5, self.iteration), known + 1)
        newcomers = max(1, (runs + len(elites) * known) // runs_each - len(elites))
        self._narrow(newcomers)
        centres = np.array([space.encode(elite) for elite in elites])
        size = len(elites) + newcomers
        entered = fill(space, elites, size, lambda count: self._draw_near(centres, count))
        if len(entered) < size:  # the neighbourhood is used up
            self.spread = min(0.5, 4 * self.spread)
            entered = fill_at_random(space, entered, size, self.rng)
        finalists = min(self.max_elites, len(entered) - 1)
        return RaceTerms(entered, runs, len(elites), finalists, PATIENCE)

    def judge(self, instances: list[int], costs: Floats) -> Verdict:
        return race_verdict(self.task, instances, costs)

    def _narrow(self, newcomers: int) -> None:
        axes = len(self.unordered)
        self.spread = max(MIN_SPREAD, self.spread * newcomers ** (-1 / axes))
        progress = (self.iteration - 1) / max(self.planned, self.iteration)
        self.inheritance += (1 - self.inheritance) * progress
        self.inheritance = min(self.inheritance, 0.2 ** (1 / axes))

    def _draw_near(self, centres: Floats, count: int) -> Floats:
        """Truncated normals around elites, the better ones more often; choices are inherited."""
        weights = np.arange(len(centres), 0, -1)
        parents = self.rng.choice(centres, count, p=weights / weights.sum())
        uniform, coin = self.rng.random((2, *parents.shape))
        low, high = ndtr(-parents / self.spread), ndtr((1 - parents) / self.spread)
        near = parents + self.spread * ndtri(low + uniform * (high - low))
        inherited = np.where(coin < self.inheritance, parents, uniform)
        points = np.where(self.unordered, inherited, near)
        return np.where(np.isnan(points), uniform, points.clip(0, 1))
