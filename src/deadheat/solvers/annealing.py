"""Simulated annealing, trying the moves in turn as Connolly (1990) does.

The schedule cannot know the budget, so it cools quickly, reheats, and cools more slowly each time.
Temperatures are relative to the mean size of a delta at the solution that it starts from.
Where broken constraints are penalised, a cooling starts on the scale of whole deltas, at which it
can cross between feasible regions, and ends on the scale of the deltas without their penalties.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from deadheat.solvers import operations
from deadheat.solvers.engine import driver
from deadheat.solvers.engine.jit import Array, implements, merged
from deadheat.solvers.engine.rng import uniform
from deadheat.solvers.engine.run import SearchRun, charge, record

_SAMPLED_MOVES = 500
_NOISE_LENGTH = 2**16


class Settings(NamedTuple):
    """The parameters of `annealing`."""

    temperature: float
    cooling: float
    sweeps: int
    growth: float


def workspace(state: Any) -> Array:
    return _noise()


@cache
def _noise() -> Array:
    """The exponential distribution in a fixed, shuffled table: a draw costs more than a delta."""
    levels = np.random.default_rng(0).permutation(_NOISE_LENGTH)
    return -np.log((levels + 0.5) / _NOISE_LENGTH).astype(np.float32)


@implements(driver.search, Settings)
def search(settings: Settings, state: Any, run: SearchRun, noise: Array) -> None:
    operations.head_start(state, run)
    operations.start_moves(state, run)
    whole, unpenalised = _typical_deltas(state, run)
    hottest, cooling = settings.temperature * whole, settings.cooling * (unpenalised / whole)
    sweeps = float(settings.sweeps)
    while True:
        for sweep in range(int(sweeps)):
            _sweep(state, run, noise, hottest * cooling ** ((sweep + 0.5) / sweeps))
        sweeps *= settings.growth


@merged
def _typical_deltas(state: Any, run: SearchRun) -> tuple[float, float]:
    """Deltas of 0 are left out: on a sparse instance they would make the search too cold."""
    total, count, soft_total, soft_count, penalty = 0.0, 0, 0.0, 0, run.meter.infeasible
    for drawn in range(operations.count_moves(state)):
        change = abs(operations.delta(state, run, operations.draw_move(state, run, drawn)))
        soft = min(change % penalty, -change % penalty)
        total, count = total + change, count + (change != 0)
        soft_total, soft_count = soft_total + soft, soft_count + (soft != 0)
        if count == _SAMPLED_MOVES:
            break
    return total / count if count else 1.0, soft_total / soft_count if soft_count else 1.0


@merged
def _sweep(state: Any, run: SearchRun, noise: Array, temperature: float) -> None:
    """A move passes with probability exp(−delta / temperature), as in Metropolis's rule."""
    charge(run, 4)  # a problem of size 1 has no moves to pay for
    start = int(uniform(run) * _NOISE_LENGTH)
    for index in range(operations.count_moves(state)):
        move = operations.move_at(state, index)
        tolerance = temperature * noise[(start + index) & (_NOISE_LENGTH - 1)]
        if operations.delta(state, run, move) <= tolerance:
            operations.apply(state, run, move)
            record(run, state)
    run.meter.iterations += operations.count_moves(state)
