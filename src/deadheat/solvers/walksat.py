"""WalkSAT (Selman, Kautz and Cohen 1994), with the weights of Jiang, Kautz and Selman (1995).

Take a false clause, a hard one if there is any. Flip a bit of it that breaks nothing; failing that,
with probability `noise` any of its bits, or else one that breaks the least weight.

Only breaks are kept, not deltas, and a flip has no branch but its loops. A mended clause stays on
the list of false ones until it is drawn. Its tally is doubled, and odd while it is on the list.
"""

from typing import NamedTuple

import numpy as np

from deadheat.solvers.bits.journal import note
from deadheat.solvers.bits.state import State, unsigned
from deadheat.solvers.engine import driver
from deadheat.solvers.engine.chance import below, uniform
from deadheat.solvers.engine.jit import Array, implements, merged
from deadheat.solvers.engine.run import Run, charge, record
from deadheat.solvers.maxsat.flips import tally_of
from deadheat.solvers.maxsat.look_ahead import AHEAD, fetch_ahead, follow_plan

_SPARE = 15  # tallies of several bits are spread over some slots, so that no flip queues for one
_CLAUSES_IN_CACHE = 15_000


class Settings(NamedTuple):
    noise: float


class Walk(NamedTuple):
    breaks: Array  # by tally: bit v's is at n + v, and those of other tallies are never read
    soft: Array
    hard: Array
    candidates: Array
    plans: Array


def workspace(state: State) -> Walk:
    clauses = state.objective
    hard = np.count_nonzero(clauses.records["weight"] >= state.infeasible)
    return Walk(
        breaks=np.zeros(2 * len(state.solution) + _SPARE + 1, state.deltas.dtype),
        soft=np.zeros(len(clauses.records) + 1, np.uint32),
        hard=np.zeros(hard, np.uint32),
        candidates=np.zeros(np.diff(clauses.starts).max(initial=0) + 1, np.uint32),
        plans=np.zeros((AHEAD, 2), np.uint32),
    )


@implements(driver.search, Settings)
def search(settings: Settings, state: State, run: Run, walk: Walk) -> None:
    records = state.objective.records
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
                fetch_ahead(state, walk.soft, walk.breaks, walk.plans, turn)
            clause, soft = _remove(walk.soft, place, soft), soft - 1
        sorted_up_to = soft
        records[clause].tally -= 1
        if records[clause].tally == 0:
            bit = _choose(state, run, walk, clause, settings.noise)
            soft = _flip(state, run, walk, bit, soft)
            record(run, state)
            run.meter.iterations += 1


@merged
def _start(state: State, run: Run, walk: Walk) -> int:
    records, count = state.objective.records, 0
    charge(run, 1 + len(walk.breaks) // 16)
    for turn in range(AHEAD):
        walk.plans[turn, 1] = 0
    for slot in range(len(walk.breaks)):
        walk.breaks[slot] = 0
    for clause in range(len(records)):
        tally = tally_of(state.objective, run, state.solution, clause)
        records[clause].tally = 2 * tally + (tally == 0)
        walk.breaks[min(tally, 2 * len(state.solution))] += records[clause].weight
        walk.soft[count] = clause
        count += tally == 0
    return count


@merged
def _set_hard_apart(state: State, walk: Walk, start: int, soft: int, hard: int) -> tuple[int, int]:
    for place in range(soft - 1, start - 1, -1):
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
def _choose(state: State, run: Run, walk: Walk, clause: int, noise: float) -> int:
    literals, size = state.objective.literals, len(state.solution)
    start, end = state.objective.starts[clause], state.objective.starts[clause + 1]
    least = state.ranking.ceiling
    charge(run, end - start >> 1)
    for place in range(start, end):
        least = min(least, walk.breaks[unsigned(size + (literals[place] >> 1))])
    noisy, count = (least > 0) & (uniform(run) < noise), 0
    for place in range(start, end):
        walk.candidates[unsigned(count)] = bit = literals[place] >> 1
        count += noisy | (walk.breaks[unsigned(size + bit)] == least)
    chosen: int = walk.candidates[unsigned(below(run, count))]
    return chosen


@merged
def _flip(state: State, run: Run, walk: Walk, bit: int, count: int) -> int:
    """Returns the new length of the list of false clauses."""
    clauses, breaks, size = state.objective, walk.breaks, len(state.solution)
    records, firsts = clauses.records, clauses.firsts
    lost = unsigned(2 * bit + state.solution[bit])
    gained, slot = unsigned(lost ^ 1), unsigned(size + bit)
    charge(run, 6 + (firsts[2 * bit + 2] - firsts[2 * bit]) // 3)
    state.solution[bit] ^= 1
    note(state.counters, state.journal, bit)

    breaks[0] = 0
    for place in range(firsts[gained], firsts[gained + 1]):
        clause = clauses.occurrences[place]
        tally = records[clause].tally
        records[clause].tally = tally + 2 * slot
        breaks[unsigned(min(tally >> 1, 2 * size + (place & _SPARE)))] -= records[clause].weight
    mended = -breaks[0]
    for place in range(firsts[lost], firsts[lost + 1]):
        clause = clauses.occurrences[place]
        tally = records[clause].tally - 2 * slot
        records[clause].tally = tally + (tally == 0)
        breaks[unsigned(min(tally >> 1, 2 * size + (place & _SPARE)))] += records[clause].weight
        walk.soft[unsigned(count)] = clause
        count += tally == 0
    state.cost[0] += breaks[slot] - mended
    breaks[slot] = mended
    return count
