"""The tuner `model-race`: every run informs one model of the space, which picks each round."""

import math
from collections import deque
from itertools import chain, compress, islice, product
from typing import NamedTuple

import numpy as np

from deadheat.core.runs import Configuration
from deadheat.stats.errors import Floats
from deadheat.tuning.model.belief import Belief
from deadheat.tuning.model.caps import Caps
from deadheat.tuning.model.costs import CostBelief
from deadheat.tuning.model.cube import Cube
from deadheat.tuning.model.halving import Halving
from deadheat.tuning.model.selection import candidates, challengers
from deadheat.tuning.model.start_guard import StartGuard
from deadheat.tuning.model.times import TimeBelief
from deadheat.tuning.model.wildcards import wildcards
from deadheat.tuning.sampling import (
    Block,
    Key,
    block_limit,
    fill,
    fill_at_random,
    fresh_blocks,
    key_of,
)
from deadheat.tuning.scoring import whole_blocks
from deadheat.tuning.task import CappedTrial, ObservedTrials, Progress, Task, Tuner
from deadheat.tuning.untuned import Untuned

ROUNDS = 25
FIRST_RUNS = 200
OPENING, WILDCARDS_END = 0.16, 0.6  # shares of the allowance
# Far bolder at first than the model's own doubt would warrant: a wide basin looks smooth, and
# teaches it that nothing could hide elsewhere.
FIRST_OPTIMISM, LAST_OPTIMISM = 30.0, 2.0


class _Round(NamedTuple):
    """The configurations that run together, and their points in the unit cube."""

    configurations: list[Configuration]
    points: Floats
    at_random: bool


class Shape(NamedTuple):
    """A round of `size` configurations on `depth` blocks, with `lookahead` others in flight."""

    size: int
    depth: int
    lookahead: int


def shape_for(runs: float) -> Shape:
    """The rounds of a tuning of this many runs.

    The model has a row for each configuration of a round, and its cost is cubic in its rows. So
    beyond 1000 runs, rounds grow mostly in depth.
    """
    depth = math.ceil((runs / 1000) ** 0.8)
    rows = runs / depth
    size = math.ceil(max(rows / ROUNDS, min(8, rows / 5), 2))
    return Shape(size, depth, min(2, int(rows / size / 8)))


def model_race(task: Task) -> Tuner:
    """The tuner for a task: a model race, or halving where the whole space fits into one round.

    Halving plans its stages in runs, which an allowance of time does not foretell.
    """
    is_foreseeable = task.objective != "time" or task.effort_allowance is None
    size = shape_for(task.allowance).size if is_foreseeable else 1
    found = fill_at_random(task.space, task.start, size + 1, np.random.default_rng(task.seed))
    search = ModelRace(task) if len(found) > size else Halving(task)
    return StartGuard(task, search) if task.start else search


