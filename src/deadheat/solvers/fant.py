"""The fast ant system (Taillard 1998, 2000): one ant, and no evaporation."""

from typing import Any, NamedTuple

import numpy as np

from deadheat.solvers import operations
from deadheat.solvers.descent import LocalSearch, descend
from deadheat.solvers.engine import driver
from deadheat.solvers.engine.jit import Array, implements
from deadheat.solvers.engine.run import SearchRun
from deadheat.solvers.trails import reset


class Settings(NamedTuple):
    """The parameters of `fant`."""

    reinforcement: float
    local_search: LocalSearch
    scans: int
    greed: float = 0.0


def workspace(state: Any) -> Array:
    return np.ones(state.trail_shape)


@implements(driver.search, Settings)
def search(settings: Settings, state: Any, run: SearchRun, trails: Array) -> None:
    exploration = 1.0
    reset(run, trails, exploration)
    while True:
        best_cost = run.meter.best_cost
        operations.construct(state, run, trails, settings.greed)
        descend(state, run, settings.local_search, settings.scans)
        if state.cost[0] < best_cost:
            exploration = 1.0
            reset(run, trails, exploration)
        elif operations.same(state, run, run.best):
            exploration += 1.0
            reset(run, trails, exploration)
        else:
            operations.deposit(state, run, trails, state.solution, exploration)
            operations.deposit(state, run, trails, run.best, settings.reinforcement)
        run.meter.iterations += 1
