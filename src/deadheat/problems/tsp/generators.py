"""Cities in the plane, drawn as in the DIMACS challenge (Johnson and McGeoch 2002)."""

import math
from pathlib import Path

import numpy as np

from deadheat.problems import settings
from deadheat.problems.tsp import tsplib
from deadheat.problems.tsp.instance import MAX_SIZE, MIN_SIZE, TspInstance

_SIDE = 10**6
_CITIES_PER_CLUSTER = 100


def uniform(path: Path, rng: np.random.Generator, *, size: int) -> None:
    size = settings.integer("size", size, MIN_SIZE, MAX_SIZE)
    tsplib.write(path, TspInstance("EUC_2D", np.floor(rng.uniform(0, _SIDE, (size, 2)))))


def clustered(
    path: Path, rng: np.random.Generator, *, size: int, clusters: int | None = None
) -> None:
    """Cities are normal around uniform centres, with a deviation of the side over √size."""
    size = settings.integer("size", size, MIN_SIZE, MAX_SIZE)
    if clusters is None:
        clusters = max(2, size // _CITIES_PER_CLUSTER)
    clusters = settings.integer("clusters", clusters, 1, MAX_SIZE)

    centres = rng.uniform(0, _SIDE, (clusters, 2))
    points = rng.normal(centres[rng.integers(clusters, size=size)], _SIDE / math.sqrt(size))
    tsplib.write(path, TspInstance("EUC_2D", np.floor(points)))
