"""Simulated annealing, trying the moves in turn as Connolly (1990) does.

The schedule cannot know the budget, so it cools quickly, reheats, and cools more slowly each time.
Temperatures are relative to the mean size of a delta at the random solution that it starts from.
"""

import math
from typing import Any, NamedTuple

from deadheat.solvers import operations
from deadheat.solvers.engine import driver
from deadheat.solvers.engine.chance import uniform
from deadheat.solvers.engine.jit import compiled, implements, inlined
from deadheat.solvers.engine.run import Run, charge, record

_SAMPLED_MOVES = 500


class Settings(NamedTuple):
    temperature: float
    cooling: float
    sweeps: int
    growth: float


def workspace(state: Any) -> None:
    return None


@implements(driver.search, Settings)
def search(settings: Settings, state: Any, run: Run, _: None) -> None:
    operations.start_moves(state, run)
    hottest = settings.temperature * _typical_delta(state, run)
    sweeps = float(settings.sweeps)
    while True:
        for sweep in range(int(sweeps)):
            _sweep(state, run, hottest * settings.cooling ** ((sweep + 0.5) / sweeps))
        sweeps *= settings.growth


@compiled
def _typical_delta(state: Any, run: Run) -> float:
    """Deltas of 0 are left out: on a sparse instance they would make the search too cold."""
    total, count = 0.0, 0
    for drawn in range(operations.count_moves(state)):
        change = operations.delta(state, run, operations.draw_move(state, run, drawn))
        total += abs(change)
        count += change != 0
        if count == _SAMPLED_MOVES:
            break
    return total / count if count else 1.0


@compiled
def _sweep(state: Any, run: Run, temperature: float) -> None:
    charge(run, 1)  # a problem of size 1 has no moves to pay for
    coldness = 1 / temperature
    for index in range(operations.count_moves(state)):
        move = operations.move_at(state, index)
        if _accepts(run, operations.delta(state, run, move) * coldness):
            operations.apply(state, run, move)
            record(run, state)
        run.meter.iterations += 1


@inlined
def _accepts(run: Run, rise: float) -> bool:
    """True with probability exp(−rise). The start of exp's series settles most cases."""
    if rise <= 0:
        return True
    chance = uniform(run)
    return chance * (1 + rise * (1 + rise * (1 / 2 + rise * (1 / 6)))) < 1 and chance < math.exp(
        -rise
    )
