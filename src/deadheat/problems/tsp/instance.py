"""An instance of the travelling salesman problem."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from deadheat.core.errors import DeadheatError
from deadheat.problems.arrays import Floats, Integers, freeze
from deadheat.problems.tsp.metrics import METRICS

MIN_SIZE = 3
MAX_SIZE = 120_000
MAX_MATRIX_SIZE = 10_000
MAX_DISTANCE = 2**31 - 1
EXPLICIT = "EXPLICIT"

_BLOCK_ROWS, _BLOCK_COLUMNS = 4, 8192  # a few arrays of this size stay in the processor's cache


@dataclass(frozen=True, eq=False)
class TspInstance:
    """Cities, and the distances between them.

    A solution is an order of the cities, and costs the length of the closed tour.

    With the metric EXPLICIT there is a `matrix`, and with any other there are `coordinates`.
    """

    metric: str
    coordinates: Floats | None = None
    matrix: Integers | None = None

    def __post_init__(self) -> None:
        freeze(self, coordinates=np.float64, matrix=np.int64)

    @property
    def size(self) -> int:
        return len(self.matrix) if self.matrix is not None else self._axes.shape[1]

    @cached_property
    def symmetric(self) -> bool:
        return self.matrix is None or np.array_equal(self.matrix, self.matrix.T)

    def distances(self, from_cities: ArrayLike, to_cities: ArrayLike) -> Integers:
        """For two cities, or arrays of them that broadcast. A city is at 0 from itself."""
        starts, ends = np.broadcast_arrays(from_cities, to_cities)
        if self.matrix is not None:
            return np.asarray(self.matrix[starts, ends])
        points = (self._axes.take(cities.ravel(), axis=1) for cities in (starts, ends))
        lengths = METRICS[self.metric].between(*points).reshape(starts.shape)
        return np.where(starts == ends, 0, lengths).astype(np.int64)

    @cached_property
    def distance(self) -> Integers:
        """The whole matrix, which is built on first use."""
        if self.matrix is not None:
            return self.matrix
        if self.size > MAX_MATRIX_SIZE:
            raise DeadheatError(
                f"the instance has {self.size} cities, and a whole matrix of distances is built "
                f"for at most {MAX_MATRIX_SIZE}. Use its `coordinates`, or `distances(a, b)`."
            )
        matrix = np.zeros((self.size, self.size), dtype=np.int64)
        for rows, columns, lengths in self._blocks_above_diagonal():
            matrix[rows, columns] = lengths
            matrix[columns, rows] = matrix[columns, rows] + lengths.T
        matrix.setflags(write=False)
        return matrix

    def total_distance(self) -> int:
        """The sum over all ordered pairs of cities, with no need for a matrix."""
        if self.matrix is not None:
            return int(self.matrix.sum())
        return 2 * sum(int(lengths.sum()) for _, _, lengths in self._blocks_above_diagonal())

    def _blocks_above_diagonal(self) -> Iterator[tuple[slice, slice, Floats]]:
        between = METRICS[self.metric].between
        for top in range(0, self.size, _BLOCK_ROWS):
            rows = slice(top, top + _BLOCK_ROWS)
            for left in range(top, self.size, _BLOCK_COLUMNS):
                columns = slice(left, left + _BLOCK_COLUMNS)
                lengths = between(self._axes[:, rows, None], self._axes[:, None, columns])
                if left == top:
                    lengths[:, :_BLOCK_ROWS] = np.triu(lengths[:, :_BLOCK_ROWS], 1)
                yield rows, columns, lengths

    @cached_property
    def _axes(self) -> Floats:
        return np.ascontiguousarray(np.asarray(self.coordinates).T)
