"""The exact optimum of a landscape, by eliminating one variable at a time (Dechter 1999).

The tables that hold a variable are replaced by one table over their other variables, with the
better of its two values. On a ring of adjacent variables this is the usual dynamic programme, and
on a small dense landscape it is enumeration.
"""

import heapq
from collections import defaultdict

import numpy as np

from deadheat.problems.arrays import Integers
from deadheat.problems.landscape.instance import Landscape

MAX_SIZE = 20_000
MAX_WIDTH = 22  # of a table on the way
MAX_ENTRIES = 2**28  # in all of those together

_Table = tuple[list[int], Integers]
"""The turns at which its variables are eliminated, in order, and an array with an axis for each."""


def optimum(landscape: Landscape) -> float | None:
    """None if it would take long, which is decided by counts and so the same on any machine."""
    if landscape.size > MAX_SIZE or (order := _order(landscape)) is None:
        return None
    waiting: dict[int, list[_Table]] = defaultdict(list)
    turn_of = np.argsort(order)
    for turns, entries in zip(turn_of[landscape.variables[:, ::-1]], landscape.tables, strict=True):
        cube = entries.reshape((2,) * len(turns)).transpose(turns.argsort())
        waiting[turns.min()].append((sorted(turns.tolist()), cube))
    total = 0
    for turn in range(landscape.size):
        if turn in waiting:
            others, best = _eliminate(waiting.pop(turn))
            if others:
                waiting[others[0]].append((others, best))
            else:
                total += int(best)
    return float(total)


def _eliminate(tables: list[_Table]) -> _Table:
    """All of `tables` have the same first variable."""
    joint = sorted({turn for turns, _ in tables for turn in turns})
    total = np.zeros((), dtype=np.int64)
    for turns, cube in sorted(tables, key=lambda table: len(table[0])):
        total = total + cube.reshape([2 if turn in turns else 1 for turn in joint])
    return joint[1:], total.min(axis=0)


def _order(landscape: Landscape) -> list[int] | None:
    """Always the variable with the fewest neighbours next. A variable is its own neighbour."""
    neighbours = {variable: {variable} for variable in range(landscape.size)}
    for variables in landscape.variables.tolist():
        for variable in variables:
            neighbours[variable].update(variables)
    queue = sorted((len(around), variable) for variable, around in neighbours.items())
    order, entries = [], 0
    while neighbours:
        width, variable = heapq.heappop(queue)
        if len(neighbours.get(variable, ())) != width:  # a later entry has taken its place
            continue
        entries += 2**width
        if width > MAX_WIDTH or entries > MAX_ENTRIES:
            return None
        order.append(variable)
        others = neighbours.pop(variable) - {variable}
        for other in others:
            neighbours[other] |= others
            neighbours[other].remove(variable)
            heapq.heappush(queue, (len(neighbours[other]), other))
    return order
