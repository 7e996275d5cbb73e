"""The MAX-MIN ant system (Stützle and Hoos 2000).

The paper deposits 1/cost, under a ceiling that follows the best cost. Here the ceiling is 1 and the
deposit makes up for evaporation, so costs may be zero or negative, and their scale does not matter.
"""

from typing import Any, NamedTuple

import numpy as np

from deadheat.solvers import operations
from deadheat.solvers.descent import LocalSearch, descend
from deadheat.solvers.engine import driver
from deadheat.solvers.engine.jit import Array, implements
from deadheat.solvers.engine.rng import uniform
from deadheat.solvers.engine.run import UNLIMITED, SearchRun, copy
from deadheat.solvers.trails import evaporate, reset


class Settings(NamedTuple):
    """The parameters of `mmas`."""

    ants: int
    evaporation: float
    floor: float
    elitism: float
    patience: int
    local_search: LocalSearch
    scans: int
    greed: float = 0.0


class Colony(NamedTuple):
    """The trails, and the best solutions of this iteration and since the last restart."""

    trails: Array
    iteration_best: Array
    restart_best: Array


def workspace(state: Any) -> Colony:
    return Colony(np.ones(state.trail_shape), state.solution.copy(), state.solution.copy())


@implements(driver.search, Settings)
def search(settings: Settings, state: Any, run: SearchRun, colony: Colony) -> None:
    floor = min(settings.floor / len(state.solution), 1.0)
    while True:
        reset(run, colony.trails, 1.0)
        restart_cost, stagnation = UNLIMITED, 0
        while stagnation < settings.patience:
            iteration_cost = UNLIMITED
            for _ in range(settings.ants):
                operations.construct(state, run, colony.trails, settings.greed)
                descend(state, run, settings.local_search, settings.scans)
                if state.cost[0] < iteration_cost:
                    iteration_cost = state.cost[0]
                    copy(state.solution, colony.iteration_best)

            stagnation += 1
            if iteration_cost < restart_cost:
                restart_cost, stagnation = iteration_cost, 0
                copy(colony.iteration_best, colony.restart_best)

            elite = uniform(run) < settings.elitism
            leader = colony.restart_best if elite else colony.iteration_best
            evaporate(run, colony.trails, settings.evaporation, floor)
            operations.deposit(state, run, colony.trails, leader, settings.evaporation)
            run.meter.iterations += 1
