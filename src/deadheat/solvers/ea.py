"""A steady-state evolutionary algorithm; with local search, memetic (Merz and Freisleben 2000)."""

from typing import Any, NamedTuple

import numpy as np

from deadheat.solvers import operations
from deadheat.solvers.descent import LocalSearch, settle
from deadheat.solvers.engine import driver
from deadheat.solvers.engine.jit import Array, implements, inlined
from deadheat.solvers.engine.rng import below, uniform
from deadheat.solvers.engine.run import UNLIMITED, SearchRun, charge, copy

_MOST_MEMBERS = 200


class Settings(NamedTuple):
    """The parameters of `ea`."""

    population: int
    tournament: int
    crossover: float
    mutation: float
    patience: int
    local_search: LocalSearch
    scans: int


class Population(NamedTuple):
    """The members' solutions and costs."""

    members: Array
    costs: Array


def workspace(state: Any) -> Population:
    members = np.zeros((_MOST_MEMBERS, len(state.solution)), state.solution.dtype)
    return Population(members, np.zeros(_MOST_MEMBERS, np.int64))


@implements(driver.search, Settings)
def search(settings: Settings, state: Any, run: SearchRun, population: Population) -> None:
    members, costs = population.members, population.costs[: settings.population]
    filled, rejected = 0, 0
    while True:
        charge(run, 8 + len(costs) // 2 + len(state.solution) // 32)
        kicks = 0
        if filled < len(costs):
            operations.randomize(state, run)
            operations.head_start(state, run)
        else:
            mother = father = _select(run, costs, settings.tournament)
            if uniform(run) < settings.crossover:
                father = _select(run, costs, settings.tournament)
            operations.recombine(state, run, members[mother], members[father])
            kicks = int(2 * settings.mutation * uniform(run) + uniform(run))
        operations.start_moves(state, run)
        for _ in range(kicks):
            operations.kick(state, run)
        settle(state, run, settings.local_search, settings.scans)
        run.meter.iterations += 1

        place = filled if filled < len(costs) else _place_for(costs, state.cost[0])
        filled = min(filled + 1, len(costs))
        rejected = 0 if place >= 0 else rejected + 1
        if place >= 0:
            copy(state.solution, members[place])
            costs[place] = state.cost[0]
        elif rejected > settings.patience * len(costs):
            copy(run.best, members[0])
            costs[0], filled = run.meter.best_cost, 1


@inlined
def _select(run: SearchRun, costs: Array, tournament: int) -> int:
    winner, least = 0, UNLIMITED
    for _ in range(tournament):
        member = below(run, len(costs))
        if costs[member] < least:
            winner, least = member, costs[member]
    return winner


@inlined
def _place_for(costs: Array, cost: int) -> int:
    """The member that a child replaces, or -1. An equal cost is the cheap sign of a copy."""
    worst = 0
    for member in range(len(costs)):
        if costs[member] == cost:
            return -1
        if costs[member] > costs[worst]:
            worst = member
    return worst if cost < costs[worst] else -1
