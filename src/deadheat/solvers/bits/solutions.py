"""Whole solutions: drawn at random, built from trails on (bit, value), or by uniform crossover."""

from deadheat.solvers import operations
from deadheat.solvers.bits.flips import BITS_PER_WORK, flip
from deadheat.solvers.bits.history import note_new_solution
from deadheat.solvers.bits.objective import evaluate
from deadheat.solvers.bits.state import State
from deadheat.solvers.engine.jit import Array, compiled, implements, inlined
from deadheat.solvers.engine.rng import below, uniform
from deadheat.solvers.engine.run import SearchRun, charge, copy, equal

_BLOCK = 16  # bits from one random number
_FEW = 5  # flipping one bit in this many costs about as much as starting afresh


@implements(operations.randomize, State)
def randomize(state: State, run: SearchRun) -> None:
    _toss(run, state.solution)
    _start_afresh(state, run)


@implements(operations.head_start, State)
def head_start(state: State, run: SearchRun) -> None:
    """A descent is as cheap as any greedy construction."""


@implements(operations.recombine, State)
def recombine(state: State, run: SearchRun, mother: Array, father: Array) -> None:
    child = state.proposal
    _toss(run, child)
    for bit in range(len(child)):
        child[bit] = father[bit] ^ (child[bit] & (mother[bit] ^ father[bit]))
    _adopt_proposal(state, run)


@implements(operations.same, State)
def same(state: State, run: SearchRun, other: Array) -> bool:
    charge(run, 1 + len(other) // (2 * BITS_PER_WORK))
    return equal(state.solution, other)


@implements(operations.construct, State)
def construct(state: State, run: SearchRun, trails: Array, greed: float) -> None:
    _sample(run, trails, state.proposal)
    _adopt_proposal(state, run)


@implements(operations.deposit, State)
def deposit(state: State, run: SearchRun, trails: Array, solution: Array, amount: float) -> None:
    charge(run, 1 + len(solution) // 4)
    for bit in range(len(solution)):
        trails[bit, solution[bit]] += amount


@compiled
def _toss(run: SearchRun, bits: Array) -> None:
    coins = 0
    for bit in range(len(bits)):
        if bit % _BLOCK == 0:
            charge(run, _BLOCK // BITS_PER_WORK)
            coins = below(run, 1 << _BLOCK)
        bits[bit] = coins >> bit % _BLOCK & 1


@compiled
def _sample(run: SearchRun, trails: Array, bits: Array) -> None:
    for bit in range(len(bits)):
        if bit % _BLOCK == 0:
            charge(run, _BLOCK // 2)
        bits[bit] = uniform(run) * (trails[bit, 0] + trails[bit, 1]) < trails[bit, 1]


@inlined
def _adopt_proposal(state: State, run: SearchRun) -> None:
    """Once a search converges, a solution is mostly the last one again, and flips get there."""
    solution, proposal, differences = state.solution, state.proposal, 0
    charge(run, 4 + len(solution) // BITS_PER_WORK)
    for bit in range(len(solution)):
        differences += solution[bit] ^ proposal[bit]
    if differences * _FEW > len(solution):
        copy(proposal, solution)
        _start_afresh(state, run)
        return
    operations.start_moves(state, run)
    for bit in range(len(solution)):
        if solution[bit] != proposal[bit]:
            flip(state, run, bit)


@inlined
def _start_afresh(state: State, run: SearchRun) -> None:
    note_new_solution(state.counters, state.history)
    state.counters.stale = True
    state.cost[0] = evaluate(state.objective, run, state.solution)
