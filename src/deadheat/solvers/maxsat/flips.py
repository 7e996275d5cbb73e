"""Updating clauses after a flip. A bit's delta is what it would break, less what it would mend."""

import numpy as np

from deadheat.solvers.bits import objective
from deadheat.solvers.bits.state import unsigned
from deadheat.solvers.engine.jit import Array, implements, inlined
from deadheat.solvers.engine.run import SearchRun, charge
from deadheat.solvers.maxsat.clauses import Clauses


@inlined
def tally_of(clauses: Clauses, run: SearchRun, solution: Array, clause: int) -> int:
    start, end, tally = clauses.starts[clause], clauses.starts[clause + 1], 0
    charge(run, 1 + (end - start >> 2))
    for place in range(start, end):
        literal = clauses.literals[place]
        tally += (len(solution) + (literal >> 1)) * (solution[literal >> 1] ^ ~literal & 1)
    return tally


@implements(objective.evaluate, Clauses)
def evaluate(clauses: Clauses, run: SearchRun, solution: Array) -> int:
    cost = clauses.constant
    for clause in range(len(clauses.records)):
        cost += clauses.records[clause].weight * (tally_of(clauses, run, solution, clause) == 0)
    return cost


@implements(objective.add_deltas, Clauses)
def add_deltas(clauses: Clauses, run: SearchRun, solution: Array, deltas: Array) -> None:
    size = len(solution)
    for clause in range(len(clauses.records)):
        charge(run, 1)
        tally, weight = tally_of(clauses, run, solution, clause), clauses.records[clause].weight
        clauses.records[clause].tally = tally
        if tally == 0:
            for place in range(clauses.starts[clause], clauses.starts[clause + 1]):
                deltas[clauses.literals[place] >> 1] -= weight
        else:
            alone = tally < 2 * size
            deltas[unsigned((tally - size) * alone)] += weight * alone


@implements(objective.follow_flip, Clauses)
def follow_flip(
    clauses: Clauses, run: SearchRun, bit: int, value: int, deltas: Array, changed: Array
) -> int:
    """Which clauses matter cannot be predicted, so they are first listed, without a branch."""
    records, firsts, size = clauses.records, clauses.firsts, len(deltas)
    first, last = firsts[2 * bit], firsts[2 * bit + 2]
    middle, held, turned = firsts[2 * bit + 1], 0, 0
    for place in range(first, last):
        clause = clauses.occurrences[place]
        lost = (place >= middle) ^ value
        sign, tally = 1 - 2 * lost, records[clause].tally
        records[clause].tally = tally + sign * (size + bit)
        others = tally - lost * (size + bit)
        changed[unsigned(held)] = others - size
        clauses.amounts[unsigned(held)] = sign * records[clause].weight
        held += int(np.uint64(others - size) < np.uint64(size))
        clauses.turned[unsigned(turned)] = 2 * clause + lost
        turned += others == 0

    for index in range(held):
        deltas[changed[index]] -= clauses.amounts[index]
    count = held
    for index in range(turned):
        clause = clauses.turned[index] >> 1
        amount = (1 - 2 * (clauses.turned[index] & 1)) * records[clause].weight
        for place in range(clauses.starts[clause], clauses.starts[clause + 1]):
            other = clauses.literals[place] >> 1
            deltas[other] += amount
            changed[unsigned(count)] = other
            count += other != bit
    charge(run, 6 + (last - first + count >> 1))
    return count
