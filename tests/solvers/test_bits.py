"""The operations on bit strings agree with full evaluation, whatever came before them."""

from collections import Counter

import numba
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deadheat.problems.maxsat.instance import MaxSatInstance
from deadheat.solvers import operations
from deadheat.solvers.engine.run import METER, UNLIMITED, SearchRun, copy_best
from deadheat.solvers.landscape import neighbourhood as landscapes
from deadheat.solvers.maxsat import neighbourhood as maxsat
from deadheat.solvers.operations import NO_MOVE
from tests.solvers.instances import clauses, landscape, traps

KICK, IMPROVE, CHECKPOINT, ROLL_BACK, COPY_BEST, RANDOMIZE = range(6)


@numba.njit
def act(state, meter, best, action):
    run = SearchRun(meter, best, [0.0])
    if action == KICK:
        operations.kick(state, run)
    elif action == IMPROVE:
        return operations.improve(state, run)
    elif action == CHECKPOINT:
        operations.checkpoint(state, run)
    elif action == ROLL_BACK:
        operations.roll_back(state, run)
    elif action == COPY_BEST:
        copy_best(state, run)
    else:
        operations.randomize(state, run)
        operations.start_moves(state, run)
    return True


@numba.njit
def tabu_step(state, meter, now, before, below, date):
    """The earliest date, and then the move that is made."""
    run = SearchRun(meter, state.solution, [0.0])
    if now == 1:
        operations.clear_dates(state, run)
    earliest = operations.earliest_date(state, run)
    move = operations.best_allowed_move(state, run, before, below)
    if move != NO_MOVE:
        operations.apply_ranked(state, run, move)
        operations.forbid_return(state, run, move, date, date)
    return earliest, move


@numba.njit
def offspring(state, meter, mother, father, trails):
    run = SearchRun(meter, state.solution, [0.0])
    operations.recombine(state, run, mother, father)
    child, child_cost = state.solution.copy(), state.cost[0]
    operations.construct(state, run, trails, 0.0)
    return child, child_cost


def start(instance, seed=1):
    kernel = maxsat if isinstance(instance, MaxSatInstance) else landscapes
    state, meter = kernel.new_state(instance), np.zeros(1, METER)[0]
    meter["next_check"], meter["random"] = UNLIMITED, seed
    act(state, meter, state.solution, RANDOMIZE)
    return state, meter


def cost_of(instance, solution):
    if not isinstance(instance, MaxSatInstance):
        index = solution[instance.variables] @ 2 ** np.arange(instance.variables.shape[1])
        return instance.tables[np.arange(len(index)), index].sum()
    true = (instance.literals > 0) == solution[np.abs(instance.literals) - 1]
    false = np.diff(np.cumsum([0, *true])[instance.starts]) == 0
    return np.where(instance.hard, instance.weights.sum() + 1, instance.weights)[false].sum()


def check_costs(instance, state):
    cost, flipped = cost_of(instance, state.solution), np.eye(instance.size, dtype=np.uint8)
    assert state.cost[0] == cost
    assert list(state.deltas) == [cost_of(instance, state.solution ^ row) - cost for row in flipped]


slow = pytest.mark.slow  # each of these is another type of state to compile
KINDS = [
    pytest.param(clauses, id="unweighted"),
    pytest.param(lambda size: clauses(size, heaviest=99, hard_share=0.2), id="hard"),
    pytest.param(lambda size: clauses(size, heaviest=2**40), id="heavy", marks=slow),
    pytest.param(landscape, id="nk", marks=slow),
    pytest.param(traps, id="trap", marks=slow),
    pytest.param(lambda size: landscape(size, high=2**48), id="high", marks=slow),
]


@pytest.mark.parametrize("make", KINDS)
@settings(max_examples=25)
@given(st.integers(1, 40), st.lists(st.tuples(st.integers(0, 5), st.integers(1, 20)), max_size=15))
@pytest.mark.slow
def test_deltas_and_copies_stay_right_through_any_steps(make, size, steps):
    state, meter = start(instance := make(size))
    best, saved = np.zeros(size, np.uint8), None
    for action, times in [(CHECKPOINT, 1), *steps]:
        for _ in range(times):
            act(state, meter, best, action)
        saved = state.solution.copy() if action == CHECKPOINT else saved
        assert action != ROLL_BACK or np.array_equal(state.solution, saved)
        assert action != COPY_BEST or np.array_equal(state.solution, best)
    check_costs(instance, state)


@pytest.mark.parametrize("make", KINDS)
def test_improving_ends_at_a_local_optimum_after_any_kicks(make):
    state, meter = start(make(90))
    for kicks in range(40):
        for _ in range(kicks):
            act(state, meter, state.solution, KICK)
        cost = state.cost[0]
        while act(state, meter, state.solution, IMPROVE):
            assert state.cost[0] < cost
            cost = state.cost[0]
        assert state.deltas.min() >= 0


@pytest.mark.parametrize("make", KINDS)
@pytest.mark.parametrize(("size", "longest"), [(1, 3), (8, 40), (9, 4), (65, 400), (520, 60)])
@pytest.mark.slow
def test_tabu_takes_the_best_allowed_flip_or_else_the_most_neglected(make, size, longest):
    state, meter = start(instance := make(size))
    rng, dates, latest = np.random.default_rng(size), -np.arange(size), 1
    for now in range(1, 600):
        before = now - rng.integers(700) * (now % 7 == 0)
        below, date = -rng.integers(3), now + rng.integers(longest)
        deltas, latest = state.deltas.copy(), max(latest, before)
        allowed = deltas < below
        if before == latest:
            allowed |= dates < before
        earliest, move = tabu_step(state, meter, now, before, below, date)
        assert earliest == dates.min()
        if allowed.any():
            assert allowed[move]
            assert deltas[move] == deltas[allowed].min()
        elif earliest < before:
            assert dates[move] == earliest
        else:
            assert move == NO_MOVE
            continue
        dates[move] = date
    check_costs(instance, state)


def test_tabu_breaks_ties_evenly():
    state, meter = start(MaxSatInstance(16, [], [0, 0], [1], [False]))
    counts = Counter(tabu_step(state, meter, 1, 1, 0, 1)[1] for _ in range(4000))
    assert [counts[bit] for bit in range(16)] == pytest.approx([250] * 16, abs=70)


def test_children_keep_what_their_parents_share_and_ants_follow_the_trails():
    state, meter = start(instance := clauses(40, heaviest=9))
    mother, father = np.zeros((2, 40), np.uint8)
    mother[:20], father[:16], father[20:24] = 1, 1, 1
    probabilities = np.where(mother, 1.0, 0.0)
    probabilities[:8] = np.linspace(0, 1, 8)
    children, ants, trails = [], [], 3 * np.column_stack([1 - probabilities, probabilities])
    for _ in range(1000):
        child, cost = offspring(state, meter, mother, father, trails)
        assert (cost, state.cost[0]) == (
            cost_of(instance, child),
            cost_of(instance, state.solution),
        )
        children.append(child)
        ants.append(state.solution.copy())
    assert (np.array(children) == mother)[:, mother == father].all()
    assert np.mean(children, axis=0) == pytest.approx((mother + father) / 2, abs=0.06)
    assert np.mean(ants, axis=0) == pytest.approx(probabilities, abs=0.06)