class ModelRace:
    """A tuner led by a model. Each round runs a set of configurations on fresh blocks.

    A starting configuration runs in every round until it lands in the worse half of one. It may be
    good in a neighbourhood too small for the model to believe in on a single run.
    """

    wants_observations = may_run_out = True
    lookahead = 2

    def __init__(self, task: Task) -> None:
        self.task = task
        self.rng = np.random.default_rng(task.seed)
        self.cube = Cube(task.space)
        belief = (TimeBelief if task.objective == "time" else CostBelief)(task, self.cube, self.rng)
        self.belief: Belief = belief
        self.caps = Caps(belief) if task.capping and isinstance(belief, TimeBelief) else None
        self.blocks = fresh_blocks(task)
        self.progress = Progress(0, task.allowance)
        self.untried, self.unbeaten = list(task.start), list(task.start)
        self.in_flight: deque[_Round] = deque()
        self.seen: list[Configuration] = []
        self.runs_ended = 0
        self.asked: set[tuple[Key, Block]] = set()

    def note_progress(self, progress: Progress) -> None:
        self.progress = progress

    def ask(self, runs_left: int) -> list[CappedTrial]:
        shape = self._shape()
        if len(self.in_flight) > shape.lookahead:
            return []
        size, depth = min(runs_left, shape.size), min(shape.depth, block_limit(self.task))
        blocks = list(islice(self.blocks, min(depth, runs_left // size)))
        given, self.untried = self.untried[:size], self.untried[size:]
        at_random = not self.seen or self.progress.share < OPENING
        if not given:
            given = self.unbeaten[: size // 4]
            given = given if at_random else self._promising(given, size, blocks)
        configurations = fill(
            self.task.space, given, size, lambda count: self.cube.spread_out(count, self.rng)
        )
        if not any(self._is_new(each, blocks) for each in configurations):
            return []
        depth = min(min(runs_left, size * depth) // len(configurations), block_limit(self.task))
        blocks += islice(self.blocks, depth - len(blocks))
        self.in_flight.append(
            _Round(configurations, self.cube.points_of(configurations), at_random)
        )
        if self.task.deterministic:
            self.asked.update(product(map(key_of, configurations), blocks))
        caps = self.caps and self.caps.for_round(len(configurations), self.progress.share)
        return [
            CappedTrial(each, *block, caps[block.instance] if caps else math.inf)
            for block in blocks
            for each in configurations
        ]

    def tell(self, results: ObservedTrials) -> None:
        configurations, points, at_random = self.in_flight.popleft()
        instances, table = whole_blocks(results, len(configurations))
        if not instances:
            return
        self.belief.observe(points, instances, table, at_random)
        self.seen += configurations
        self.runs_ended += sum(not run.capped for _, run in results)
        scores = self.belief.seen.scores[-len(points) :]
        beaten = list(compress(configurations, scores > np.median(scores)))
        self.unbeaten = [start for start in self.unbeaten if start not in beaten]

    def best(self) -> Configuration:
        if not self.seen:
            return Untuned(self.task).best()
        return self.seen[self.belief.safest()]

    def duellists(self) -> tuple[Configuration, Configuration | None]:
        is_start = np.array([each in self.task.start for each in self.seen], dtype=bool)
        start, other = (
            self.seen[self.belief.safest(among)] if among.any() else None
            for among in (is_start, ~is_start)
        )
        return start or self.task.start[0], other

    def _shape(self) -> Shape:
        """Under an allowance of effort, rounds grow only as fast as their cost becomes known."""
        if self.task.effort_allowance is None:
            return shape_for(self.progress.runs)
        if self.caps and self.caps.is_blind:
            return shape_for(max(self.task.allowance, FIRST_RUNS))._replace(depth=1, lookahead=0)
        most = max(self.task.allowance, FIRST_RUNS, ROUNDS * self.runs_ended)
        return shape_for(min(self.progress.runs, most))

    def _is_new(self, configuration: Configuration, blocks: list[Block]) -> bool:
        """Whether to run it would tell anything, which for a deterministic solver it may not."""
        key = key_of(configuration)
        return any((key, block) not in self.asked for block in blocks)

    def _promising(
        self, given: list[Configuration], size: int, blocks: list[Block]
    ) -> list[Configuration]:
        progress = self.progress.share
        optimism = FIRST_OPTIMISM * (LAST_OPTIMISM / FIRST_OPTIMISM) ** progress
        in_flight = [each.points for each in self.in_flight]
        pool = candidates(self.belief, self.rng)
        points = challengers(self.belief, pool, in_flight, len(blocks), optimism)
        if progress < WILDCARDS_END:
            points = chain(wildcards(self.belief, size, in_flight, self.rng), points)
        chosen = {key_of(configuration): configuration for configuration in given}
        for point in points:
            configuration = self.cube.configuration_at(point)
            # A few whose runs are known cost nothing, and give the others a standard to beat.
            if configuration is not None and (
                len(chosen) < size / 4 or self._is_new(configuration, blocks)
            ):
                chosen[key_of(configuration)] = configuration
            if len(chosen) == size:
                break
        return list(chosen.values())
