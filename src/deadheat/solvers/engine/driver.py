"""The one compiled entry point. The types of its arguments select the problem and the algorithm."""

from typing import Any

from deadheat.solvers import operations
from deadheat.solvers.engine.clock import thread_nanoseconds
from deadheat.solvers.engine.jit import Array
from deadheat.solvers.engine.run import SearchRun, record


def search(settings: Any, state: Any, run: SearchRun, workspace: Any) -> None:
    """An algorithm, selected by the class of its settings. It starts from a random solution."""


def drive(settings: Any, state: Any, meter: Any, best: Array, workspace: Any) -> list[float]:
    """Search until the budget is spent, and return the trace."""
    meter.started = thread_nanoseconds()
    run = SearchRun(meter, best, [0.0 for _ in range(0)])
    try:
        operations.randomize(state, run)
        record(run, state)
        operations.set_up(state, run)
        search(settings, state, run, workspace)
    except Exception:  # numba catches nothing narrower; the caller looks at `meter.spent`
        pass
    return run.trace
