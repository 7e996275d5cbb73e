"""Two tours that a new one comes from: a child's parents, or the last two that laid a trail.

They have been through the local search, so only cities whose edges are new to both start awake.
"""

from deadheat.solvers import operations
from deadheat.solvers.engine.jit import Array, compiled, implements, inlined
from deadheat.solvers.engine.run import SearchRun, charge
from deadheat.solvers.tsp.state import Map, State, Tour
from deadheat.solvers.tsp.tour import wake, wrapped

MOTHER, FATHER = 0, 2
"""The columns of `links` with their predecessors. Successors are in the next."""


@implements(operations.start_moves, State)
def start_moves(state: State, run: SearchRun) -> None:
    _wake_new(state.map, state.tour, run, state.links)


@compiled
def _wake_new(layout: Map, tour: Tour, run: SearchRun, links: Array) -> None:
    order, size = tour.order, len(tour.order)
    charge(run, 2 + size)
    tour.notes.head = tour.notes.waiting = 0
    for city in range(size):
        tour.awake[city] = False
    for place in range(size):
        before, city, after = order[place - 1], order[place], order[wrapped(place + 1, size)]
        known = False
        for parent in (MOTHER, FATHER):
            inward, onward = links[city, parent], links[city, parent + 1]
            known |= (inward == before) & (onward == after)
            known |= (inward == after) & (onward == before) & layout.symmetric
        if not known:
            wake(tour, city)


@compiled
def link(run: SearchRun, order: Array, links: Array, parent: int) -> None:
    charge(run, 1 + len(order) // 3)
    for place in range(len(order)):
        before, city = order[place - 1], order[place]
        links[city, parent], links[before, parent + 1] = before, city


@inlined
def forget(links: Array) -> None:
    for city in range(len(links)):
        for column in range(4):
            links[city, column] = len(links)


@inlined
def has_edge(layout: Map, links: Array, parent: int, start: int, end: int) -> bool:
    forward: bool = links[start, parent + 1] == end
    backward: bool = links[start, parent] == end
    return forward | (backward & layout.symmetric)
