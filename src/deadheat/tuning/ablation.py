"""Ablation (Fawcett and Hoos, 2016): a path from the start to the tuned values.

Each step gives one more parameter its tuned value: the one that does most good on the training
instances. All repeats share one order of parameters, each with its own values.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

import numpy as np

from deadheat.core.errors import DeadheatError
from deadheat.core.runs import Configuration
from deadheat.core.space import Space, varied
from deadheat.tuning.ledger import Submit
from deadheat.tuning.sampling import key_of
from deadheat.tuning.scoring import order_of
from deadheat.tuning.task import MAX_SEED, Observation, Task, Trial

MOST_STEPS = 10
"""The last of them changes all the parameters that are left."""

_FEWEST_BLOCKS, _MOST_BLOCKS = 4, 100


class Step(NamedTuple):
    """The parameters that a step changes, and each repeat's configuration after it."""

    parameters: list[str]
    configurations: list[Configuration]


def most_steps(space: Space) -> int:
    return min(len(space.free), MOST_STEPS)


def blocks_for(space: Space, tuning_runs: int) -> int:
    """How many runs decide between a step's last two candidates.

    A path then costs about as much as one tuning.
    """
    return min(max(tuning_runs // (3 * most_steps(space)), 2 * _FEWEST_BLOCKS), _MOST_BLOCKS)


def most_runs(space: Space, blocks: int) -> int:
    """The runs that a path takes if the tuning has changed every parameter."""
    runs = 0
    for taken in range(most_steps(space) - 1):
        done = 0
        for candidates, upto in _rounds(len(space.free) - taken, blocks):
            runs, done = runs + candidates * (upto - done), upto
    return runs


def find_path(task: Task, tuned: list[Configuration], blocks: int, submit: Submit) -> list[Step]:
    """The path to the `tuned` configurations. Its first step is the start, and changes nothing."""
    path, race = [Step([], [task.start[0]] * len(tuned))], _Race(task, blocks, submit)
    while left := _differing(task.space, path[-1].configurations, tuned):
        candidates = list(_next_steps(task.space, path[-1], left, tuned))
        if candidates and len(path) < most_steps(task.space):
            path.append(race.best_of(candidates))
        else:
            path.append(Step(left, tuned))
    return path


def _differing(space: Space, now: list[Configuration], tuned: list[Configuration]) -> list[str]:
    """The parameters still to change. An inactive one comes or goes with its parent."""
    pairs = list(zip(now, tuned, strict=True))
    names = (parameter.name for parameter in space.free)
    return [n for n in names if any(n in a and n in b and a[n] != b[n] for a, b in pairs)]


def _next_steps(
    space: Space, last: Step, names: list[str], tuned: list[Configuration]
) -> Iterator[Step]:
    """The steps that the space allows in every repeat."""
    for name in names:
        with suppress(DeadheatError):
            changed = [
                varied(space, goal | now | {name: goal[name]}, {}) if name in goal else now
                for now, goal in zip(last.configurations, tuned, strict=True)
            ]
            yield Step([name], changed)


def _rounds(candidates: int, blocks: int) -> Iterator[tuple[int, int]]:
    """How many candidates each round has, and on how many blocks they have then run."""
    while candidates > 1:
        yield candidates, max(_FEWEST_BLOCKS, 2 * blocks // candidates)
        candidates = math.ceil(candidates / 2)


class _Race:
    """Successive halving. A block is an instance and a seed, and the repeats take turns."""

    def __init__(self, task: Task, blocks: int, submit: Submit) -> None:
        rng = np.random.default_rng(task.seed)
        self._task, self._blocks, self._submit = task, blocks, submit
        order = rng.permutation(len(task.instances))
        self._instances: list[int] = np.resize(order, blocks).tolist()
        seeds = np.ones(blocks, int) if task.deterministic else rng.integers(1, MAX_SEED, blocks)
        self._seeds: list[int] = seeds.tolist()
        self._waits: dict[object, Callable[[], Observation]] = {}

    def best_of(self, candidates: Sequence[Step]) -> Step:
        for _, blocks in _rounds(len(candidates), self._blocks):
            waits = [[self._run(each, block) for each in candidates] for block in range(blocks)]
            costs = np.array([[wait().cost for wait in row] for row in waits])
            order = order_of(self._task, self._instances[:blocks], costs)
            candidates = [candidates[place] for place in order[: math.ceil(len(order) / 2)]]
        return candidates[0]

    def _run(self, step: Step, block: int) -> Callable[[], Observation]:
        configuration = step.configurations[block % len(step.configurations)]
        trial = Trial(configuration, self._instances[block], self._seeds[block])
        if (key := (key_of(configuration), *trial[1:])) not in self._waits:
            self._waits[key] = cache(self._submit(trial, math.inf))
        return self._waits[key]
