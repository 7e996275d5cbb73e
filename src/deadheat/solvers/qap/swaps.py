"""Swaps, one at a time: O(1) for a delta, and one pass over `shares` to make a move."""

import numpy as np

from deadheat.solvers import operations
from deadheat.solvers.engine.chance import draw
from deadheat.solvers.engine.jit import Array, compiled, implements, inlined
from deadheat.solvers.engine.run import Run, charge
from deadheat.solvers.engine.vectors import LANES, load, store
from deadheat.solvers.qap.state import BY_ITEM, BY_LOCATION, State

ENTRIES_PER_WORK = 40


@inlined
def pack(i: int, j: int) -> int:
    return i << 16 | j


@inlined
def unpack(move: int) -> tuple[int, int]:
    return move >> 16 & 0xFFFF, move & 0xFFFF


@inlined
def cell(row: int, column: int) -> tuple[np.uint32, np.uint32, np.uint32]:
    """The index of an entry in a matrix of panels. Unsigned indices save numba a test of sign."""
    return np.uint32(column >> 3), np.uint32(row), np.uint32(column & 7)


@implements(operations.set_up, State)
def set_up(state: State, run: Run) -> None:
    _factor(run, state.flow, state.fold_flow, state.flows, state.flow_pairs)
    _factor(run, state.distance, not state.fold_flow, state.distances, state.distance_pairs)
    index = 0
    for i in range(len(state.solution)):
        charge(run, 1 + i // 8)
        for j in range(i):
            state.swaps[index + j] = pack(i, j)
        index += i


@compiled
def _factor(run: Run, matrix: Array, fold: bool, factors: Array, pairs: Array) -> None:
    for i in range(len(matrix)):
        charge(run, 1 + len(matrix) // 2)
        for j in range(len(matrix)):
            out, back = matrix[i, j], matrix[j, i]
            pairs[i, j] = matrix[i, i] + matrix[j, j] - out - back
            if len(factors) == 2:
                factors[0, i, j], factors[1, i, j] = out, back
            else:
                factors[0, i, j] = out + back if fold else out


@implements(operations.count_moves, State)
def count_moves(state: State) -> int:
    return len(state.swaps)


@implements(operations.move_at, State)
def move_at(state: State, index: int) -> int:
    return int(state.swaps[index])


@implements(operations.draw_move, State)
def draw_move(state: State, run: Run, drawn: int) -> int:
    return int(draw(run, state.swaps, drawn))


@implements(operations.start_moves, State)
def start_moves(state: State, run: Run) -> None:
    _multiply(run, state.flows, state.distances, state.solution, state.shares)


@compiled
def _multiply(run: Run, flows: Array, distances: Array, solution: Array, shares: Array) -> None:
    """Four rows of a panel at a time, so that each vector of distances is used four times."""
    size = len(solution)
    for panel in range(len(shares)):
        for i in range(0, size, 4):
            charge(run, 1 + len(flows) * size // 4)
            a = b = c = d = load(shares, (panel, i, 0)) * 0
            for product in range(len(flows)):
                for k in range(size):
                    lengths = load(distances, (product, solution[k], panel * LANES))
                    a = a + lengths * flows[product, k, i]
                    b = b + lengths * flows[product, k, i + 1]
                    c = c + lengths * flows[product, k, i + 2]
                    d = d + lengths * flows[product, k, i + 3]
            store(shares, (panel, i, 0), a)
            store(shares, (panel, i + 1, 0), b)
            store(shares, (panel, i + 2, 0), c)
            store(shares, (panel, i + 3, 0), d)


@inlined
def swap_delta(state: State, i: int, j: int) -> int:
    shares, here, there = state.shares, state.solution[i], state.solution[j]
    moved = shares[cell(i, there)] + shares[cell(j, here)]
    staying = shares[cell(i, here)] + shares[cell(j, there)]
    between = state.flow_pairs[i, j] * state.distance_pairs[here, there]
    wrapped: int = shares.dtype.type(moved - staying + between)
    return wrapped


@implements(operations.delta, State)
def delta(state: State, run: Run, move: int) -> int:
    charge(run, 1)
    i, j = unpack(move)
    return swap_delta(state, i, j)


@implements(operations.apply, State)
def apply(state: State, run: Run, move: int) -> None:
    i, j = unpack(move)
    exchange(state, i, j)
    update_shares(state, run)


@inlined
def exchange(state: State, i: int, j: int) -> None:
    """Swap two items, and leave in `steps` what that does to `shares`."""
    flows, distances, steps = state.flows, state.distances, state.steps
    here, there = state.solution[i], state.solution[j]
    state.cost[0] += swap_delta(state, i, j)
    state.solution[i], state.solution[j] = there, here
    for product in range(len(flows)):
        for k in range(0, steps.shape[1], LANES):
            by_item = load(flows, (product, i, k)) - load(flows, (product, j, k))
            by_location = load(distances, (product, there, k)) - load(distances, (product, here, k))
            store(steps, (BY_ITEM + product, k), by_item)
            store(steps, (BY_LOCATION + product, k), by_location)


@inlined
def update_shares(state: State, run: Run) -> None:
    shares, steps, size = state.shares, state.steps, len(state.solution)
    charge(run, 8 + (2 + len(state.flows)) * size * steps.shape[1] // (3 * ENTRIES_PER_WORK))
    for panel in range(len(shares)):
        first = load(steps, (BY_LOCATION, panel * LANES))
        second = load(steps, (BY_LOCATION + 1, panel * LANES))
        for i in range(size):
            row = load(shares, (panel, i, 0)) + first * steps[BY_ITEM, i]
            if len(state.flows) == 2:
                row = row + second * steps[BY_ITEM + 1, i]
            store(shares, (panel, i, 0), row)
