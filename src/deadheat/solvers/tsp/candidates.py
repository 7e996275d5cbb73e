"""Each city's candidates: the few edges that moves and ants try to add.

A city gets the nearest in each of four directions, which ties clusters together, and then the
nearest of the rest. In the plane the directions are the quadrants. An asymmetric instance has none.
"""

import math

from deadheat.solvers import operations
from deadheat.solvers.engine.jit import compiled, implements, inlined
from deadheat.solvers.engine.run import UNLIMITED, SearchRun, charge
from deadheat.solvers.tsp.state import CANDIDATES, Map, State, Tree, distance, signed
from deadheat.solvers.tsp.tree import ANYWHERE, build_tree, find_nearest, free_all, insert


@implements(operations.set_up, State)
def set_up(state: State, run: SearchRun) -> None:
    state.tour.notes.greed = math.nan
    state.tour.notes.older_links = 0
    _list_candidates(state.map, state.tree, run)


@compiled
def _list_candidates(layout: Map, tree: Tree, run: SearchRun) -> None:
    build_tree(layout.points, tree, run)
    free_all(tree, run)
    for leaf_order in range(len(tree.cities)):
        charge(run, 60)
        city, listed = signed(tree.cities[leaf_order]), 0
        near, lengths = layout.near[city], layout.lengths[city]
        for slot in range(CANDIDATES):
            near[slot], lengths[slot] = city, UNLIMITED
        for quadrant in range(0 if layout.symmetric else ANYWHERE, ANYWHERE + 1):
            wanted = CANDIDATES if quadrant == ANYWHERE else 1
            if not len(layout.points):
                _open_direction(layout, tree, run, city, quadrant)
            where = quadrant if len(layout.points) else ANYWHERE
            for slot in range(find_nearest(layout, tree, run, city, where, wanted)):
                other, new = tree.search.found[slot], listed < CANDIDATES
                for earlier in range(listed):
                    new &= near[earlier] != other
                if new:
                    insert(near, lengths, listed, other, distance(layout, city, other))
                    listed += 1


@inlined
def _open_direction(layout: Map, tree: Tree, run: SearchRun, city: int, quadrant: int) -> None:
    """A matrix's stand-in for the next quadrant: hide what lies behind the city last found."""
    if quadrant == 0 or quadrant == ANYWHERE:
        free_all(tree, run)
        return
    charge(run, 1 + len(tree.free) // 8)
    found = tree.search.found[0]
    for other in range(len(tree.free)):
        tree.free[other] &= layout.matrix[found, other] >= layout.matrix[city, other]
    tree.free[found] = 0
