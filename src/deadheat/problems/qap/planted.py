"""Instances with a known optimum, after Drezner, Hahn and Taillard (2005)."""

import math
from pathlib import Path

import numpy as np

from deadheat.problems import settings
from deadheat.problems.qap import qaplib
from deadheat.problems.qap.instance import MAX_SIZE, QapInstance
from deadheat.problems.qap.matrices import MAX_ENTRY, mirrored


def generate(path: Path, rng: np.random.Generator, *, size: int, largest: int = 10) -> float:
    """Only neighbours on a hidden grid have a flow, and only they are at distance 1.

    No two locations are closer than 1, so no permutation costs less than the sum of the flows,
    which is what the grid itself costs.
    """
    size = settings.integer("size", size, 2, MAX_SIZE)
    largest = settings.integer("largest", largest, 2, MAX_ENTRY)

    row, column = np.divmod(np.arange(size), math.isqrt(size))
    neighbours = abs(row[:, None] - row) + abs(column[:, None] - column) == 1
    weights = rng.integers(1, largest, (size, size), endpoint=True)
    far = rng.integers(2, largest, (size, size), endpoint=True)
    flow = mirrored(np.where(neighbours, weights, 0))
    distance = mirrored(np.where(neighbours, 1, far))

    items, locations = rng.permutation(size), rng.permutation(size)
    hidden = QapInstance(flow[np.ix_(items, items)], distance[np.ix_(locations, locations)])
    qaplib.write(path, hidden)
    return float(flow.sum())
