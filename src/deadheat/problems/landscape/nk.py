"""Kauffman's NK landscapes: each bit has a table of random costs over itself and k other bits."""

from pathlib import Path

import numpy as np

from deadheat.problems import settings
from deadheat.problems.arrays import Integers
from deadheat.problems.landscape import text_format
from deadheat.problems.landscape.instance import MAX_ENTRIES, MAX_SIZE, Landscape
from deadheat.problems.landscape.optimum import optimum
from deadheat.problems.subsets import random_subsets

_LARGEST = 99_999
_MAX_ENTRY = 10**9


def adjacent(
    path: Path, rng: np.random.Generator, *, size: int, k: int = 4, largest: int = _LARGEST
) -> float | None:
    """The other bits are the next k, on a ring."""
    size, k = _checked(size, k)
    return _write(path, rng, np.tile(np.arange(1, k + 1), (size, 1)), largest)


def random(
    path: Path, rng: np.random.Generator, *, size: int, k: int = 4, largest: int = _LARGEST
) -> float | None:
    """The other bits are any k."""
    size, k = _checked(size, k)
    return _write(path, rng, 1 + random_subsets(rng, size, k, size - 1), largest)


def _checked(size: int, k: int) -> tuple[int, int]:
    size = settings.integer("size", size, 2, MAX_SIZE)
    widest = min(size, (MAX_ENTRIES // size).bit_length() - 1)
    return size, settings.integer(f"at size {size}, k", k, 0, widest - 1)


def _write(path: Path, rng: np.random.Generator, offsets: Integers, largest: int) -> float | None:
    largest = settings.integer("largest", largest, 1, _MAX_ENTRY)
    size, k = offsets.shape
    own = np.arange(size)[:, None]
    variables = np.hstack([own, (own + offsets) % size]).astype(np.int32)
    tables = rng.integers(0, largest, (size, 2 ** (k + 1)), endpoint=True)
    landscape = Landscape(size, variables, tables)
    text_format.write(path, landscape, "nk")
    return optimum(landscape)
