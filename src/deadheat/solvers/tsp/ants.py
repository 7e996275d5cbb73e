"""The ant systems' operations on the TSP, with trails on the candidate edges alone."""

import math

from deadheat.solvers import operations
from deadheat.solvers.engine.jit import Array, implements, inlined
from deadheat.solvers.engine.rng import uniform
from deadheat.solvers.engine.run import SearchRun, charge
from deadheat.solvers.tsp.links import FATHER, has_edge, link
from deadheat.solvers.tsp.solutions import adopt, go_on, set_out
from deadheat.solvers.tsp.state import CANDIDATES, State


@implements(operations.construct, State)
def construct(state: State, run: SearchRun, trails: Array, greed: float) -> None:
    layout, tree = state.map, state.tree
    if greed != state.tour.notes.greed:
        state.tour.notes.greed = greed
        _weigh(layout.lengths, run, state.desirability, greed)
    city = set_out(state.tour, tree, run)
    for place in range(1, len(state.solution)):
        charge(run, 6)
        slot = _roulette(run, trails[city], state.desirability[city], layout.near[city], tree.free)
        city = go_on(layout, state.tour, tree, run, place, layout.near[city, slot])
    state.cost[0] = adopt(layout, state.tour, run)


@implements(operations.deposit, State)
def deposit(state: State, run: SearchRun, trails: Array, solution: Array, amount: float) -> None:
    layout, notes = state.map, state.tour.notes
    column, notes.older_links = notes.older_links, FATHER - notes.older_links
    link(run, solution, state.links, column)
    charge(run, 2 * len(solution))
    for city in range(len(solution)):
        for slot in range(CANDIDATES):
            other = layout.near[city, slot]
            trails[city, slot] += amount * has_edge(layout, state.links, column, city, other)


@inlined
def _weigh(lengths: Array, run: SearchRun, desirability: Array, greed: float) -> None:
    """A city's lengths are shifted to be at least 1, since they may be 0 or less."""
    for city in range(len(lengths)):
        charge(run, 4 * CANDIDATES)
        shift = max(1 - lengths[city, 0], 0)
        for slot in range(CANDIDATES):
            desirability[city, slot] = math.pow(lengths[city, slot] + shift, -greed)


@inlined
def _roulette(run: SearchRun, trails: Array, desirability: Array, near: Array, free: Array) -> int:
    """The slot of a free candidate, if there is one."""
    total = 0.0
    for slot in range(CANDIDATES):
        total += trails[slot] * desirability[slot] * free[near[slot]]
    mark, total, passed = uniform(run) * total, 0.0, 0
    for slot in range(CANDIDATES - 1):
        total += trails[slot] * desirability[slot] * free[near[slot]]
        passed += total <= mark
    return passed
