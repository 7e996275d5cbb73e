"""What every built-in solver promises on every problem that it fits."""

import itertools
from contextlib import suppress
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deadheat.core.runs import Budget
from deadheat.problems.catalog import PROBLEMS
from deadheat.problems.qap.instance import QapInstance
from deadheat.solvers.catalog import SOLVERS, built_in
from deadheat.solvers.catalog.entry import BIT_STRINGS
from deadheat.solvers.search import prepare
from tests.solvers.instances import (
    QUICK,
    cities,
    clauses,
    landscape,
    one_way_roads,
    random_instance,
    traps,
)

KINDS = {
    "qap": [random_instance],
    "tsp": [cities, one_way_roads],
    "maxsat": [clauses, lambda size: clauses(size, heaviest=999, hard_share=0.03, scale=100)],
    "nk": [landscape],
    "trap": [traps],
}
AWKWARD = {
    "qap": [
        random_instance(8),
        QapInstance(np.zeros((5, 5)), random_instance(5).distance),
        random_instance(6, low=-99, high=-1),
        random_instance(6, low=-(10**7), high=10**7),
    ],
    "tsp": [
        cities(7, side=1),
        cities(7, side=2),
        cities(7, side=10**9),
        *(cities(6, side=90, metric=metric) for metric in ("CEIL_2D", "ATT", "GEO", "MAN_2D")),
        one_way_roads(6, low=-99, high=9),
        one_way_roads(6, low=2**31 - 999, high=2**31 - 1),
    ],
    "maxsat": [clauses(7, hard_share=0.7), clauses(7, hard_share=1), clauses(7, heaviest=2**45)],
    "nk": [
        landscape(7, width=1),
        landscape(6, width=6),
        landscape(6, high=0),
        landscape(7, high=2**48),
    ],
    "trap": [],
}

pytestmark = pytest.mark.parametrize(
    ("problem", "name"),
    [
        pytest.param(problem, name, marks=[] if (problem, name) in QUICK else [pytest.mark.slow])
        for name, solver in SOLVERS.items()
        for problem in solver.problems
    ],
)


def searches(problem, name, *sizes):
    for make, size in itertools.product(KINDS[problem], sizes):
        yield (instance := make(size)), prepare(problem, name, instance)


@cache
def optimum(problem, instance):
    size, costs = instance.size, []
    bits, orders = itertools.product((0, 1), repeat=size), itertools.permutations(range(size))
    for solution in bits if problem in BIT_STRINGS else orders:
        with suppress(ValueError):
            costs.append(PROBLEMS[problem].evaluate(instance, solution))
    return min(costs)


def unbeatable(problem, instance):
    if problem == "maxsat":
        return instance.weights[np.diff(instance.starts) == 0].sum() / instance.scale
    return instance.tables.min(axis=1).sum() if problem in BIT_STRINGS else None


def check(outcome, problem, instance, budget):
    costs, seconds, work = outcome.trace
    assert len(costs) == len(seconds) == len(work)
    assert np.all(np.diff(costs) < 0)
    assert np.all(np.diff([0, *seconds, outcome.cpu_seconds]) >= 0)
    assert np.all(np.diff([0, *work, outcome.work]) >= 0)
    assert all(
        effort <= budget.amount
        for effort in (outcome.trace.work if budget.effort == "work" else outcome.trace.seconds)
    )
    if costs and costs[-1] == unbeatable(problem, instance):
        assert outcome.work == work[-1]
    else:
        assert getattr(outcome, budget.effort) >= budget.amount
        assert budget.effort != "work" or outcome.work == budget.amount
    if costs:
        assert PROBLEMS[problem].evaluate(instance, outcome.solution) == costs[-1]
    else:
        assert outcome.solution is None


@pytest.mark.slow
def test_it_solves_tiny_and_awkward_instances(problem, name):
    tiny = [make(size) for make in KINDS[problem] for size in (1, 2, 3, 4, 5)]
    budget = Budget("work", 1e7 if name == "random" else 1e6)
    for number, instance in enumerate(tiny + AWKWARD[problem]):
        outcome = prepare(problem, name, instance)({}, 1, budget)
        check(outcome, problem, instance, budget)
        assert outcome.trace.cost[-1] == optimum(problem, instance), number


def test_the_deltas_add_up_to_each_cost_in_the_trace(problem, name):
    """A run that is stopped at an improvement gives that solution, which is evaluated in full."""
    for instance, search in searches(problem, name, 60):
        whole = search({}, 3, Budget("work", 3e5)).trace
        assert len(whole.cost) > 1
        for work in whole.work[:: len(whole.work) // 20 + 1]:
            check(search({}, 3, Budget("work", work)), problem, instance, Budget("work", work))


@settings(max_examples=30)
@given(data=st.data(), size=st.sampled_from([1, 2, 3, 9, 17, 40]), seed=st.integers(0, 2**70))
def test_any_configuration_gives_a_valid_run(problem, name, data, size, seed):
    space, budget = built_in(problem, name).space, Budget("work", 200_000)
    position = st.sampled_from([0.0, 1.0]) | st.floats(0, 1)
    configuration = space.decode([data.draw(position) for _ in space.free])
    for instance, search in searches(problem, name, size):
        outcome = search(configuration, seed, budget)
        check(outcome, problem, instance, budget)
        assert outcome.trace.cost or instance.hard.any()


def test_a_shorter_run_is_the_start_of_a_longer_one_whatever_ran_before(problem, name):
    for instance, search in searches(problem, name, 60):
        whole = prepare(problem, name, instance)({}, 7, Budget("work", 2e6)).trace
        for work in (2e6, 300, whole.work[-1] - 1, whole.work[-1], 77_777):
            search({}, 8, Budget("work", work / 3))
            trace = search({}, 7, Budget("work", work)).trace
            count = np.searchsorted(whole.work, work, side="right")
            assert (trace.cost, trace.work) == (whole.cost[:count], whole.work[:count])


def test_the_clock_does_not_steer_it(problem, name):
    budget = Budget("cpu_seconds", 0.01)
    for instance, search in searches(problem, name, 60):
        timed = search({}, 7, budget)
        check(timed, problem, instance, budget)
        counted = search({}, 7, Budget("work", timed.trace.work[-1]))
        assert (counted.trace.cost, counted.trace.work) == (timed.trace.cost, timed.trace.work)


def test_seeds_give_different_runs(problem, name):
    search = prepare(problem, name, KINDS[problem][0](60))
    assert len({str(search({}, seed, Budget("work", 1e5)).trace[::2]) for seed in range(5)}) == 5


def test_a_budget_too_small_for_one_solution_gives_none(problem, name):
    for _, search in searches(problem, name, 60):
        for budget in Budget("work", 1), Budget("cpu_seconds", 1e-9):
            outcome = search({}, 1, budget)
            assert (outcome.solution, outcome.trace.cost) == (None, [])


def test_a_large_instance_may_be_stopped_anywhere(problem, name):
    for instance, search in searches(problem, name, 256 if problem == "qap" else 1200):
        for work in 1e4, 3e4, 1e5, 3e5, 1e6, 1e7:
            check(search({}, 1, Budget("work", work)), problem, instance, Budget("work", work))


def test_a_later_run_leaves_an_earlier_outcome_alone(problem, name):
    for instance, search in searches(problem, name, 20):
        first = search({}, 1, Budget("work", 1e4))
        search({}, 2, Budget("work", 1e4))
        check(first, problem, instance, Budget("work", 1e4))
