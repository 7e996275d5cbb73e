"""The arrays of a search on a QAP instance.

With p the solution, `shares[i, l]` is what item i's flows would cost if it alone stood at l:

    shares[i, l] = Σₖ flow[k, i] · distance[pₖ, l] + flow[i, k] · distance[l, pₖ]

That is two matrix products, or one if either matrix is symmetric; `flows` and `distances` hold the
factors of each. The delta of any swap then takes six entries, and a swap adds to `shares` and to
`deltas` one outer product for each pair of factors.

A pass over a table goes down one panel of eight columns at a time, which keeps the operands of
those columns in registers.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from deadheat.problems.qap.instance import Matrix, QapInstance
from deadheat.solvers.engine.jit import Array
from deadheat.solvers.vectors import LANES

_CACHE_LINE = 64


class State(NamedTuple):
    """A permutation being searched, with its cost and the tables that give the deltas of swaps."""

    solution: Array
    cost: Array
    flow: Array
    distance: Array
    fold_flow: bool  # `flows` is flow plus its transpose, because distance is symmetric
    flows: Array
    distances: Array  # with a last row of zeros, for an item that stands nowhere
    flow_pairs: Array  # xᵢᵢ + xⱼⱼ − xᵢⱼ − xⱼᵢ: the part of a delta between the swapped two
    distance_pairs: Array
    shares: Array
    basis: Array  # the solution that `shares` is right for
    changes: Array  # the vectors of the outer products from there to a new solution
    steps: Array  # the vectors of the last swap's outer products
    swaps: Array
    deltas: Array
    ceiling: int  # above any delta
    dates: Array  # up to which iteration item i may not return to location l
    dates_transposed: Array  # a column of `dates` would cost a cache line for each entry
    swap_dates: Array  # the earlier of the two dates that a swap involves
    unplaced: Array  # the items and the locations that an ant has yet to use
    cursor: Array  # the place in `swaps` at which `improve` goes on
    kept: Array  # the checkpoint
    kept_cost: Array

    @property
    def trail_shape(self) -> tuple[int, int]:
        return len(self.solution), len(self.solution)


# The rows of `steps`, each once for either pair of factors
BY_ITEM, BY_LOCATION, BY_OCCUPANT = 0, 2, 4


def new_state(instance: QapInstance) -> State:
    """Only memory. Filling it is the search's own set-up, which is on the clock."""
    size, flow, distance = instance.size, instance.flow, instance.distance
    entry = np.int32 if largest_delta(flow, distance) < np.iinfo(np.int32).max else np.int64
    fold_flow = np.array_equal(distance, distance.T)
    products = 1 if fold_flow or np.array_equal(flow, flow.T) else 2
    width = (math.ceil(size / LANES) | 1) * LANES  # an odd count spreads a column over the cache
    return State(
        solution=_zeros(np.uint16, size),
        cost=_zeros(np.int64, 1),
        flow=flow,
        distance=distance,
        fold_flow=fold_flow,
        flows=_zeros(entry, products, size, width),
        distances=_zeros(entry, products, size + 1, width),
        flow_pairs=_zeros(entry, size, size),
        distance_pairs=_zeros(entry, size, size),
        shares=_zeros(entry, width, width),
        basis=_zeros(np.uint16, size),
        changes=_zeros(entry, 2, products * size, width),
        steps=_zeros(entry, 6, width),
        swaps=_zeros(np.uint32, size * (size - 1) // 2),
        deltas=_zeros(entry, width, width),
        ceiling=int(np.iinfo(entry).max),
        dates=_zeros(np.int32, size, size),
        dates_transposed=_zeros(np.int32, size, size),
        swap_dates=_zeros(entry, width, width),
        unplaced=_zeros(np.uint16, 2, size),
        cursor=_zeros(np.int64, 1),
        kept=_zeros(np.uint16, size),
        kept_cost=_zeros(np.int64, 1),
    )


def largest_delta(flow: Matrix, distance: Matrix) -> float:
    """A bound on what a swap can change. Only deltas must fit their type: the rest may wrap around.

    A swap changes the terms of two rows and two columns of flows. Each row meets one row of
    distances, and can cost no more than when both are sorted.
    """

    def dearest_row(flows: Matrix, distances: Matrix) -> float:
        envelope = np.sort(np.abs(distances)).max(axis=0).astype(float)
        return float((np.sort(np.abs(flows)) * envelope).sum(axis=1).max())

    terms = 2 * (dearest_row(flow, distance) + dearest_row(flow.T, distance.T))
    return terms if min(flow.min(), distance.min()) >= 0 else 2 * terms


def _zeros(entry: Any, *shape: int) -> Array:
    """Aligned, so that no vector straddles two cache lines, and written, so that it is mapped."""
    length = math.prod(shape) * np.dtype(entry).itemsize
    memory = np.full(length + _CACHE_LINE, 0, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    return memory[start : start + length].view(entry).reshape(shape)
