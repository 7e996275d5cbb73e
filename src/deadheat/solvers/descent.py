"""The local searches that the metaheuristics share."""

from enum import IntEnum
from typing import Any

from deadheat.solvers import operations
from deadheat.solvers.engine.jit import merged
from deadheat.solvers.engine.run import SearchRun, record

_RESOLUTION = 100


class LocalSearch(IntEnum):
    """The kinds of local search that a solver may use."""

    NONE = 0
    FIRST = 1
    BEST = 2
    NEARBY = 3


@merged
def descend(state: Any, run: SearchRun, kind: LocalSearch, scans: int) -> None:
    """Improve a new solution."""
    if kind != LocalSearch.NONE:
        operations.start_moves(state, run)
    settle(state, run, kind, scans)


@merged
def settle(state: Any, run: SearchRun, kind: LocalSearch, scans: int) -> None:
    """Improve a solution that is ready for moves."""
    record(run, state)
    if kind == LocalSearch.NEARBY:
        _nearby_improvement(state, run)
    elif kind == LocalSearch.FIRST:
        _first_improvement(state, run, scans)
    elif kind == LocalSearch.BEST:
        _best_improvement(state, run)


@merged
def _nearby_improvement(state: Any, run: SearchRun) -> None:
    """A record costs more than a move, so the way down is recorded only as the work grows."""
    due, improved = 0, True
    while improved:
        improved = operations.improve(state, run)
        if run.meter.work >= due or not improved:
            record(run, state)
            due = run.meter.work + run.meter.work // _RESOLUTION


@merged
def _first_improvement(state: Any, run: SearchRun, scans: int) -> None:
    """Try every move in random order, and make each that improves; at most `scans` times."""
    for _ in range(scans):
        cost_before = state.cost[0]
        for drawn in range(operations.count_moves(state)):
            move = operations.draw_move(state, run, drawn)
            if operations.delta(state, run, move) < 0:
                operations.apply(state, run, move)
                record(run, state)
        if state.cost[0] == cost_before:
            return


@merged
def _best_improvement(state: Any, run: SearchRun) -> None:
    operations.start_ranking(state, run)
    while True:
        move = operations.best_improving_move(state, run)
        if move == operations.NO_MOVE:
            return
        operations.apply_ranked(state, run, move)
        record(run, state)
