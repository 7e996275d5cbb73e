"""Plain moves, each of which joins a city to one of its candidates.

On a symmetric instance there are four to either side of the city: 2-opt (Croes 1958), and Or-opt
(Or 1976), which carries along a segment of 1, 2 or 3 cities. On an asymmetric one, nothing may be
reversed, and the segment has 1 to 8 cities. A move that the tour rules out does nothing.
"""

from deadheat.solvers import operations
from deadheat.solvers.engine.jit import compiled, implements, inlined
from deadheat.solvers.engine.rng import below
from deadheat.solvers.engine.run import SearchRun, charge
from deadheat.solvers.tsp.state import (
    CANDIDATES,
    MOVES_PER_CANDIDATE,
    MOVES_PER_CITY,
    Map,
    State,
    Tour,
    distance,
)
from deadheat.solvers.tsp.tour import (
    BACKWARD,
    carry_out,
    city_at,
    open_path,
    rank_of,
    reverse,
    swap_delta,
    swap_spans,
    wrapped,
)

RULED_OUT = 0


@implements(operations.count_moves, State)
def count_moves(state: State) -> int:
    return len(state.solution) * MOVES_PER_CITY


@implements(operations.move_at, State)
def move_at(state: State, index: int) -> int:
    return index


@implements(operations.draw_move, State)
def draw_move(state: State, run: SearchRun, drawn: int) -> int:
    """Strides from a random start. A shuffled list would take more memory than all the rest."""
    notes, count = state.tour.notes, len(state.solution) * MOVES_PER_CITY
    notes.drawn = wrapped(notes.drawn + state.stride, count) if drawn else below(run, count)
    return int(notes.drawn)


@implements(operations.delta, State)
def delta(state: State, run: SearchRun, move: int) -> int:
    charge(run, work_per_delta(state.map))
    segment, rank = locate(state.map, state.tour, move)
    return delta_at(state.map, state.tour, segment, rank) if rank != RULED_OUT else 0


@implements(operations.apply, State)
def apply(state: State, run: SearchRun, move: int) -> None:
    segment, rank = locate(state.map, state.tour, move)
    if rank != RULED_OUT:
        state.cost[0] += _make(state.map, state.tour, run, segment, rank)


@inlined
def work_per_delta(layout: Map) -> int:
    return 4 if len(layout.points) else 3


@inlined
def ends(layout: Map, move: int) -> tuple[int, int]:
    """The city and its candidate."""
    city = move // MOVES_PER_CITY
    return city, layout.near[city, move // MOVES_PER_CANDIDATE % CANDIDATES]


@inlined
def locate(layout: Map, tour: Tour, move: int) -> tuple[int, int]:
    """Open the path at the city. Returns the segment (0 for 2-opt) and the candidate's rank."""
    (city, candidate), kind = ends(layout, move), move % MOVES_PER_CANDIDATE
    segment = kind // 2 if layout.symmetric else kind + 1
    open_path(tour, city, BACKWARD + 2 * (kind & layout.symmetric))
    rank = rank_of(tour, candidate)
    possible = (segment if segment else 2) <= rank < len(tour.order) - 1
    return segment, rank if possible else RULED_OUT


@inlined
def delta_at(layout: Map, tour: Tour, segment: int, rank: int) -> int:
    if segment:
        return swap_delta(layout, tour, segment, rank + 1)
    first, last = city_at(tour, 0), city_at(tour, len(tour.order) - 1)
    freed, joined = city_at(tour, rank - 1), city_at(tour, rank)
    added = distance(layout, first, joined) + distance(layout, freed, last)
    return added - distance(layout, first, last) - distance(layout, freed, joined)


@compiled
def _make(layout: Map, tour: Tour, run: SearchRun, segment: int, rank: int) -> int:
    change = delta_at(layout, tour, segment, rank)
    if segment:
        swap_spans(tour, segment, rank + 1)
    else:
        reverse(tour, 0, rank)
    carry_out(tour, run, layout.symmetric)
    return change
