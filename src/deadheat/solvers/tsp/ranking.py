"""The best move, from a tournament over each city's own best.

A reversal changes moves all round the tour, so an exact ranking would cost O(n) at each step.
Here a city and its candidates are ranked again when it gets a new edge or its date passes. A city
is also ranked when it is about to win, and in its turn. The winner is thus always allowed and its
delta is true, but a better move may wait a while. NO_MOVE comes only from ranking all afresh.

Dates are on cities. A move dates each city that it gives a new edge, and is tabu while both the
city and the candidate that it would join are.
"""

from deadheat.solvers import operations
from deadheat.solvers.engine.jit import Array, compiled, implements, inlined
from deadheat.solvers.engine.run import UNLIMITED, SearchRun, charge
from deadheat.solvers.operations import NO_MOVE
from deadheat.solvers.tsp.moves import RULED_OUT, delta_at, ends, locate, work_per_delta
from deadheat.solvers.tsp.state import CANDIDATES, MOVES_PER_CITY, Map, Ranking, State, Tour, signed
from deadheat.solvers.tsp.tour import next_awake, wake, wrapped

_BITS = 24
_LOW = (1 << _BITS) - 1
"""An entry is a delta or a date, with its move or city in these bits."""


@implements(operations.start_ranking, State)
def start_ranking(state: State, run: SearchRun) -> None:
    _clear(state.ranking.moves, run)
    _clear(state.ranking.expiries, run)
    state.tour.notes.turn = 0


@implements(operations.apply_ranked, State)
def apply_ranked(state: State, run: SearchRun, move: int) -> None:
    """The queue was empty, so it now holds the cities that have a new edge."""
    operations.apply(state, run, move)


@implements(operations.best_improving_move, State)
def best_improving_move(state: State, run: SearchRun) -> int:
    return _best(state.map, state.tour, state.ranking, run, signed(-UNLIMITED), signed(0))


@implements(operations.best_allowed_move, State)
def best_allowed_move(state: State, run: SearchRun, before: int, below: int) -> int:
    """A date in the past asks for a neglected move: the best of the most neglected city."""
    layout, tour, ranking = state.map, state.tour, state.ranking
    if before >= tour.notes.now:
        tour.notes.now = before
        return _best(layout, tour, ranking, run, before, below)
    while tour.notes.waiting:
        _rank(layout, tour, ranking, run, next_awake(tour), tour.notes.now, below)
    city = _most_neglected(ranking.dates, run)
    return _move_of(_entry(layout, tour, ranking.dates, run, city, before, below))


@implements(operations.clear_dates, State)
def clear_dates(state: State, run: SearchRun) -> None:
    """The dates differ, so that neglected moves do not all fall due in the same iteration."""
    operations.start_ranking(state, run)
    state.tour.notes.now = 1
    for city in range(len(state.solution)):
        state.ranking.dates[city] = -city * MOVES_PER_CITY


@implements(operations.earliest_date, State)
def earliest_date(state: State, run: SearchRun) -> int:
    return int(state.ranking.dates[_most_neglected(state.ranking.dates, run)])


@implements(operations.forbid_return, State)
def forbid_return(state: State, run: SearchRun, move: int, date: int, other_date: int) -> None:
    tour = state.tour
    for index in range(tour.notes.waiting):
        city = tour.queue[wrapped(tour.notes.head + index, len(tour.queue))]
        state.ranking.dates[city] = date
        _enter(state.ranking.expiries, city, date << _BITS | city)


@compiled
def _best(
    layout: Map, tour: Tour, ranking: Ranking, run: SearchRun, before: int, below: int
) -> int:
    notes, size = tour.notes, len(tour.order)
    while ranking.expiries[1] < UNLIMITED and ranking.expiries[1] >> _BITS < before:
        charge(run, 8)
        wake(tour, ranking.expiries[1] & _LOW)
        _enter(ranking.expiries, ranking.expiries[1] & _LOW, UNLIMITED)
    charge(run, 4 * notes.waiting)
    for index in range(notes.waiting):
        city = tour.queue[wrapped(notes.head + index, size)]
        for slot in range(CANDIDATES):
            wake(tour, layout.near[city, slot])
    notes.turn = wrapped(notes.turn + 1, size)
    wake(tour, notes.turn)

    afresh = ranking.moves[1] == UNLIMITED
    while True:
        for city in range(size if afresh else 0):
            wake(tour, city)
        while notes.waiting:
            _rank(layout, tour, ranking, run, next_awake(tour), before, below)
        winner = ranking.moves[1]
        if afresh:
            return _move_of(winner)
        afresh = winner == UNLIMITED
        if not afresh:
            _rank(layout, tour, ranking, run, (winner & _LOW) // MOVES_PER_CITY, before, below)
            if ranking.moves[1] == winner:
                return _move_of(winner)


@inlined
def _rank(
    layout: Map, tour: Tour, ranking: Ranking, run: SearchRun, city: int, before: int, below: int
) -> None:
    _enter(ranking.moves, city, _entry(layout, tour, ranking.dates, run, city, before, below))


@compiled
def _entry(
    layout: Map, tour: Tour, dates: Array, run: SearchRun, city: int, before: int, below: int
) -> int:
    """The city's best allowed move."""
    charge(run, work_per_delta(layout) * MOVES_PER_CITY)
    least = UNLIMITED
    for move in range(city * MOVES_PER_CITY, (city + 1) * MOVES_PER_CITY):
        segment, rank = locate(layout, tour, move)
        if rank != RULED_OUT:
            change = delta_at(layout, tour, segment, rank)
            if change < below or min(dates[city], dates[ends(layout, move)[1]]) < before:
                least = min(least, change << _BITS | move)
    return least


@inlined
def _move_of(entry: int) -> int:
    return entry & _LOW if entry < UNLIMITED else NO_MOVE


@inlined
def _enter(tournament: Array, city: int, entry: int) -> None:
    index = len(tournament) // 2 + city
    tournament[index] = entry
    while index > 1:
        entry = min(entry, tournament[index ^ 1])
        index //= 2
        tournament[index] = entry


@inlined
def _clear(tournament: Array, run: SearchRun) -> None:
    charge(run, 1 + len(tournament) // 16)
    for index in range(len(tournament)):
        tournament[index] = UNLIMITED


@inlined
def _most_neglected(dates: Array, run: SearchRun) -> int:
    charge(run, 1 + len(dates) // 6)
    earliest = UNLIMITED
    for city in range(len(dates)):
        earliest = min(earliest, dates[city] << _BITS | city)
    return earliest & _LOW
