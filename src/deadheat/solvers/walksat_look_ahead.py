"""Drawing walksat's clauses a few turns ahead, so that their data is in the cache when it is due.

A plan is a place in the list of false clauses, with the length that the list had when it was drawn.
"""

from deadheat.solvers.bits.state import State, remoteness
from deadheat.solvers.engine.jit import Array, inlined
from deadheat.solvers.engine.rng import below
from deadheat.solvers.engine.run import SearchRun, charge
from deadheat.solvers.hints import prefetch, short_loop

AHEAD = 4
_USUAL_OCCURRENCES = 6


@inlined
def follow_plan(run: SearchRun, plans: Array, turn: int, fresh: int, count: int) -> int:
    """The planned place or the `fresh` one, so that all `count` places are equally likely."""
    planned, count_then = plans[turn % AHEAD, 0], plans[turn % AHEAD, 1]
    plans[turn % AHEAD, 0], plans[turn % AHEAD, 1] = below(run, count), count
    return fresh if fresh >= count_then or planned >= count else int(planned)


@inlined
def fetch_ahead(
    state: State, run: SearchRun, false: Array, breaks: Array, plans: Array, turn: int
) -> None:
    """A flip follows a chain of reads. Each planned clause gets one link further in each turn."""
    clauses, size = state.objective, len(state.solution)
    literals, starts = clauses.literals, clauses.starts
    charge(run, 4 + 9 * remoteness(state))
    clause = false[plans[turn % AHEAD, 0]]
    prefetch(starts, clause)
    prefetch(clauses.records, clause)

    prefetch(literals, starts[false[plans[(turn + 3) % AHEAD, 0]]])

    clause = false[plans[(turn + 2) % AHEAD, 0]]
    for place in range(starts[clause], starts[clause + 1]):
        short_loop()
        prefetch(breaks, size + (literals[place] >> 1))
        prefetch(clauses.firsts, literals[place])

    clause = false[plans[(turn + 1) % AHEAD, 0]]
    for place in range(starts[clause], starts[clause + 1]):
        short_loop()
        between_signs = clauses.firsts[literals[place] | 1]
        prefetch(clauses.occurrences, between_signs - _USUAL_OCCURRENCES)
        prefetch(clauses.occurrences, between_signs + _USUAL_OCCURRENCES)
