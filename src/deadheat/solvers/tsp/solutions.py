"""Whole tours: drawn at random, or built city by city."""

from deadheat.solvers import operations
from deadheat.solvers.engine.jit import Array, compiled, implements, inlined
from deadheat.solvers.engine.rng import below, draw
from deadheat.solvers.engine.run import SearchRun, charge
from deadheat.solvers.tsp.links import forget
from deadheat.solvers.tsp.state import CANDIDATES, Map, State, Tour, Tree, distance, signed
from deadheat.solvers.tsp.tour import SINCE_BEST, SINCE_CHECKPOINT, wrapped
from deadheat.solvers.tsp.tree import free_all, nearest_free

_DETOURS = 2


@implements(operations.randomize, State)
def randomize(state: State, run: SearchRun) -> None:
    size = len(state.solution)
    charge(run, 1 + size)
    forget(state.links)
    for city in range(size):
        state.solution[city] = city
    for place in range(size):
        draw(run, state.solution, place)
    state.cost[0] = adopt(state.map, state.tour, run)


@implements(operations.head_start, State)
def head_start(state: State, run: SearchRun) -> None:
    """Nearest neighbours from a random city, with a few detours to a random candidate."""
    layout, tree, size = state.map, state.tree, len(state.solution)
    city = set_out(state.tour, tree, run)
    for place in range(1, size):
        charge(run, 4)
        chosen = layout.near[city, below(run, CANDIDATES) if below(run, size) < _DETOURS else 0]
        for slot in range(CANDIDATES // 2):  # these are the nearest, whatever the quadrants gave
            if not tree.free[chosen]:
                chosen = layout.near[city, slot]
        city = go_on(layout, state.tour, tree, run, place, chosen)
    state.cost[0] = adopt(layout, state.tour, run)


@implements(operations.same, State)
def same(state: State, run: SearchRun, other: Array) -> bool:
    size, place = len(other), state.tour.place
    charge(run, 1 + size // 3)
    forward = backward = True
    for index in range(size):
        step = wrapped(signed(place[other[index]]) - signed(place[other[index - 1]]), size)
        forward &= step == 1 % size
        backward &= step == size - 1
    return forward or (backward and state.map.symmetric)


@inlined
def set_out(tour: Tour, tree: Tree, run: SearchRun) -> int:
    free_all(tree, run)
    city = tour.order[0] = below(run, len(tour.order))
    tree.free[city] = 0
    return city


@inlined
def go_on(layout: Map, tour: Tour, tree: Tree, run: SearchRun, place: int, city: int) -> int:
    """On to this city if it is free, or else to the nearest that is."""
    if not tree.free[city]:
        city = nearest_free(layout, tree, run, tour.order[place - 1])
    tour.order[place], tree.free[city] = city, 0
    return city


@compiled
def adopt(layout: Map, tour: Tour, run: SearchRun) -> int:
    """Take note of a new `order`. Returns its length."""
    order, length = tour.order, 0
    charge(run, 2 + len(order) * 3 // 4)
    for place in range(len(order)):
        tour.place[order[place]] = place
        length += distance(layout, order[place - 1], order[place])
    for block in range(len(tour.changed)):
        tour.changed[block] = SINCE_CHECKPOINT | SINCE_BEST
    return length
