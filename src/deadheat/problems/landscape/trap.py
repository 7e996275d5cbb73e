"""Deceptive traps (Deb and Goldberg 1993), in blocks of k bits, around a hidden random optimum.

A block costs 0 if all its bits are right, and otherwise 1 more than the number that are right, so
every step short of the last leads away from the optimum.
"""

from pathlib import Path

import numpy as np

from deadheat.core.errors import DeadheatError
from deadheat.problems import settings
from deadheat.problems.arrays import Integers
from deadheat.problems.landscape import text_format
from deadheat.problems.landscape.instance import MAX_ENTRIES, MAX_SIZE, MAX_WIDTH, Landscape


def adjacent(
    path: Path,
    rng: np.random.Generator,
    *,
    size: int | None = None,
    blocks: int | None = None,
    k: int = 5,
) -> float:
    """The bits of a block are side by side."""
    return _write(path, rng, _blocks(size, blocks, k))


def random(
    path: Path,
    rng: np.random.Generator,
    *,
    size: int | None = None,
    blocks: int | None = None,
    k: int = 5,
) -> float:
    """The bits of a block are scattered over the string."""
    return _write(path, rng, rng.permuted(_blocks(size, blocks, k)))


def _blocks(size: int | None, blocks: int | None, k: int) -> Integers:
    k = settings.integer("k", k, 2, MAX_WIDTH)
    most = min(MAX_SIZE // k, MAX_ENTRIES >> k)
    if blocks is not None and size is None:
        size = k * settings.integer("blocks", blocks, 1, most)
    elif size is None or blocks is not None:
        raise DeadheatError("a trap needs either size or blocks. Give one of them.")
    if (size := settings.integer("size", size, k, most * k)) % k:
        raise DeadheatError(
            f"size is {size}, which is no multiple of k = {k}. Change it, or give blocks instead."
        )
    return np.arange(size).reshape(-1, k)


def _write(path: Path, rng: np.random.Generator, variables: Integers) -> float:
    blocks, k = variables.shape
    hidden = rng.integers(2**k, size=(blocks, 1))
    right = k - np.bitwise_count(np.arange(2**k) ^ hidden)
    tables = np.where(right == k, 0, right + 1)
    text_format.write(path, Landscape(variables.size, variables.astype(np.int32), tables), "trap")
    return 0.0
