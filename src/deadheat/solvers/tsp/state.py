"""The arrays of a search on a TSP instance. Every instance gets the same types, and compiles once.

Functions take only the parts that they use, since numba's time grows with each array passed.
"""

import math
from collections.abc import Callable
from enum import IntEnum
from typing import Any, NamedTuple, cast

import numpy as np

from deadheat.problems.tsp.instance import TspInstance
from deadheat.solvers.engine.jit import Array, inlined

CANDIDATES = 8
MOVES_PER_CANDIDATE = 8
MOVES_PER_CITY = CANDIDATES * MOVES_PER_CANDIDATE
LONGEST_CHAIN = 12
BLOCK = 64
"""Changes to the tour are tracked in blocks of this many places."""

_CITIES_PER_LEAF = 8

signed = cast(Callable[[int], int], np.int64)
"""For arguments too: numba compiles a function again for each type of integer and each constant."""


class Metric(IntEnum):
    """The ways in which compiled code gets a distance: from a matrix, or from coordinates."""

    MATRIX = 0
    EUC_2D = 1
    CEIL_2D = 2
    ATT = 3


class Map(NamedTuple):
    """The distances between cities, and each city's candidates."""

    metric: int
    symmetric: bool
    points: Array
    matrix: Array
    near: Array  # each city's candidates, nearest first; a short list is filled with the city
    lengths: Array  # of the edges to them


class Tour(NamedTuple):
    """The current tour, with the queue of cities that the local search has yet to try."""

    order: Array
    place: Array  # of each city in `order`
    changed: Array  # for each block, which copies of the tour are out of date
    queue: Array  # a ring of the cities that are awake
    awake: Array
    notes: Any


class Tree(NamedTuple):
    """A k-d tree, where node i has children 2i and 2i + 1. A matrix has a single leaf."""

    cities: Array
    nodes: Array
    free: Array  # which cities a search may find
    search: Any


class Ranking(NamedTuple):
    """The best move and the next expiry of a tabu, city by city.

    Two tournaments over the cities: entry i is the lesser of entries 2i and 2i + 1.
    """

    moves: Array
    expiries: Array
    dates: Array


class State(NamedTuple):
    """A tour being searched, with its length and all the arrays that the operations use."""

    solution: Array  # the same memory as `tour.order`
    cost: Array
    map: Map
    tour: Tour
    tree: Tree
    ranking: Ranking
    kept: Array
    links: Array  # each city's predecessor and successor in two tours that count as local optima
    desirability: Array  # what an ant makes of the length of each candidate edge
    stride: int  # through the moves, so that it reaches each of them once

    @property
    def trail_shape(self) -> tuple[int, int]:
        return len(self.solution), CANDIDATES


_NOTES = np.dtype(
    [
        ("head", np.int64),  # of the queue
        ("waiting", np.int64),
        ("origin", np.int64),  # the place where the path starts
        ("direction", np.int64),
        ("planned", np.int64),  # how many of `reversals`
        ("reversals", np.int64, (3 * LONGEST_CHAIN, 2)),
        ("added", np.int64, (2 * LONGEST_CHAIN,)),  # the edges that a chain may not remove
        ("kept_cost", np.int64),
        ("drawn", np.int64),  # the last move drawn
        ("greed", np.float64),  # that `desirability` is right for
        ("older_links", np.int64),
        ("turn", np.int64),  # the city whose moves are to be ranked again in any case
        ("now", np.int64),
    ]
)
_NODE = np.dtype(
    [
        ("low", np.float64, (2,)),
        ("high", np.float64, (2,)),
        ("start", np.uint32),
        ("end", np.uint32),
        ("axis", np.uint32),
        ("empty", np.uint32),
    ]
)
_SEARCH = np.dtype(
    [
        ("found", np.int64, (CANDIDATES,)),
        ("gaps", np.float64, (CANDIDATES,)),
        ("pending", np.int64, (32,)),
    ]
)


def new_state(instance: TspInstance) -> State:
    """Only memory. Filling it is the search's own set-up, which is on the clock."""
    size, layout = instance.size, _new_map(instance)
    leaves = 1 << (size // _CITIES_PER_LEAF).bit_length() if layout.metric else 1
    tour = Tour(
        order=_zeros(np.uint32, size),
        place=_zeros(np.uint32, size),
        changed=_zeros(np.uint8, math.ceil(size / BLOCK)),
        queue=_zeros(np.uint32, size),
        awake=_zeros(np.bool_, size),
        notes=np.zeros(1, _NOTES)[0],
    )
    nodes, search = np.zeros(2 * leaves, _NODE), np.zeros(1, _SEARCH)[0]
    return State(
        solution=tour.order,
        cost=_zeros(np.int64, 1),
        map=layout,
        tour=tour,
        tree=Tree(_zeros(np.uint32, size), nodes, _zeros(np.uint8, size), search),
        ranking=Ranking(
            _zeros(np.int64, 2 * size), _zeros(np.int64, 2 * size), _zeros(np.int64, size)
        ),
        kept=_zeros(np.uint32, size),
        links=_zeros(np.uint32, size, 4),
        desirability=_zeros(np.float64, size, CANDIDATES),
        stride=_golden_stride(size * MOVES_PER_CITY),
    )


@inlined
def distance(layout: Map, start: int, end: int) -> int:
    if layout.metric == Metric.MATRIX.value:
        return signed(layout.matrix[start, end])
    points = layout.points
    across, up = points[start, 0] - points[end, 0], points[start, 1] - points[end, 1]
    square = across * across + up * up
    if layout.metric == Metric.EUC_2D.value:
        return int(math.sqrt(square) + 0.5)
    return math.ceil(math.sqrt(square / 10 if layout.metric == Metric.ATT.value else square))


def _new_map(instance: TspInstance) -> Map:
    metric = Metric.__members__.get(instance.metric, Metric.MATRIX)
    nothing, shape = np.zeros((0, 2)), (instance.size, CANDIDATES)
    return Map(
        metric=metric.value,
        symmetric=bool(instance.symmetric),
        points=np.array(instance.coordinates if metric else nothing, order="C"),
        matrix=np.array(nothing if metric else instance.distance, np.int32, order="C"),
        near=_zeros(np.uint32, *shape),
        lengths=_zeros(np.int64, *shape),
    )


def _golden_stride(count: int) -> int:
    stride = int(0.618034 * count)
    while math.gcd(stride, count) > 1:
        stride += 1
    return stride


def _zeros(entry: Any, *shape: int) -> Array:
    """Written, so that the memory is mapped before any run."""
    return np.full(shape, 0, entry)
