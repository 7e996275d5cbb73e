"""Whole tours. All but the random one are built city by city, and where a rule offers no free city
they go to the nearest.

Only cities whose edges are new start awake: new to both parents of a child, or to the last two
tours that laid a trail. Those have been through the local search already.
"""

import math

import numpy as np

from deadheat.solvers import operations
from deadheat.solvers.engine.chance import below, draw, uniform
from deadheat.solvers.engine.jit import Array, compiled, implements, inlined
from deadheat.solvers.engine.run import Run, charge
from deadheat.solvers.tsp.state import CANDIDATES, Map, State, Tour, Tree, distance
from deadheat.solvers.tsp.tour import SINCE_BEST, SINCE_CHECKPOINT, wake, wrapped
from deadheat.solvers.tsp.tree import ANYWHERE, find_nearest, free_all

_MOTHER, _FATHER = 0, 2  # the columns of `links` with their predecessors; successors come next
_NOBODY = -1
_DETOURS = 2


@implements(operations.randomize, State)
def randomize(state: State, run: Run) -> None:
    size = len(state.solution)
    charge(run, 1 + size)
    for city in range(size):
        state.solution[city] = city
        for column in range(4):
            state.links[city, column] = size
    for place in range(size):
        draw(run, state.solution, place)
    state.cost[0] = _adopt(state.map, state.tour, run)


