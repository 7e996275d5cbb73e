"""A MAX-SAT instance, laid out for flips.

Literal 2v + b is true when bit v is b. A hard clause weighs more than all soft ones together.
A clause's `tally` adds up n + v for the bit v of each true literal. So it is 0 if the clause is
false, and below 2n if one bit alone holds it up, and then it tells which.
"""

from typing import NamedTuple

import numpy as np

from deadheat.problems.maxsat.instance import MaxSatInstance
from deadheat.solvers.bits.state import State, entry_type, group_by, state_for
from deadheat.solvers.engine.jit import Array


class Clauses(NamedTuple):
    """A formula's clauses with their tallies, and the clauses in which each literal occurs."""

    records: Array  # each clause's tally and weight, which share a cache line
    literals: Array
    starts: Array
    occurrences: Array  # the clauses that hold each literal
    firsts: Array  # where each literal's occurrences start
    turned: Array  # the clauses that the last flip made true or false
    amounts: Array  # what it adds to the delta of each of the first changed bits
    constant: int  # the weight of the empty clauses


def new_state(instance: MaxSatInstance) -> State:
    size, penalty = instance.variables, int(instance.weights.sum()) + 1
    weights = np.where(instance.hard, penalty, instance.weights)
    constant = int(weights[np.diff(instance.starts) == 0].sum())
    kept, lengths, literals = _simplify(instance, weights)
    weights, owners = weights[kept], np.repeat(np.arange(len(kept), dtype=np.uint32), lengths)
    places, firsts = group_by(literals, 2 * size)

    def most_for_a_bit(amounts: Array) -> float:
        return float(np.bincount(literals >> 1, amounts[owners], size).max())

    largest_tally = 4 * size * int(lengths.max(initial=0))  # walksat doubles them
    entry = entry_type(max(most_for_a_bit(weights), largest_tally))
    records = np.zeros(len(kept), [("tally", entry), ("weight", entry)])
    records["weight"] = weights
    most_changed = int(most_for_a_bit(lengths))
    clauses = Clauses(
        records=records,
        literals=literals,
        starts=np.concatenate([[0], lengths.cumsum()]).astype(np.uint32),
        occurrences=owners[places],
        firsts=firsts,
        turned=np.zeros(most_changed + 1, np.uint32),
        amounts=np.zeros(most_changed + 1, entry),
        constant=constant,
    )
    limits = {"scale": instance.scale, "infeasible": penalty, "unbeatable": constant}
    return state_for(clauses, size, entry, most_changed, **limits)


def _simplify(instance: MaxSatInstance, weights: Array) -> tuple[Array, Array, Array]:
    """The clauses that a flip can matter to, their lengths, and their literals without repeats."""
    owners = np.repeat(np.arange(len(weights)), np.diff(instance.starts))
    keys = np.sort(owners << 32 | 2 * (np.abs(instance.literals) - 1) + (instance.literals > 0))
    keys = keys[np.diff(keys, prepend=-1) != 0]
    owners = keys >> 32
    matters = weights > 0
    matters[owners[np.diff(keys >> 1, prepend=-1) == 0]] = False  # a bit with both signs
    wanted = matters[owners]
    lengths = np.bincount(owners[wanted], minlength=len(weights))
    kept = np.flatnonzero(lengths)
    return kept, lengths[kept], keys[wanted].astype(np.uint32)
