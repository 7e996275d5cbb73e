"""A landscape laid out for flips, which change the deltas of the bits that share a table."""

from typing import NamedTuple

import numpy as np

from deadheat.problems.landscape.instance import Landscape
from deadheat.solvers.bits import objective
from deadheat.solvers.bits.state import State, entry_type, group_by, state_for, unsigned
from deadheat.solvers.engine.jit import Array, implements, inlined
from deadheat.solvers.engine.run import UNLIMITED, SearchRun, charge


class Tables(NamedTuple):
    """A landscape's tables, the current entry of each, and the tables that use each bit."""

    entries: Array  # all tables, one after another
    bits: Array  # the bits that index each table
    current: Array  # the entry that the solution selects in each table
    uses: Array  # for each bit, the tables that it indexes, and its mask in that index
    firsts: Array  # where each bit's uses start


def new_state(instance: Landscape) -> State:
    size, (count, arity) = instance.size, instance.variables.shape
    bits = instance.variables.astype(np.uint32)
    places, firsts = group_by(bits.ravel(), size)
    uses = np.zeros(len(places), [("table", np.uint32), ("mask", np.uint32)])
    uses["table"], uses["mask"] = places // arity, 1 << places % arity
    highest = instance.tables.max(axis=1)
    entry = entry_type(np.bincount(bits.ravel(), highest.repeat(arity), size).max())
    entries = instance.tables.astype(entry).ravel()
    tables = Tables(entries, bits, np.zeros(count, np.uint32), uses, firsts)
    limits = {"scale": 1, "infeasible": UNLIMITED, "unbeatable": int(instance.tables.min(1).sum())}
    return state_for(tables, size, entry, arity * int(np.diff(firsts).max()), **limits)


@inlined
def _selected(tables: Tables, solution: Array, table: int) -> int:
    arity, index = tables.bits.shape[1], table
    for place in range(arity):
        index = 2 * index + solution[tables.bits[table, unsigned(arity - 1 - place)]]
    return unsigned(index)


@implements(objective.evaluate, Tables)
def evaluate(tables: Tables, run: SearchRun, solution: Array) -> int:
    cost = 0
    for table in range(len(tables.bits)):
        charge(run, 1 + tables.bits.shape[1] // 6)
        cost += tables.entries[_selected(tables, solution, table)]
    return cost


@implements(objective.add_deltas, Tables)
def add_deltas(tables: Tables, run: SearchRun, solution: Array, deltas: Array) -> None:
    entries, arity = tables.entries, tables.bits.shape[1]
    for table in range(len(tables.bits)):
        charge(run, 1 + arity // 3)
        tables.current[table] = here = _selected(tables, solution, table)
        for place in range(arity):
            deltas[tables.bits[table, place]] += (
                entries[unsigned(here ^ 1 << place)] - entries[here]
            )


@implements(objective.follow_flip, Tables)
def follow_flip(
    tables: Tables, run: SearchRun, bit: int, value: int, deltas: Array, changed: Array
) -> int:
    entries, arity, count = tables.entries, tables.bits.shape[1], 0
    first, last = tables.firsts[bit], tables.firsts[bit + 1]
    charge(run, 3 + (last - first) * (2 + arity) // 3)
    for use in range(first, last):
        table = tables.uses[use].table
        old = tables.current[table]
        tables.current[table] = new = old ^ tables.uses[use].mask
        shift = entries[new] - entries[old]
        for place in range(arity):
            other, mask = tables.bits[table, place], unsigned(1 << place)
            deltas[other] += entries[new ^ mask] - entries[old ^ mask] - shift
            changed[unsigned(count)] = other
            count += other != bit
    return count
