"""The local searches that improve an ant's solution."""

from enum import IntEnum
from typing import Any

from deadheat.solvers import operations
from deadheat.solvers.engine.jit import merged
from deadheat.solvers.engine.run import Run, record


class LocalSearch(IntEnum):
    NONE = 0
    FIRST = 1
    BEST = 2


@merged
def descend(state: Any, run: Run, kind: LocalSearch, scans: int) -> None:
    record(run, state)
    if kind == LocalSearch.NONE:
        return
    operations.start_moves(state, run)
    if kind == LocalSearch.FIRST:
        _first_improvement(state, run, scans)
    else:
        _best_improvement(state, run)


@merged
def _first_improvement(state: Any, run: Run, scans: int) -> None:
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
def _best_improvement(state: Any, run: Run) -> None:
    operations.start_ranking(state, run)
    while True:
        move = operations.best_improving_move(state, run)
        if move == operations.NO_MOVE:
            return
        operations.apply_ranked(state, run, move)
        record(run, state)
