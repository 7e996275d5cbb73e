"""Drawing walksat's clauses a few turns ahead, so that their data is in the cache when it is due.

A plan is a place in the list of false clauses, with the length that the list had when it was drawn.
"""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from deadheat.solvers.bits.state import State
from deadheat.solvers.engine.chance import below
from deadheat.solvers.engine.jit import Array, inlined
from deadheat.solvers.engine.run import Run, charge

AHEAD = 4
_USUAL_OCCURRENCES = 6
_FOR_READING, _EVERY_CACHE, _AS_DATA = 0, 3, 1


@inlined
def follow_plan(run: Run, plans: Array, turn: int, fresh: int, count: int) -> int:
    """The planned place or the `fresh` one, so that all `count` places are equally likely."""
    charge(run, 25)
    planned, count_then = plans[turn % AHEAD, 0], plans[turn % AHEAD, 1]
    plans[turn % AHEAD, 0], plans[turn % AHEAD, 1] = below(run, count), count
    return fresh if fresh >= count_then or planned >= count else int(planned)


@inlined
def fetch_ahead(state: State, false: Array, breaks: Array, plans: Array, turn: int) -> None:
    """A flip follows a chain of reads. Each planned clause gets one link further in each turn."""
    clauses, size = state.objective, len(state.solution)
    literals, starts = clauses.literals, clauses.starts
    clause = false[plans[turn % AHEAD, 0]]
    _prefetch(starts, clause)
    _prefetch(clauses.records, clause)

    _prefetch(literals, starts[false[plans[(turn + 3) % AHEAD, 0]]])

    clause = false[plans[(turn + 2) % AHEAD, 0]]
    for place in range(starts[clause], starts[clause + 1]):
        _prefetch(breaks, size + (literals[place] >> 1))
        _prefetch(clauses.firsts, literals[place])

    clause = false[plans[(turn + 1) % AHEAD, 0]]
    for place in range(starts[clause], starts[clause + 1]):
        between_signs = clauses.firsts[literals[place] | 1]
        _prefetch(clauses.occurrences, between_signs - _USUAL_OCCURRENCES)
        _prefetch(clauses.occurrences, between_signs + _USUAL_OCCURRENCES)


@intrinsic
def _prefetch(_: Any, array: Any, index: Any) -> Any:
    """Only a hint to the processor, so the index need not be valid."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data = context.make_array(array)(context, builder, values[0]).data
        address = builder.gep(data, [context.cast(builder, values[1], index, types.intp)])
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t] + [cgutils.int32_t] * 3)
        hint = builder.module.declare_intrinsic("llvm.prefetch", [cgutils.voidptr_t], kind)
        manner = map(cgutils.int32_t, (_FOR_READING, _EVERY_CACHE, _AS_DATA))
        builder.call(hint, [builder.bitcast(address, cgutils.voidptr_t), *manner])

    return types.void(array, index), generate
