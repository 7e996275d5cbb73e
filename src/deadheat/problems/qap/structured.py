"""Instances that resemble real ones, like Taillard's tai*b."""

from pathlib import Path

import numpy as np

from deadheat.problems import settings
from deadheat.problems.qap import qaplib
from deadheat.problems.qap.instance import MAX_SIZE, Matrix, QapInstance
from deadheat.problems.qap.matrices import without_diagonal

_SIDE = 1000
_FLOW_DECADES = 4


def generate(
    path: Path,
    rng: np.random.Generator,
    *,
    size: int,
    clusters: int = 5,
    spread: float = 0.05,
    sparsity: float = 0.55,
) -> None:
    """Locations are clustered in a square, with a scatter of `spread` times its side.

    A share `sparsity` of the flows is 0, and the rest are log-uniform from 1 to 10,000.
    """
    size = settings.integer("size", size, 2, MAX_SIZE)
    clusters = settings.integer("clusters", clusters, 1, MAX_SIZE)
    spread = settings.number("spread", spread, 0.001, 1)
    sparsity = settings.number("sparsity", sparsity, 0, 0.99)

    flow = (10 ** rng.uniform(0, _FLOW_DECADES, (size, size))).astype(np.int64)
    flow[rng.random((size, size)) < sparsity] = 0
    distance = _clustered_distances(rng, size, clusters, spread)
    qaplib.write(path, QapInstance(without_diagonal(flow), distance))


def _clustered_distances(
    rng: np.random.Generator, size: int, clusters: int, spread: float
) -> Matrix:
    centres = rng.uniform(0, _SIDE, (clusters, 2))
    points = rng.normal(centres[rng.integers(clusters, size=size)], spread * _SIDE)
    lengths = np.linalg.norm(points[:, None] - points, axis=2)
    return np.asarray(np.rint(lengths), dtype=np.int64)
