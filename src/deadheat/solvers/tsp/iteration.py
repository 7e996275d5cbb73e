"""The steps of an iterated descent. Copies of the tour take only the blocks that have changed."""

from deadheat.solvers import operations
from deadheat.solvers.engine.jit import Array, compiled, implements, inlined
from deadheat.solvers.engine.rng import below
from deadheat.solvers.engine.run import SearchRun, charge, copy_best
from deadheat.solvers.tsp.state import BLOCK, CANDIDATES, Map, State, Tour
from deadheat.solvers.tsp.tour import (
    BACKWARD,
    SINCE_BEST,
    SINCE_CHECKPOINT,
    carry_out,
    open_path,
    rank_of,
    swap_delta,
    swap_spans,
)

_SHORTEST_WALK, _DOUBLINGS = 4, 6


@implements(operations.kick, State)
def kick(state: State, run: SearchRun) -> None:
    state.cost[0] += _double_bridge(state.map, state.tour, run)


@compiled
def _double_bridge(layout: Map, tour: Tour, run: SearchRun) -> int:
    """Spans A B C become C B A. Random walks part the cuts (Applegate, Cook and Rohe 2003)."""
    steps = _SHORTEST_WALK << below(run, _DOUBLINGS)
    charge(run, 16 + 2 * steps)
    start = below(run, len(tour.order))
    open_path(tour, start, BACKWARD)
    a = _walk(layout, run, start, steps)
    b = _walk(layout, run, a, steps)
    c = _walk(layout, run, b, steps)
    a, b, c = rank_of(tour, a), rank_of(tour, b), rank_of(tour, c)
    first, third = min(a, b, c), max(a, b, c)
    second, change = a + b + c - first - third, 0
    for middle, end in ((first, third), (second - first, third - first)):
        if 0 < middle < end:
            change += swap_delta(layout, tour, middle, end)
            swap_spans(tour, middle, end)
    carry_out(tour, run, layout.symmetric)
    return change


@inlined
def _walk(layout: Map, run: SearchRun, city: int, steps: int) -> int:
    for _ in range(steps):
        city = layout.near[city, below(run, CANDIDATES)]
    return city


@implements(operations.checkpoint, State)
def checkpoint(state: State, run: SearchRun) -> None:
    state.tour.notes.kept_cost = state.cost[0]
    copied = _update(state.tour.changed, SINCE_CHECKPOINT, state.solution, state.kept)
    charge(run, 2 + len(state.tour.changed) // 8 + 2 * copied)


@implements(operations.roll_back, State)
def roll_back(state: State, run: SearchRun) -> None:
    tour, size = state.tour, len(state.solution)
    charge(run, 2 + len(tour.changed) // 8)
    for block in range(len(tour.changed)):
        if tour.changed[block] & SINCE_CHECKPOINT:
            charge(run, BLOCK // 6)
            tour.changed[block] = SINCE_BEST
            for place in range(block * BLOCK, min(block * BLOCK + BLOCK, size)):
                tour.order[place] = state.kept[place]
                tour.place[state.kept[place]] = place
    state.cost[0] = tour.notes.kept_cost


@implements(copy_best, State)
def copy_changes(state: State, run: SearchRun) -> None:
    _update(state.tour.changed, SINCE_BEST, state.solution, run.best)


@inlined
def _update(changed: Array, since: int, order: Array, copy: Array) -> int:
    """Returns how many blocks it copied."""
    copied = 0
    for block in range(len(changed)):
        if changed[block] & since:
            changed[block] ^= since
            copied += 1
            for place in range(block * BLOCK, min(block * BLOCK + BLOCK, len(order))):
                copy[place] = order[place]
    return copied
