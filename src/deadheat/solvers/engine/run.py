"""A run's budget and trace.

A search loops for ever and calls `charge` as it goes, which ends it with an exception. Neither the
clock nor the budget can therefore steer it, and a shorter run is the start of a longer one.
A cost that nothing can beat uses up the budget: the next `charge` ends the run.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import njit

from deadheat.solvers.engine.clock import thread_nanoseconds
from deadheat.solvers.engine.jit import Array, compiled, inlined

METER = np.dtype(
    [
        ("random", np.uint64),
        ("work_limit", np.int64),
        ("seconds_limit", np.float64),
        ("started", np.int64),
        ("seconds", np.float64),
        ("work", np.int64),
        ("next_check", np.int64),
        ("best_cost", np.int64),
        ("infeasible", np.int64),
        ("unbeatable", np.int64),
        ("iterations", np.int64),
        ("spent", np.bool_),
    ],
    align=True,
)
UNLIMITED = 2**62

# Reading the clock is slow, so the next reading waits for the work that a machine far slower than
# any in use would do in the time that is left.
_SLOWEST_WORK_PER_SECOND = 5e6
_LEAST_WORK_BETWEEN_CHECKS = 2000
_MOST_WORK_BETWEEN_CHECKS = 1e7


class SearchRun(NamedTuple):
    """One run as compiled code sees it: its counters, its best solution and its trace.

    `trace` holds the cost, CPU seconds and work of each improvement, one after another.
    """

    meter: Any
    best: Array
    trace: list[float]


class BudgetSpent(Exception):
    """The exception that ends a search."""


@inlined
def charge(run: SearchRun, work: int) -> None:
    """Pay for a step before taking it."""
    run.meter.work += work
    if run.meter.work > run.meter.next_check:
        _check(run.meter)


@inlined
def record(run: SearchRun, state: Any) -> None:
    """Keep the state's solution if it is the best so far."""
    if state.cost[0] < run.meter.best_cost:
        _improve(run, state.cost[0])
        copy_best(state, run)


def copy_best(state: Any, run: SearchRun) -> None:
    """An operation: make `run.best` equal to the solution. Nothing else writes to it.

    It must not charge, since the cost is in the trace already.
    """


@inlined
def copy(source: Array, target: Array) -> None:
    for index in range(len(source)):
        target[index] = source[index]


@inlined
def equal(solution: Array, other: Array) -> bool:
    differences = 0
    for index in range(len(solution)):
        differences += solution[index] != other[index]
    return differences == 0


@compiled
def _improve(run: SearchRun, cost: int) -> None:
    _check(run.meter)
    run.meter.best_cost = cost
    if cost < run.meter.infeasible:
        _append(run.trace, float(cost))
        _append(run.trace, run.meter.seconds)
        _append(run.trace, float(run.meter.work))
    if cost <= run.meter.unbeatable:
        run.meter.work_limit = run.meter.next_check = run.meter.work


@njit(_nrt=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)
def _append(trace: list[float], value: float) -> None:
    trace.append(value)


@compiled
def _check(meter: Any) -> None:
    meter.seconds = (thread_nanoseconds() - meter.started) / 1e9
    if meter.work > meter.work_limit or meter.seconds > meter.seconds_limit:
        meter.spent = True
        raise BudgetSpent
    safe = (meter.seconds_limit - meter.seconds) * _SLOWEST_WORK_PER_SECOND
    interval = _LEAST_WORK_BETWEEN_CHECKS + int(min(safe, _MOST_WORK_BETWEEN_CHECKS))
    meter.next_check = min(meter.work + interval, meter.work_limit)
