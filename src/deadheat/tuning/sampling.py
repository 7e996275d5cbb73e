"""Random configurations, and the instances and seeds to run them on."""

from collections.abc import Callable, Iterable, Iterator
from itertools import cycle
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deadheat.core.errors import DeadheatError
from deadheat.core.parameters import Choices
from deadheat.core.runs import Configuration, Value
from deadheat.core.space import Space
from deadheat.stats.errors import Floats
from deadheat.tuning.task import MAX_SEED, Task

MAX_DRAWS = 20_000
_MAX_FRUITLESS_DRAWS = 200

Key = frozenset[tuple[str, Value]]


class Block(NamedTuple):
    """An instance and a seed, on which configurations are compared like with like."""

    instance: int
    seed: int


def key_of(configuration: Configuration) -> Key:
    return frozenset(configuration.items())


def unordered_axes(space: Space) -> NDArray[np.bool_]:
    """The axes of the unit cube along which nearness means nothing."""
    return np.array([isinstance(p.domain, Choices) and not p.domain.ordered for p in space.free])


def sample(space: Space, rng: np.random.Generator) -> Configuration:
    """A random allowed configuration."""
    for _ in range(MAX_DRAWS):
        if (configuration := space.decode(rng.random(len(space.free)).tolist())) is not None:
            return configuration
    raise DeadheatError(
        f"the space forbids everything: none of {MAX_DRAWS:,} random configurations is allowed. "
        "Loosen `forbidden`, or the bounds that depend on other parameters."
    )


def fill(
    space: Space, given: Iterable[Configuration], size: int, draw: Callable[[int], Floats]
) -> list[Configuration]:
    """`given`, then points from `draw(count)`: all distinct, and `size` if there are that many."""
    found = {key_of(configuration): configuration for configuration in given}
    repeated = forbidden = 0
    while len(found) < size and repeated < _MAX_FRUITLESS_DRAWS and forbidden < MAX_DRAWS:
        for point in draw(size - len(found) + (repeated + forbidden) // 2).tolist():
            if (configuration := space.decode(point)) is None:
                forbidden += 1
            elif found.setdefault(key_of(configuration), configuration) is not configuration:
                repeated += 1
            elif len(found) == size:
                break
            else:
                repeated = forbidden = 0
    return list(found.values())


def fill_at_random(
    space: Space, given: Iterable[Configuration], size: int, rng: np.random.Generator
) -> list[Configuration]:
    found = fill(space, given, size, lambda count: rng.random((count, len(space.free))))
    return found or [sample(space, rng)]


def block_limit(task: Task) -> int:
    """How many different blocks there are."""
    return len(task.instances) * (1 if task.deterministic else MAX_SEED)


def fresh_blocks(task: Task) -> Iterator[Block]:
    """Every training instance in a random order, again and again, each time with a new seed.

    For a deterministic solver the seed is 1, and the order is the same each time.
    """
    rng = np.random.default_rng([task.seed, len(task.instances)])
    if task.deterministic:
        yield from cycle(Block(i, 1) for i in rng.permutation(len(task.instances)).tolist())
    while True:
        order = rng.permutation(len(task.instances)).tolist()
        seeds = rng.integers(1, MAX_SEED, len(order), endpoint=True).tolist()
        yield from map(Block, order, seeds)
