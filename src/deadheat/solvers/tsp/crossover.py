"""Recombination: the paths that two parents share are joined end to end.

A join is a random edge of either parent if one leads to a free end, and else goes to the nearest.
"""

from deadheat.solvers import operations
from deadheat.solvers.engine.jit import Array, implements, inlined
from deadheat.solvers.engine.rng import below
from deadheat.solvers.engine.run import SearchRun, charge
from deadheat.solvers.tsp.links import FATHER, MOTHER, has_edge, link
from deadheat.solvers.tsp.solutions import adopt, go_on, set_out
from deadheat.solvers.tsp.state import Map, State
from deadheat.solvers.tsp.tree import nearest_free


@implements(operations.recombine, State)
def recombine(state: State, run: SearchRun, mother: Array, father: Array) -> None:
    layout, tree, links, size = state.map, state.tree, state.links, len(mother)
    link(run, mother, links, MOTHER)
    link(run, father, links, FATHER)
    city = previous = set_out(state.tour, tree, run)
    charge(run, 2 * size)
    for other in range(size):  # a shared path is entered only at an end
        onward = has_edge(layout, links, FATHER, other, links[other, MOTHER + 1])
        inward = has_edge(layout, links, FATHER, links[other, MOTHER], other)
        tree.free[other] = not (inward and (onward or not layout.symmetric))
    if not tree.free[city]:
        city = previous = state.solution[0] = nearest_free(layout, tree, run, city)
    tree.free[city] = 0
    for place in range(1, size):
        charge(run, 4)
        chosen = _inherit(layout, links, tree.free, run, previous, city)
        previous, city = city, go_on(layout, state.tour, tree, run, place, chosen)
    state.cost[0] = adopt(layout, state.tour, run)


@inlined
def _inherit(
    layout: Map, links: Array, free: Array, run: SearchRun, previous: int, city: int
) -> int:
    """The next city of a shared path, which is now free; or else a parent's free neighbour."""
    for side in range(1 + layout.symmetric):
        other: int = links[city, MOTHER + 1 - side]
        if other != previous and has_edge(layout, links, FATHER, city, other):
            free[other] = 1
            return other
    first = below(run, 4)
    for turn in range(4):
        column = first ^ turn if layout.symmetric else (first ^ turn) | 1
        if free[links[city, column]]:
            return int(links[city, column])
    return city
