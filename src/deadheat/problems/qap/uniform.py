"""Uniform instances, like Taillard's tai*a."""

from pathlib import Path

import numpy as np

from deadheat.problems import settings
from deadheat.problems.qap import qaplib
from deadheat.problems.qap.instance import MAX_SIZE, QapInstance
from deadheat.problems.qap.matrices import MAX_ENTRY, mirrored, without_diagonal


def generate(
    path: Path, rng: np.random.Generator, *, size: int, largest: int = 99, symmetric: bool = True
) -> None:
    """Flows and distances are integers from 0 to `largest`, with zero diagonals."""
    size = settings.integer("size", size, 2, MAX_SIZE)
    largest = settings.integer("largest", largest, 1, MAX_ENTRY)
    shape = mirrored if settings.flag("symmetric", symmetric) else without_diagonal

    flow, distance = rng.integers(0, largest, (2, size, size), endpoint=True)
    qaplib.write(path, QapInstance(shape(flow), shape(distance)))
