"""The operations on single swaps: O(1) for a delta, and one pass over `shares` for a move."""

import numpy as np

from deadheat.solvers import operations
from deadheat.solvers.engine.jit import Array, compiled, implements, inlined
from deadheat.solvers.engine.rng import draw
from deadheat.solvers.engine.run import SearchRun, charge
from deadheat.solvers.qap.state import BY_ITEM, BY_LOCATION, State
from deadheat.solvers.vectors import LANES, load, store

ENTRIES_PER_WORK = 40


@inlined
def pack(i: int, j: int) -> int:
    return i << 16 | j


@inlined
def unpack(move: int) -> tuple[int, int]:
    return move >> 16 & 0xFFFF, move & 0xFFFF


@implements(operations.set_up, State)
def set_up(state: State, run: SearchRun) -> None:
    _factor(run, state.flow, state.fold_flow, state.flows, state.flow_pairs)
    _factor(run, state.distance, not state.fold_flow, state.distances, state.distance_pairs)
    size = len(state.solution)
    state.cursor[0] = 0
    for i in range(size):
        charge(run, 1 + size // 8)
        state.basis[i] = size
        for k in range(0, size, LANES):
            store(state.shares, (i, k), 0)
        for j in range(i):
            state.swaps[i * (i - 1) // 2 + j] = pack(i, j)


@compiled
def _factor(run: SearchRun, matrix: Array, fold: bool, factors: Array, pairs: Array) -> None:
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
def draw_move(state: State, run: SearchRun, drawn: int) -> int:
    return int(draw(run, state.swaps, drawn))


@implements(operations.start_moves, State)
def start_moves(state: State, run: SearchRun) -> None:
    """Only items that have moved add to `shares`, and an ant often repeats most of the last one."""
    flows, distances, size = state.flows, state.distances, len(state.solution)
    by_item, by_location, count = state.changes[0], state.changes[1], 0
    for item in range(size):
        old, new = state.basis[item], state.solution[item]
        if new == old:
            continue
        charge(run, 2 + len(flows) * size // 16)
        state.basis[item] = new
        for product in range(len(flows)):
            for k in range(0, size, LANES):
                step = load(distances, (product, new, k)) - load(distances, (product, old, k))
                store(by_location, (count, k), step)
                store(by_item, (count, k), load(flows, (product, item, k)))
            count += 1
    _add_products(run, state.shares, size, by_item, by_location, count)


@compiled
def _add_products(
    run: SearchRun, shares: Array, size: int, by_item: Array, by_location: Array, count: int
) -> None:
    """Four rows of a panel at a time, so that each vector is used four times."""
    for panel in range(0, size, LANES):
        for block in range((size + 3) // 4):
            charge(run, 1 + count // 3)
            i = np.uint32(4 * block)  # unsigned, which spares numba a test of sign at each use
            a, b = load(shares, (i, panel)), load(shares, (i + 1, panel))
            c, d = load(shares, (i + 2, panel)), load(shares, (i + 3, panel))
            for k in range(count):
                step = load(by_location, (k, panel))
                a = a + step * by_item[k, i]
                b = b + step * by_item[k, i + 1]
                c = c + step * by_item[k, i + 2]
                d = d + step * by_item[k, i + 3]
            store(shares, (i, panel), a)
            store(shares, (i + 1, panel), b)
            store(shares, (i + 2, panel), c)
            store(shares, (i + 3, panel), d)


@inlined
def swap_delta(state: State, i: int, j: int, here: int, there: int) -> int:
    """Item i stands `here`, and item j `there`."""
    shares = state.shares
    moved = shares[i, there] + shares[j, here] - shares[i, here] - shares[j, there]
    between = state.flow_pairs[i, j] * state.distance_pairs[here, there]
    wrapped: int = shares.dtype.type(moved + between)
    return wrapped


@implements(operations.delta, State)
def delta(state: State, run: SearchRun, move: int) -> int:
    charge(run, 1)
    i, j = unpack(move)
    return swap_delta(state, i, j, state.solution[i], state.solution[j])


@implements(operations.apply, State)
def apply(state: State, run: SearchRun, move: int) -> None:
    i, j = unpack(move)
    exchange(state, i, j)
    update_shares(state, run)


@inlined
def exchange(state: State, i: int, j: int) -> None:
    """Swap two items, and leave in `steps` what that does to `shares`."""
    flows, distances, steps = state.flows, state.distances, state.steps
    here, there = state.solution[i], state.solution[j]
    state.cost[0] += swap_delta(state, i, j, here, there)
    state.solution[i], state.solution[j] = there, here
    state.basis[i], state.basis[j] = there, here
    for product in range(len(flows)):
        for k in range(0, len(state.solution), LANES):
            by_item = load(flows, (product, i, k)) - load(flows, (product, j, k))
            by_location = load(distances, (product, there, k)) - load(distances, (product, here, k))
            store(steps, (BY_ITEM + product, k), by_item)
            store(steps, (BY_LOCATION + product, k), by_location)


@inlined
def update_shares(state: State, run: SearchRun) -> None:
    shares, steps, size = state.shares, state.steps, len(state.solution)
    charge(run, 8 + (2 + len(state.flows)) * size * size // (3 * ENTRIES_PER_WORK))
    for panel in range(0, size, LANES):
        first = load(steps, (BY_LOCATION, panel))
        second = load(steps, (BY_LOCATION + 1, panel))
        for i in range(size):
            row = load(shares, (i, panel)) + first * steps[BY_ITEM, i]
            if len(state.flows) == 2:
                row = row + second * steps[BY_ITEM + 1, i]
            store(shares, (i, panel), row)
