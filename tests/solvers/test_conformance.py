"""What every built-in solver promises."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deadheat.core.runs import Budget
from deadheat.problems.catalog import PROBLEMS
from deadheat.problems.qap.instance import QapInstance
from deadheat.solvers.catalog import SOLVERS
from deadheat.solvers.search import prepare
from tests.solvers.instances import random_instance

QAP = PROBLEMS["qap"]
AWKWARD = {
    "size 1": random_instance(1),
    "size 2": random_instance(2),
    "size 3": random_instance(3),
    "one full panel": random_instance(8),
    "zero flow": QapInstance(np.zeros((5, 5)), random_instance(5).distance),
    "negative": random_instance(6, low=-99, high=-1),
    "wide deltas": random_instance(6, low=-(10**7), high=10**7),
}

pytestmark = pytest.mark.parametrize("name", SOLVERS)


def check(outcome, instance, budget):
    costs, seconds, work = outcome.trace
    assert QAP.evaluate(instance, outcome.solution) == costs[-1]
    assert len(costs) == len(seconds) == len(work)
    assert np.all(np.diff(costs) < 0)
    assert np.all(np.diff([0, *seconds, outcome.cpu_seconds]) >= 0)
    assert np.all(np.diff([0, *work, outcome.work]) >= 0)
    assert getattr(outcome.trace, budget.effort)[-1] <= budget.amount
    assert getattr(outcome, budget.effort) >= budget.amount


@pytest.mark.parametrize("kind", AWKWARD)
def test_it_solves_awkward_small_instances(name, kind):
    instance, budget = AWKWARD[kind], Budget("work", 1e6)
    outcome = prepare("qap", name, instance)({}, 1, budget)
    check(outcome, instance, budget)
    everything = itertools.permutations(range(instance.size))
    assert outcome.trace.cost[-1] == min(QAP.evaluate(instance, p) for p in everything)


@given(data=st.data(), size=st.sampled_from([1, 2, 3, 9, 17]), seed=st.integers(0, 2**70))
def test_any_configuration_gives_a_valid_run(name, data, size, seed):
    space, instance, budget = SOLVERS[name].space, random_instance(size), Budget("work", 50_000)
    position = st.sampled_from([0.0, 1.0]) | st.floats(0, 1)
    configuration = space.decode([data.draw(position) for _ in space.free])
    check(prepare("qap", name, instance)(configuration, seed, budget), instance, budget)


def test_a_shorter_run_is_the_start_of_a_longer_one_whatever_ran_before(name):
    instance = random_instance(30)
    whole = prepare("qap", name, instance)({}, 7, Budget("work", 2e6)).trace
    search = prepare("qap", name, instance)
    for work in (2e6, 300, whole.work[5] - 1, whole.work[5], 77_777):
        search({}, 8, Budget("work", work / 3))
        outcome = search({}, 7, Budget("work", work))
        count = np.searchsorted(whole.work, work, side="right")
        assert (outcome.trace.cost, outcome.trace.work) == (whole.cost[:count], whole.work[:count])
        assert outcome.work == work


def test_the_clock_does_not_steer_it(name):
    instance, budget = random_instance(30), Budget("cpu_seconds", 0.01)
    search = prepare("qap", name, instance)
    timed = search({}, 7, budget)
    check(timed, instance, budget)
    counted = search({}, 7, Budget("work", timed.trace.work[-1]))
    assert (counted.trace.cost, counted.trace.work) == (timed.trace.cost, timed.trace.work)


def test_seeds_give_different_runs(name):
    search = prepare("qap", name, random_instance(30))
    assert len({search({}, seed, Budget("work", 1e4)).trace.cost[0] for seed in range(5)}) == 5


@pytest.mark.parametrize("budget", [Budget("work", 1), Budget("cpu_seconds", 1e-9)])
def test_a_budget_too_small_for_one_solution_gives_none(name, budget):
    outcome = prepare("qap", name, random_instance(30))({}, 1, budget)
    assert (outcome.solution, outcome.trace.cost) == (None, [])


@pytest.mark.parametrize("work", [1e4, 1e5, 3e5, 1e7])
def test_a_large_instance_may_be_stopped_anywhere(name, work):
    instance, budget = random_instance(256), Budget("work", work)
    check(prepare("qap", name, instance)({}, 1, budget), instance, budget)


def test_a_later_run_leaves_an_earlier_outcome_alone(name):
    instance, budget = random_instance(20), Budget("work", 1e4)
    search = prepare("qap", name, instance)
    first = search({}, 1, budget)
    search({}, 2, budget)
    check(first, instance, budget)
