"""A ring of the latest flips, so that keeping a copy of the solution does not cost its length."""

from typing import Any

from deadheat.solvers.bits.state import State
from deadheat.solvers.engine import run as engine
from deadheat.solvers.engine.jit import Array, compiled, implements, inlined
from deadheat.solvers.engine.run import SearchRun, copy


@inlined
def note(counters: Any, history: Array, bit: int) -> None:
    history[counters.flips & len(history) - 1] = bit
    counters.flips += 1


@inlined
def note_new_solution(counters: Any, history: Array) -> None:
    counters.flips += len(history) + 1


@compiled
def replay(counters: Any, history: Array, since: int, solution: Array, target: Array) -> None:
    """Update a copy that was right after `since` flips."""
    if counters.flips - since > len(history):
        copy(solution, target)
        return
    for step in range(since, counters.flips):
        bit = history[step & len(history) - 1]
        target[bit] = solution[bit]


@implements(engine.copy_best, State)
def copy_best(state: State, run: SearchRun) -> None:
    counters = state.counters
    replay(counters, state.history, counters.flips_at_best, state.solution, run.best)
    counters.flips_at_best = counters.flips
