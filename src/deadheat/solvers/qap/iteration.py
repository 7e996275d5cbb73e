"""The steps of an iterated descent: kick, improve, and go back."""

from deadheat.solvers import operations
from deadheat.solvers.engine.jit import implements
from deadheat.solvers.engine.rng import below
from deadheat.solvers.engine.run import SearchRun, charge, copy
from deadheat.solvers.qap.state import State


@implements(operations.improve, State)
def improve(state: State, run: SearchRun) -> bool:
    """A swap changes every delta, so none is nearer than another: go on round them all."""
    place, count = state.cursor[0], len(state.swaps)
    for _ in range(count):
        place = place + 1 if place + 1 < count else 0
        if operations.delta(state, run, state.swaps[place]) < 0:
            operations.apply(state, run, state.swaps[place])
            state.cursor[0] = place
            return True
    return False


@implements(operations.kick, State)
def kick(state: State, run: SearchRun) -> None:
    if len(state.swaps):
        operations.apply(state, run, state.swaps[below(run, len(state.swaps))])


@implements(operations.checkpoint, State)
def checkpoint(state: State, run: SearchRun) -> None:
    charge(run, 1 + len(state.solution) // 16)
    copy(state.solution, state.kept)
    state.kept_cost[0] = state.cost[0]


@implements(operations.roll_back, State)
def roll_back(state: State, run: SearchRun) -> None:
    copy(state.kept, state.solution)
    state.cost[0] = state.kept_cost[0]
    operations.start_moves(state, run)
