"""The nearest free cities, from a k-d tree (Bentley 1990)."""

import math

from deadheat.solvers.engine.jit import Array, compiled, inlined, merged
from deadheat.solvers.engine.rng import below
from deadheat.solvers.engine.run import SearchRun, charge
from deadheat.solvers.tsp.state import Map, Tree, signed

ANYWHERE = 4
"""In place of a quadrant, of which there are 0 to 3."""


@merged
def build_tree(points: Array, tree: Tree, run: SearchRun) -> None:
    cities, nodes = tree.cities, tree.nodes
    for city in range(len(cities)):
        cities[city] = city
    nodes[1].start, nodes[1].end = 0, len(cities)
    for index in range(1, len(nodes) if len(points) else 0):
        node = nodes[index]
        charge(run, 4 + (node.end - node.start) // 2)
        for axis in range(2):
            low, high = math.inf, -math.inf
            for city in cities[node.start : node.end]:
                low, high = min(low, points[city, axis]), max(high, points[city, axis])
            node.low[axis], node.high[axis] = low, high
        if 2 * index < len(nodes):
            node.axis = node.high[1] - node.low[1] > node.high[0] - node.low[0]
            _halve(run, points[:, node.axis], cities[node.start : node.end])
            left, right = nodes[2 * index], nodes[2 * index + 1]
            left.start, right.end = node.start, node.end
            left.end = right.start = (node.start + node.end) // 2


@compiled
def _halve(run: SearchRun, keys: Array, cities: Array) -> None:
    """Hoare's selection: the half with the lower keys comes first."""
    low, high, middle = 0, len(cities) - 1, len(cities) // 2
    while low < high:
        charge(run, 4 + high - low)
        pivot, i, j = keys[cities[low + below(run, high - low)]], low, high
        while i <= j:
            while keys[cities[i]] < pivot:
                i += 1
            while keys[cities[j]] > pivot:
                j -= 1
            if i <= j:
                cities[i], cities[j] = cities[j], cities[i]
                i, j = i + 1, j - 1
        low, high = i if j < middle else low, j if middle < i else high


@compiled
def free_all(tree: Tree, run: SearchRun) -> None:
    charge(run, 2 + len(tree.free) // 16)
    for city in range(len(tree.free)):
        tree.free[city] = 1
    for index in range(len(tree.nodes)):
        tree.nodes[index].empty = 0


@inlined
def nearest_free(layout: Map, tree: Tree, run: SearchRun, city: int) -> int:
    """The city itself if no other is free."""
    count = find_nearest(layout, tree, run, signed(city), signed(ANYWHERE), signed(1))
    return signed(tree.search.found[0] if count else city)


@compiled
def find_nearest(
    layout: Map, tree: Tree, run: SearchRun, city: int, quadrant: int, wanted: int
) -> int:
    """Leave the nearest free cities in `tree.search.found`, nearest first. Returns how many."""
    nodes, points, pending = tree.nodes, layout.points, tree.search.pending
    planar = len(points) > 0
    x, y = (points[city, 0], points[city, 1]) if planar else (0.0, 0.0)
    count, limit, depth = 0, math.inf, 1
    pending[0] = 1
    while depth:
        charge(run, 2)
        depth -= 1
        index = pending[depth]
        node = nodes[index]
        left, right = node.low[0] - x, node.high[0] - x
        bottom, top = node.low[1] - y, node.high[1] - y
        across, up = max(left, -right, 0.0), max(bottom, -top, 0.0)
        if node.empty or across * across + up * up >= limit:
            continue
        if not _meets(quadrant, left, right, bottom, top):
            continue
        if 2 * index < len(nodes):
            nearer = 2 * index + (points[city, node.axis] >= nodes[2 * index + 1].low[node.axis])
            node.empty = nodes[nearer].empty & nodes[nearer ^ 1].empty
            pending[depth], pending[depth + 1] = nearer ^ 1, nearer
            depth += 2
            continue
        charge(run, 4 + (node.end - node.start) // 3)
        node.empty = 1
        for other in tree.cities[node.start : node.end]:
            if not tree.free[other]:
                continue
            node.empty = 0
            if planar:
                across, up = points[other, 0] - x, points[other, 1] - y
            gap = across * across + up * up if planar else float(layout.matrix[city, other])
            if gap < limit and other != city and _meets(quadrant, across, across, up, up):
                count = min(count + 1, wanted)
                insert(tree.search.found, tree.search.gaps, count - 1, other, gap)
                limit = tree.search.gaps[count - 1] if count == wanted else limit
    return count


@inlined
def insert(cities: Array, keys: Array, slot: int, city: int, key: float) -> None:
    """Into a list sorted by key, in which `slot` is the first to spare."""
    while slot and keys[slot - 1] > key:
        cities[slot], keys[slot] = cities[slot - 1], keys[slot - 1]
        slot -= 1
    cities[slot], keys[slot] = city, key


@inlined
def _meets(quadrant: int, left: float, right: float, bottom: float, top: float) -> bool:
    """Whether a box reaches into a quadrant. Each has one of its borders, but not the origin."""
    first, second = (right > 0) & (top >= 0), (left <= 0) & (top > 0)
    third, fourth = (left < 0) & (bottom <= 0), (right >= 0) & (bottom < 0)
    return (first | second << 1 | third << 2 | fourth << 3 | 1 << ANYWHERE) >> quadrant & 1 > 0
