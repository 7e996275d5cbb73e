"""An instance of the quadratic assignment problem."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from deadheat.problems.arrays import freeze

MAX_SIZE = 1024

Matrix = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class QapInstance:
    """A matrix of flows between items, and one of distances between locations.

    A solution p puts item i at location p[i], and costs Σ flow[i, j] · distance[p[i], p[j]].
    """

    flow: Matrix
    distance: Matrix

    def __post_init__(self) -> None:
        freeze(self, flow=np.int64, distance=np.int64)

    @property
    def size(self) -> int:
        return len(self.flow)
