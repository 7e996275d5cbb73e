"""Changes to the tour.

A change is planned on a path: the tour cut open beside a city, which gets rank 0. Each planned
reversal of a span of ranks only relabels them, so a plan that is dropped has moved nothing.

On an asymmetric instance the path runs against the tour, so that an edge from its first city is one
of that city's candidates, and the only change is `swap_spans`, which turns nothing round.
"""

import numpy as np

from deadheat.solvers.engine.jit import compiled, inlined
from deadheat.solvers.engine.run import SearchRun, charge
from deadheat.solvers.tsp.state import BLOCK, Map, Tour, distance, signed

BACKWARD, FORWARD = -1, 1
SINCE_CHECKPOINT, SINCE_BEST = 1, 2


@inlined
def open_path(tour: Tour, city: int, direction: int) -> None:
    notes = tour.notes
    notes.origin, notes.direction, notes.planned = tour.place[city], direction, 0


@inlined
def rank_of(tour: Tour, city: int) -> int:
    notes = tour.notes
    rank = wrapped((tour.place[city] - notes.origin) * notes.direction, len(tour.order))
    for index in range(notes.planned):
        rank = _mirrored(rank, notes.reversals[index, 0], notes.reversals[index, 1])
    return rank


@inlined
def city_at(tour: Tour, rank: int) -> int:
    notes = tour.notes
    for index in range(notes.planned - 1, -1, -1):
        rank = _mirrored(rank, notes.reversals[index, 0], notes.reversals[index, 1])
    city: int = tour.order[
        np.uint32(wrapped(notes.origin + rank * notes.direction, len(tour.order)))
    ]
    return city


@inlined
def reverse(tour: Tour, start: int, end: int) -> None:
    """Plan to reverse the ranks from `start` up to, but not including, `end`."""
    notes = tour.notes
    notes.reversals[notes.planned, 0], notes.reversals[notes.planned, 1] = start, end
    notes.planned += 1


@inlined
def swap_spans(tour: Tour, middle: int, end: int) -> None:
    """Plan that the ranks before `middle` change places with those from there up to `end`."""
    reverse(tour, 0, middle)
    reverse(tour, middle, end)
    reverse(tour, 0, end)


@inlined
def swap_delta(layout: Map, tour: Tour, middle: int, end: int) -> int:
    """What `swap_spans` would add to the cost, for 0 < `middle` < `end` < size."""
    first, last = city_at(tour, 0), city_at(tour, len(tour.order) - 1)
    before_middle, at_middle = city_at(tour, middle - 1), city_at(tour, middle)
    before_end, at_end = city_at(tour, end - 1), city_at(tour, end)
    return (
        distance(layout, first, before_end)
        + distance(layout, at_end, before_middle)
        + distance(layout, at_middle, last)
        - distance(layout, first, last)
        - distance(layout, at_end, before_end)
        - distance(layout, at_middle, before_middle)
    )


@compiled
def carry_out(tour: Tour, run: SearchRun, symmetric: bool) -> None:
    """Make the planned reversals, and wake the cities at their ends."""
    size, notes = len(tour.order), tour.notes
    origin, direction = notes.origin, notes.direction
    for index in range(notes.planned):
        start, end = notes.reversals[index, 0], notes.reversals[index, 1]
        count = end - start
        first = wrapped(origin + direction * (start if direction == FORWARD else end - 1), size)
        for offset in (-1, 0, count - 1, count):
            wake(tour, tour.order[wrapped(first + offset, size)])
        if symmetric and 2 * count > size:  # reversing the rest gives the same tour's mirror image
            first, count = wrapped(first + count, size), size - count
            origin, direction = (origin + direction * (start + end - 1)) % size, -direction
        charge(run, 8 + count // 6)
        _reverse_places(tour, first, count)


@inlined
def _reverse_places(tour: Tour, first: int, count: int) -> None:
    order, place, size = tour.order, tour.place, len(tour.order)
    low, high, left = first, wrapped(first + count - 1, size), count // 2
    while left:
        steps = min(left, size - low, high + 1)  # until either end wraps round
        for step in range(steps):
            i, j = np.uint32(low + step), np.uint32(high - step)
            city, other = order[i], order[j]
            order[i], order[j] = other, city
            place[other], place[city] = i, j
        for block in range(low // BLOCK, (low + steps - 1) // BLOCK + 1):
            tour.changed[block] = SINCE_CHECKPOINT | SINCE_BEST
        for block in range((high - steps + 1) // BLOCK, high // BLOCK + 1):
            tour.changed[block] = SINCE_CHECKPOINT | SINCE_BEST
        low, high, left = wrapped(low + steps, size), wrapped(high - steps, size), left - steps


@inlined
def wake(tour: Tour, city: int) -> None:
    if not tour.awake[city]:
        tour.awake[city] = True
        tour.queue[wrapped(tour.notes.head + tour.notes.waiting, len(tour.queue))] = city
        tour.notes.waiting += 1


@inlined
def next_awake(tour: Tour) -> int:
    """Take a city off the queue."""
    city = signed(tour.queue[tour.notes.head])
    tour.awake[city] = False
    tour.notes.head = wrapped(tour.notes.head + 1, len(tour.queue))
    tour.notes.waiting -= 1
    return city


@inlined
def wrapped(place: int, size: int) -> int:
    """`place % size`, for a place that is at most one lap out."""
    return place + (size if place < 0 else 0) - (size if place >= size else 0)


@inlined
def _mirrored(rank: int, start: int, end: int) -> int:
    return start + end - 1 - rank if (start <= rank) & (rank < end) else rank
