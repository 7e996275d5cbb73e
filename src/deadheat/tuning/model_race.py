"""The tuner `model-race`: every run informs one model of the space, which picks each round."""

import math
from collections import deque
from itertools import chain, compress, islice
from typing import NamedTuple

import numpy as np

from deadheat.core.runs import Configuration
from deadheat.stats.errors import Floats
from deadheat.tuning.model.belief import Belief
from deadheat.tuning.model.cube import Cube
from deadheat.tuning.model.halving import Halving
from deadheat.tuning.model.selection import candidates, challengers
from deadheat.tuning.model.wildcards import wildcards
from deadheat.tuning.sampling import Block, fill, fill_at_random, fresh_blocks, key_of
from deadheat.tuning.task import ObservedTrials, Task, Trial, Tuner
from deadheat.tuning.untuned import Untuned

ROUNDS = 25
OPENING, WILDCARDS_END = 0.16, 0.6  # shares of the allowance
# Far bolder at first than the model's own doubt would warrant: a wide basin looks smooth, and
# teaches it that nothing could hide elsewhere.
FIRST_OPTIMISM, LAST_OPTIMISM = 30.0, 2.0


class _Round(NamedTuple):
    configurations: list[Configuration]
    points: Floats
    blocks: list[Block]
    at_random: bool


def model_race(task: Task) -> Tuner:
    """The tuner for a task: a model race, or halving where the whole space fits into one round."""
    race = ModelRace(task)
    found = fill_at_random(task.space, task.start, race.size + 1, race.rng)
    return race if len(found) > race.size else Halving(task)


class ModelRace:
    """A tuner led by a model. Each round runs `size` configurations on `depth` fresh blocks.

    The model has a row for each configuration of a round, and its cost is cubic in its rows. So
    beyond 1000 runs, rounds grow mostly in depth.

    A starting configuration runs in every round until it lands in the worse half of one. It may be
    good in a neighbourhood too small for the model to believe in on a single run.
    """

    wants_observations = True

    def __init__(self, task: Task) -> None:
        self.task = task
        self.rng = np.random.default_rng(task.seed)
        self.cube = Cube(task.space)
        self.belief = Belief(task, self.cube, self.rng)
        self.blocks = fresh_blocks(task)
        self.depth = math.ceil((task.allowance / 1000) ** 0.8)
        rows = task.allowance / self.depth
        self.size = math.ceil(max(rows / ROUNDS, min(8, rows / 5), 2))
        self.lookahead = min(2, int(rows / self.size / 8))
        self.untried, self.unbeaten = list(task.start), list(task.start)
        self.in_flight: deque[_Round] = deque()
        self.seen: list[Configuration] = []

    def ask(self, runs_left: int) -> list[Trial]:
        progress = 1 - runs_left / self.task.allowance
        size = min(runs_left, self.size)
        given, self.untried = self.untried[:size], self.untried[size:]
        at_random = not self.seen or progress < OPENING
        if not given:
            given = self.unbeaten[: size // 4]
            given = given if at_random else self._promising(given, size, progress)
        configurations = fill(
            self.task.space, given, size, lambda count: self.cube.spread_out(count, self.rng)
        )
        if not configurations:
            return []
        depth = min(runs_left, self.size * self.depth) // len(configurations)
        blocks = list(islice(self.blocks, depth))
        points = self.cube.points_of(configurations)
        self.in_flight.append(_Round(configurations, points, blocks, at_random))
        return [Trial(each, *block) for block in blocks for each in configurations]

    def tell(self, results: ObservedTrials) -> None:
        configurations, points, blocks, at_random = self.in_flight.popleft()
        costs = np.array([run.cost for _, run in results]).reshape(len(blocks), -1)
        self.belief.add(points, [block.instance for block in blocks], costs, at_random)
        self.seen += configurations
        scores = self.belief.rounds[-1].scores
        beaten = list(compress(configurations, scores > np.median(scores)))
        self.unbeaten = [start for start in self.unbeaten if start not in beaten]

    def best(self) -> Configuration:
        if not self.seen:
            return Untuned(self.task).best()
        return self.seen[self.belief.safest()]

    def _promising(
        self, given: list[Configuration], size: int, progress: float
    ) -> list[Configuration]:
        optimism = FIRST_OPTIMISM * (LAST_OPTIMISM / FIRST_OPTIMISM) ** progress
        in_flight = [each.points for each in self.in_flight]
        pool = candidates(self.belief, self.rng)
        points = challengers(self.belief, pool, in_flight, self.depth, optimism)
        if progress < WILDCARDS_END:
            points = chain(wildcards(self.belief, size, in_flight, self.rng), points)
        chosen = {key_of(configuration): configuration for configuration in given}
        for point in points:
            if (configuration := self.cube.configuration_at(point)) is not None:
                chosen[key_of(configuration)] = configuration
            if len(chosen) == size:
                break
        return list(chosen.values())
