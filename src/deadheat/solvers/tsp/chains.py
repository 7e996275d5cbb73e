"""The local search: Lin and Kernighan's (1973) chains, with a 3-opt move as each link.

A chain cuts one edge of a city that is awake. Its `gain` is the length removed less that added.
A link joins the path's first city to a candidate, cuts an edge there, and does so once more from
the city thus freed. The first link that closes to a shorter tour ends the chain. If there is none,
the chain goes on from the link with the most gain.
"""

from deadheat.solvers import operations
from deadheat.solvers.engine.jit import compiled, implements, inlined, merged
from deadheat.solvers.engine.run import SearchRun, charge
from deadheat.solvers.tsp.state import CANDIDATES, LONGEST_CHAIN, Map, State, Tour, distance
from deadheat.solvers.tsp.tour import (
    BACKWARD,
    FORWARD,
    carry_out,
    city_at,
    next_awake,
    open_path,
    rank_of,
    reverse,
    swap_spans,
)

Link = tuple[int, int, int, int]
"""The ranks of the two edges that it cuts, each as the city joined to and then the city freed."""

_NONE = -1


@implements(operations.improve, State)
def improve(state: State, run: SearchRun) -> bool:
    saving = _improve(state.map, state.tour, run)
    state.cost[0] -= saving
    return saving > 0


@compiled
def _improve(layout: Map, tour: Tour, run: SearchRun) -> int:
    while tour.notes.waiting:
        city = next_awake(tour)
        for direction in range(BACKWARD, FORWARD + layout.symmetric, 2):
            open_path(tour, city, direction)
            saving = _plan_chain(layout, tour, run)
            if saving:
                carry_out(tour, run, layout.symmetric)
                return saving
    return 0


@inlined
def _plan_chain(layout: Map, tour: Tour, run: SearchRun) -> int:
    """What the chain saves, or 0."""
    last = city_at(tour, len(tour.order) - 1)
    gain = distance(layout, city_at(tour, 0), last)
    for depth in range(LONGEST_CHAIN):
        gain, link = _best_link(layout, tour, run, last, gain, depth)
        if link[0] == _NONE:
            break
        _plan_link(tour, link)
        saving = gain - distance(layout, city_at(tour, 0), last)
        if saving > 0:
            return saving
    return 0


@merged
def _best_link(
    layout: Map, tour: Tour, run: SearchRun, last: int, gain: int, depth: int
) -> tuple[int, Link]:
    """The cities have their usual names: t2 is joined to t3, which frees t4, and so on."""
    t2, added = city_at(tour, 0), tour.notes.added
    most, best, tried = 0, (_NONE, _NONE, _NONE, _NONE), 0
    for slot in range(CANDIDATES):
        t3, joined = layout.near[t2, slot], gain - layout.lengths[t2, slot]
        if joined <= 0:
            break
        r3 = rank_of(tour, t3)
        for r4 in range(r3 - 1 if layout.symmetric and r3 > 1 else r3 + 1, r3 + 2, 2):
            t4 = city_at(tour, r4)
            freed = joined + distance(layout, t4, t3)
            tried += 1
            if r4 < r3 and freed > distance(layout, t4, last):
                charge(run, _work(tried, depth))
                return freed, (r3, r4, _NONE, _NONE)
            if _was_added(tour, depth, _edge(t3, t4)):
                continue
            for other_slot in range(CANDIDATES):
                t5, rejoined = layout.near[t4, other_slot], freed - layout.lengths[t4, other_slot]
                if rejoined <= 0:
                    break
                r5 = rank_of(tour, t5)
                tried += 1
                low, high = _cuts_beside(r3, r4, r5, layout.symmetric)
                for r6 in range(low, high + 1, 2):
                    t6 = city_at(tour, r6)
                    total = rejoined + distance(layout, t6, t5)
                    if total > distance(layout, t6, last):
                        charge(run, _work(tried, depth))
                        return total, (r3, r4, r5, r6)
                    if total > most and not _was_added(tour, depth, _edge(t5, t6)):
                        most, best = total, (r3, r4, r5, r6)
                        added[2 * depth], added[2 * depth + 1] = _edge(t2, t3), _edge(t4, t5)
    charge(run, _work(tried, depth))
    return most, best


@inlined
def _cuts_beside(r3: int, r4: int, r5: int, symmetric: bool) -> tuple[int, int]:
    """The lowest and the highest rank beside r5 at which a second cut leaves one path."""
    if r4 < r3:
        r6 = r5 + 1 if r5 < r3 else r5 - 1
        return (r6, r6) if r6 != r4 else (1, 0)
    if r5 >= r3:  # the first join has closed the ranks up to r3 into a ring, which must be cut
        return 1, 0
    return r5 - 1 if symmetric and r5 > 0 else r5 + 1, r5 + 1


@inlined
def _plan_link(tour: Tour, link: Link) -> None:
    r3, r4, r5, r6 = link
    if r4 < r3:
        reverse(tour, 0, r3)
        if r5 != _NONE:
            reverse(tour, 0, r4 - r5 if r5 < r3 else r5)
    elif r5 < r6:
        swap_spans(tour, r6, r4)
    else:
        reverse(tour, 0, r5)
        reverse(tour, r5, r4)


@inlined
def _was_added(tour: Tour, depth: int, edge: int) -> bool:
    found = False
    for index in range(2 * depth):
        found |= tour.notes.added[index] == edge
    return found


@inlined
def _edge(city: int, other: int) -> int:
    return min(city, other) << 20 | max(city, other)


@inlined
def _work(tried: int, depth: int) -> int:
    return (2 + tried) * (4 + depth)