@implements(operations.head_start, State)
def head_start(state: State, run: Run) -> None:
    """Nearest neighbours from a random city, with a few detours to a random candidate."""
    layout, tree, size = state.map, state.tree, len(state.solution)
    city = _set_out(state.tour, tree, run)
    for place in range(1, size):
        charge(run, 4)
        chosen = _NOBODY
        if below(run, size) < _DETOURS:
            chosen = layout.near[city, below(run, CANDIDATES)]
        for slot in range(CANDIDATES // 2):  # these are the nearest, whatever the quadrants gave
            if chosen == _NOBODY or not tree.free[chosen]:
                chosen = layout.near[city, slot]
        city = _go(layout, state.tour, tree, run, place, chosen)
    state.cost[0] = _adopt(layout, state.tour, run)


@implements(operations.construct, State)
def construct(state: State, run: Run, trails: Array, greed: float) -> None:
    layout, tree = state.map, state.tree
    if greed != state.tour.notes.greed:
        state.tour.notes.greed = greed
        _weigh(layout.lengths, run, state.appeal, greed)
    city = _set_out(state.tour, tree, run)
    for place in range(1, len(state.solution)):
        charge(run, 6)
        slot = _roulette(run, trails[city], state.appeal[city], layout.near[city], tree.free)
        city = _go(layout, state.tour, tree, run, place, layout.near[city, slot])
    state.cost[0] = _adopt(layout, state.tour, run)


@implements(operations.deposit, State)
def deposit(state: State, run: Run, trails: Array, solution: Array, amount: float) -> None:
    layout, notes = state.map, state.tour.notes
    column, notes.older_links = notes.older_links, _FATHER - notes.older_links
    _link(run, solution, state.links, column)
    charge(run, 2 * len(solution))
    for city in range(len(solution)):
        for slot in range(CANDIDATES):
            other = layout.near[city, slot]
            trails[city, slot] += amount * _has_edge(layout, state.links, column, city, other)


@implements(operations.recombine, State)
def recombine(state: State, run: Run, mother: Array, father: Array) -> None:
    """The paths that the parents share are joined end to end, by either's edges where they can be."""
    layout, tree, links, size = state.map, state.tree, state.links, len(mother)
    _link(run, mother, links, _MOTHER)
    _link(run, father, links, _FATHER)
    city = previous = _set_out(state.tour, tree, run)
    charge(run, 2 * size)
    for other in range(size):  # a shared path is entered only at an end
        onward = _has_edge(layout, links, _FATHER, other, links[other, _MOTHER + 1])
        inward = _has_edge(layout, links, _FATHER, links[other, _MOTHER], other)
        tree.free[other] = not (inward and (onward or not layout.symmetric))
    if not tree.free[city] and find_nearest(layout, tree, run, city, ANYWHERE, 1):
        city = previous = state.solution[0] = tree.search.found[0]
    tree.free[city] = 0
    for place in range(1, size):
        charge(run, 4)
        chosen = _inherit(layout, links, tree.free, run, previous, city)
        previous, city = city, _go(layout, state.tour, tree, run, place, chosen)
    state.cost[0] = _adopt(layout, state.tour, run)


@inlined
def _inherit(layout: Map, links: Array, free: Array, run: Run, previous: int, city: int) -> int:
    sides = 1 + layout.symmetric
    for side in range(sides):
        other: int = links[city, _MOTHER + 1 - side]
        if other != previous and _has_edge(layout, links, _FATHER, city, other):
            free[other] = 1
            return other
    first = below(run, 4)
    for turn in range(4):
        column = first ^ turn | 2 - sides
        if free[links[city, column]]:
            return int(links[city, column])
    return city


@implements(operations.start_moves, State)
def start_moves(state: State, run: Run) -> None:
    _wake_new(state.map, state.tour, run, state.links)


@compiled
def _wake_new(layout: Map, tour: Tour, run: Run, links: Array) -> None:
    order, size = tour.order, len(tour.order)
    charge(run, 2 + size)
    tour.notes.head = tour.notes.waiting = 0
    for city in range(size):
        tour.awake[city] = False
    for place in range(size):
        before, city, after = order[place - 1], order[place], order[wrapped(place + 1, size)]
        known = False
        for parent in (_MOTHER, _FATHER):
            inward, onward = links[city, parent], links[city, parent + 1]
            known |= (inward == before) & (onward == after)
            known |= (inward == after) & (onward == before) & layout.symmetric
        if not known:
            wake(tour, city)


@inlined
def _set_out(tour: Tour, tree: Tree, run: Run) -> int:
    free_all(tree, run)
    city = tour.order[0] = below(run, len(tour.order))
    tree.free[city] = 0
    return city


@inlined
def _go(layout: Map, tour: Tour, tree: Tree, run: Run, place: int, city: int) -> int:
    """On to this city if it is free, or else to the nearest that is."""
    if not tree.free[city]:
        find_nearest(layout, tree, run, np.int64(tour.order[place - 1]), ANYWHERE, 1)
        city = tree.search.found[0]
    tour.order[place], tree.free[city] = city, 0
    return city


@compiled
def _adopt(layout: Map, tour: Tour, run: Run) -> int:
    """Take note of a new `order`. Returns its length."""
    order, length = tour.order, 0
    charge(run, 2 + len(order) * 3 // 4)
    for place in range(len(order)):
        tour.place[order[place]] = place
        length += distance(layout, order[place - 1], order[place])
    for block in range(len(tour.changed)):
        tour.changed[block] = SINCE_CHECKPOINT | SINCE_BEST
    return length


@compiled
def _link(run: Run, order: Array, links: Array, parent: int) -> None:
    charge(run, 1 + len(order) // 3)
    for place in range(len(order)):
        before, city = order[place - 1], order[place]
        links[city, parent], links[before, parent + 1] = before, city


@inlined
def _has_edge(layout: Map, links: Array, parent: int, start: int, end: int) -> bool:
    forward: bool = links[start, parent + 1] == end
    return forward | layout.symmetric & (links[start, parent] == end)


@inlined
def _weigh(lengths: Array, run: Run, appeal: Array, greed: float) -> None:
    """A city's lengths are shifted to be at least 1, since they may be 0 or less."""
    for city in range(len(lengths)):
        charge(run, 4 * CANDIDATES)
        shift = max(1 - lengths[city, 0], 0)
        for slot in range(CANDIDATES):
            appeal[city, slot] = math.pow(lengths[city, slot] + shift, -greed)


@inlined
def _roulette(run: Run, trails: Array, appeal: Array, near: Array, free: Array) -> int:
    """The slot of a free candidate, if there is one."""
    total = 0.0
    for slot in range(CANDIDATES):
        total += trails[slot] * appeal[slot] * free[near[slot]]
    mark, total, passed = uniform(run) * total, 0.0, 0
    for slot in range(CANDIDATES - 1):
        total += trails[slot] * appeal[slot] * free[near[slot]]
        passed += total <= mark
    return passed
