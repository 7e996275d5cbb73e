"""Iterated local search (Lourenço, Martin and Stützle 2003), with Metropolis's acceptance."""

import math
from typing import Any, NamedTuple

from deadheat.solvers import operations
from deadheat.solvers.descent import LocalSearch, settle
from deadheat.solvers.engine import driver
from deadheat.solvers.engine.jit import implements
from deadheat.solvers.engine.rng import below, uniform
from deadheat.solvers.engine.run import UNLIMITED, SearchRun, charge


class Settings(NamedTuple):
    """The parameters of `ils`."""

    kicks: int
    tolerance: float
    patience: int
    local_search: LocalSearch
    scans: int


def workspace(state: Any) -> None:
    return None


@implements(driver.search, Settings)
def search(settings: Settings, state: Any, run: SearchRun, _: None) -> None:
    worsening, worsenings = 0.0, 0
    while True:
        operations.head_start(state, run)
        operations.start_moves(state, run)
        kept_cost, restart_cost, stagnation = UNLIMITED, UNLIMITED, 0
        while stagnation < settings.patience * len(state.solution):
            charge(run, 8)
            settle(state, run, settings.local_search, settings.scans)
            stagnation += 1
            if state.cost[0] < restart_cost:
                restart_cost, stagnation = state.cost[0], 0

            loss = state.cost[0] - kept_cost
            if loss > 0:
                worsening, worsenings = worsening + loss, worsenings + 1
            if loss <= 0 or uniform(run) < math.exp(
                -loss * worsenings / (settings.tolerance * worsening)
            ):
                kept_cost = state.cost[0]
                operations.checkpoint(state, run)
            else:
                operations.roll_back(state, run)

            for _kick in range(settings.kicks - below(run, settings.kicks // 2 + 1)):
                operations.kick(state, run)
            run.meter.iterations += 1
        operations.randomize(state, run)
