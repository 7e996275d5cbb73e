"""The best of all flips, from trees of minima: a move costs O(log n) for each changed delta.

A bit's delta is in one tree while the bit is free, and in another while it is tabu. Changed leaves
are listed and taken in together, a level at a time, which keeps the processor from waiting on each.
"""

from deadheat.solvers import operations
from deadheat.solvers.bits.flips import flip
from deadheat.solvers.bits.state import DATES, FREE, TABU, Ranking, State, unsigned
from deadheat.solvers.engine.jit import Array, compiled, implements, inlined
from deadheat.solvers.engine.rng import below
from deadheat.solvers.engine.run import SearchRun, charge
from deadheat.solvers.operations import NO_MOVE
from deadheat.solvers.vectors import LANES, load, smallest, where


@implements(operations.start_ranking, State)
def start_ranking(state: State, run: SearchRun) -> None:
    _free_all(run, state.ranking, state.deltas)
    state.counters.pending = 0


@implements(operations.apply_ranked, State)
def apply_ranked(state: State, run: SearchRun, move: int) -> None:
    ranking, changed = state.ranking, state.changed
    count = flip(state, run, move)
    changed[unsigned(count)] = move
    for place in range(count + 1):
        bit = changed[place]
        changed[place] = leaf = ranking.leaves[bit]
        ranking.nodes[leaf] = state.deltas[bit]
    state.counters.pending = count + 1


@implements(operations.best_improving_move, State)
def best_improving_move(state: State, run: SearchRun) -> int:
    _take_in(state, run)
    least = _least(state.ranking.nodes, FREE)
    return _find(run, state.ranking, FREE, least) if least < 0 else NO_MOVE


@implements(operations.best_allowed_move, State)
def best_allowed_move(state: State, run: SearchRun, before: int, below: int) -> int:
    """Among neglected bits it takes the oldest, as Smyth, Hoos and Stützle (2003) do."""
    _release(state, run, before)
    _take_in(state, run)
    nodes = state.ranking.nodes
    free, tabu = _least(nodes, FREE), _least(nodes, TABU)
    root, least = (TABU, tabu) if tabu < min(free, below) else (FREE, free)
    if before < state.counters.today and least >= below:
        root, least = DATES, _least(nodes, DATES)
    if least >= (before if root == DATES else state.ranking.ceiling):
        return NO_MOVE
    return _find(run, state.ranking, root, least)


@implements(operations.clear_dates, State)
def clear_dates(state: State, run: SearchRun) -> None:
    """The dates differ, so that neglected bits do not all fall due in the same iteration."""
    ranking, size = state.ranking, len(state.solution)
    operations.start_ranking(state, run)
    charge(run, 1 + size // 2)
    for bit in range(size):
        ranking.nodes[TABU * ranking.width + bit] = ranking.ceiling
        ranking.nodes[DATES * ranking.width + bit] = -bit
    for root in range(TABU, DATES + 1):
        _build(ranking, root)
    for link in range(len(ranking.links)):
        ranking.links[link].next = ranking.links[link].previous = link
    state.counters.today = 1


@implements(operations.earliest_date, State)
def earliest_date(state: State, run: SearchRun) -> int:
    _take_in(state, run)
    return _least(state.ranking.nodes, DATES)


@implements(operations.forbid_return, State)
def forbid_return(state: State, run: SearchRun, move: int, date: int, other_date: int) -> None:
    bit, links = unsigned(move), state.ranking.links
    _transfer(state, bit, TABU)
    _set_leaf(state, unsigned(DATES * state.ranking.width + bit), date)
    day = _day(state.ranking, date)
    links[bit].next, links[bit].previous = links[day].next, day
    links[links[day].next].previous = bit
    links[day].next = bit


@inlined
def _release(state: State, run: SearchRun, before: int) -> None:
    """The calendar wraps around, so a day may also hold bits that are due in a later round."""
    ranking = state.ranking
    while state.counters.today < before:
        charge(run, 2)
        day = _day(ranking, state.counters.today)
        state.counters.today += 1
        following = ranking.links[day].next
        while following != day:
            bit, following = following, ranking.links[following].next
            if ranking.nodes[unsigned(DATES * ranking.width + bit)] < before:
                _transfer(state, bit, FREE)


@inlined
def _day(ranking: Ranking, date: int) -> int:
    size = len(ranking.leaves)
    return unsigned(size + (date & len(ranking.links) - size - 1))


@inlined
def _transfer(state: State, bit: int, root: int) -> None:
    """Move a bit's delta to a tree, and take the bit off the calendar."""
    ranking, links = state.ranking, state.ranking.links
    _set_leaf(state, ranking.leaves[bit], ranking.ceiling)
    ranking.leaves[bit] = root * ranking.width + bit
    _set_leaf(state, ranking.leaves[bit], state.deltas[bit])
    following, previous = links[bit].next, links[bit].previous
    links[previous].next, links[following].previous = following, previous
    links[bit].next = links[bit].previous = bit


@inlined
def _set_leaf(state: State, leaf: int, value: int) -> None:
    state.ranking.nodes[leaf] = value
    state.changed[unsigned(state.counters.pending)] = leaf
    state.counters.pending += 1


@inlined
def _take_in(state: State, run: SearchRun) -> None:
    """Roots are not stored."""
    nodes, count, width = state.ranking.nodes, state.counters.pending, state.ranking.width
    state.counters.pending = 0
    while width > LANES:
        charge(run, 2 + count // 3)
        width //= LANES
        for place in range(count):
            state.changed[place] = parent = unsigned(state.changed[place] // LANES)
            nodes[parent] = _least(nodes, parent)


@inlined
def _least(nodes: Array, parent: int) -> int:
    return int(smallest(load(nodes, (parent * LANES,))))


@inlined
def _find(run: SearchRun, ranking: Ranking, root: int, least: int) -> int:
    """Go down to a leaf that holds `least`, drawing at random wherever several children do."""
    node = root
    while node < ranking.width:
        charge(run, 3)
        tie_orders = load(ranking.tie_orders, (below(run, len(ranking.tie_orders)), 0))
        holders = load(ranking.nodes, (node * LANES,)) == least
        node = node * LANES + (smallest(where(holders, tie_orders, LANES * LANES)) & LANES - 1)
    return node - root * ranking.width


@compiled
def _free_all(run: SearchRun, ranking: Ranking, deltas: Array) -> None:
    charge(run, 4 + len(deltas) // 4)
    for bit in range(len(deltas)):
        ranking.leaves[bit] = leaf = unsigned(FREE * ranking.width + bit)
        ranking.nodes[leaf] = deltas[bit]
    _build(ranking, FREE)


@compiled
def _build(ranking: Ranking, root: int) -> None:
    """Fill a tree from its leaves, padding each level to whole vectors."""
    first, count = root * ranking.width, len(ranking.leaves)
    while first > root:
        for padding in range(count, count + -count % LANES):
            ranking.nodes[first + padding] = ranking.ceiling
        first, count = first // LANES, (count + LANES - 1) // LANES
        for parent in range(first, first + count):
            ranking.nodes[parent] = _least(ranking.nodes, parent)
