"""WalkSAT (Selman, Kautz and Cohen 1994), with the weights of Jiang, Kautz and Selman (1995).

Take a false clause, a hard one if there is any. Flip a bit of it that breaks nothing; failing that,
with probability `noise` any of its bits, or else one that breaks the least weight.

Only breaks are kept, not deltas, and a flip has no branch but its loops. A mended clause stays on
the list of false ones until it is drawn. Its tally is doubled, and odd while it is on the list.
"""

from typing import NamedTuple

import numpy as np

from deadheat.solvers.bits.history import note
from deadheat.solvers.bits.state import State, unsigned
from deadheat.solvers.engine import driver
from deadheat.solvers.engine.jit import Array, implements, inlined, merged
from deadheat.solvers.engine.rng import below
from deadheat.solvers.engine.run import SearchRun, charge, record
from deadheat.solvers.hints import short_loop
from deadheat.solvers.maxsat.flips import tally_of
from deadheat.solvers.walksat_look_ahead import AHEAD, fetch_ahead, follow_plan

_MOST_SLOTS = 2**21
_CLAUSES_IN_CACHE = 15_000


class Settings(NamedTuple):
    """The parameters of `walksat`."""

    noise: float


class Walk(NamedTuple):
    """WalkSAT's own arrays: what each flip would break, and the lists of false clauses."""

    breaks: Array  # by tally: bit v's is at n + v, and those of other tallies are never read
    last_slot: int | None  # shared by all higher tallies, where there are too many for a slot each
    soft: Array
    hard: Array
    candidates: Array
    plans: Array


def workspace(state: State) -> Walk:
    clauses = state.objective
    hard = np.count_nonzero(clauses.records["weight"] >= state.infeasible)
    longest, size = int(np.diff(clauses.starts).max(initial=1)), len(state.solution)
    last_slot = None if 2 * size * longest <= _MOST_SLOTS else 2 * size
    return Walk(
        breaks=np.zeros(1 + (last_slot or 2 * size * longest), state.deltas.dtype),
        last_slot=last_slot,
        soft=np.zeros(len(clauses.records) + 1, np.uint32),
        hard=np.zeros(hard, np.uint32),
        candidates=np.zeros(longest + 1, np.uint32),
        plans=np.zeros((AHEAD, 2), np.uint32),
    )


@implements(driver.search, Settings)
def search(settings: Settings, state: State, run: SearchRun, walk: Walk) -> None:
    clauses = state.objective
    records, starts, firsts = clauses.records, clauses.starts, clauses.firsts
    soft, hard, sorted_up_to, turn = _start(state, run, walk), 0, 0, 0
    while True:
        if len(walk.hard):
            soft, hard = _set_hard_apart(state, walk, sorted_up_to, soft, hard)
        charge(run, 3)
        if hard:
            clause, hard = _remove(walk.hard, below(run, hard), hard), hard - 1
        else:
            place, turn = below(run, soft), turn + 1
            if len(records) > _CLAUSES_IN_CACHE:
                place = follow_plan(run, walk.plans, turn, place, soft)
                fetch_ahead(state, run, walk.soft, walk.breaks, walk.plans, turn)
            clause, soft = _remove(walk.soft, place, soft), soft - 1
        sorted_up_to = soft
        records[clause].tally -= 1
        if records[clause].tally == 0:
            literal = _choose(state, run, walk, clause, settings.noise)
            uses = firsts[(literal | 1) + 1] - firsts[literal & ~1]
            charge(run, 3 + (uses + starts[clause + 1] - starts[clause] >> 1))
            soft = _flip(state, walk, literal, soft)
            record(run, state)
            run.meter.iterations += 1


@merged
def _start(state: State, run: SearchRun, walk: Walk) -> int:
    records, size, count = state.objective.records, len(state.solution), 0
    charge(run, 1 + size // 16)
    for turn in range(AHEAD):
        walk.plans[turn, 1] = 0
    for slot in range(size, 2 * size):
        walk.breaks[slot] = 0
    for clause in range(len(records)):
        tally = tally_of(state.objective, run, state.solution, clause)
        records[clause].tally = 2 * tally + (tally == 0)
        walk.breaks[_slot(tally, walk.last_slot)] += records[clause].weight
        walk.soft[count] = clause
        count += tally == 0
    return count


@merged
def _set_hard_apart(state: State, walk: Walk, start: int, soft: int, hard: int) -> tuple[int, int]:
    for place in range(soft - 1, start - 1, -1):
        short_loop()
        if state.objective.records[walk.soft[place]].weight >= state.infeasible:
            walk.hard[hard], walk.soft[place] = walk.soft[place], walk.soft[soft - 1]
            soft, hard = soft - 1, hard + 1
    return soft, hard


@merged
def _remove(clauses: Array, place: int, count: int) -> int:
    clause: int = clauses[unsigned(place)]
    clauses[unsigned(place)] = clauses[unsigned(count - 1)]
    return clause


@merged
def _choose(state: State, run: SearchRun, walk: Walk, clause: int, noise: float) -> int:
    """The literal to make true. One lot's low bits decide on noise, and its high bits on ties."""
    literals, size = state.objective.literals, len(state.solution)
    start, end = state.objective.starts[clause], state.objective.starts[clause + 1]
    least, lot = state.ranking.ceiling, below(run, 2**31)
    for place in range(start, end):
        short_loop()
        least = min(least, walk.breaks[unsigned(size + (literals[place] >> 1))])
    noisy, count = (least > 0) & (lot & 0xFFFF < noise * 2**16), 0
    for place in range(start, end):
        short_loop()
        walk.candidates[unsigned(count)] = literal = literals[place]
        count += noisy | (walk.breaks[unsigned(size + (literal >> 1))] == least)
    chosen: int = walk.candidates[unsigned(lot * count >> 31)]
    return chosen


@merged
def _flip(state: State, walk: Walk, gained: int, count: int) -> int:
    """Make a literal true. Returns the new length of the list of false clauses."""
    clauses, breaks = state.objective, walk.breaks
    records, firsts = clauses.records, clauses.firsts
    bit, lost = gained >> 1, unsigned(gained ^ 1)
    mark = unsigned(len(state.solution) + bit)
    state.solution[bit] ^= 1
    note(state.counters, state.history, bit)

    breaks[0] = 0
    for place in range(firsts[gained], firsts[gained + 1]):
        short_loop()
        clause = clauses.occurrences[place]
        tally = records[clause].tally
        records[clause].tally = tally + 2 * mark
        breaks[_slot(tally >> 1, walk.last_slot)] -= records[clause].weight
    mended = -breaks[0]
    for place in range(firsts[lost], firsts[lost + 1]):
        short_loop()
        clause = clauses.occurrences[place]
        tally = records[clause].tally - 2 * mark
        records[clause].tally = tally + (tally == 0)
        breaks[_slot(tally >> 1, walk.last_slot)] += records[clause].weight
        walk.soft[unsigned(count)] = clause
        count += tally == 0
    state.cost[0] += breaks[mark] - mended
    breaks[mark] = mended
    return count


@inlined
def _slot(tally: int, last_slot: int | None) -> int:
    if last_slot is None:  # numba settles this when it compiles
        return unsigned(tally)
    return unsigned(min(tally, last_slot))
