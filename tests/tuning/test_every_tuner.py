"""What all tuners promise, including each fault met in other tuners."""

import math
import runpy
import subprocess
import sys
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from deadheat.core.errors import DeadheatError
from deadheat.core.expressions import Expression
from deadheat.core.measures import ReferenceCosts, Statistic
from deadheat.core.parameters import Choices, Range
from deadheat.tuning.catalog import TUNERS
from deadheat.tuning.sampling import sample
from tests.tuning.toys import (
    PLANE,
    SPENDERS,
    THREE_POINTS,
    bowl,
    configurations,
    distinct_runs,
    luck,
    maker,
    observations,
    space_of,
    task_of,
    timed,
    tuned,
)

every_tuner = pytest.mark.parametrize("tuner", SPENDERS)

DOMAINS = [
    Range(0, 1),
    Range(-5, 5, digits=0),
    Range(1e-6, 1e3, log=True),
    Range(0, 1, integer=True),
    Range(1, 10**9, integer=True, log=True),
    Range(-1000, 1000, integer=True),
    Range(2, 2),
    Choices((0, 1, 7)),
    Choices((1, 2, 4, 8), ordered=True),
    Choices((3,)),
]
STATISTICS = [Statistic(), Statistic("quantile", 0.5), Statistic("quantile", 1), Statistic("below")]


@st.composite
def spaces(draw):
    domains, when = {}, {}
    for name in "abcde"[: draw(st.integers(1, 5))]:
        parent = draw(st.sampled_from([None, *domains]))
        domains[name] = draw(st.sampled_from(DOMAINS))
        if parent and draw(st.booleans()):
            when[name] = f"{parent} {draw(st.sampled_from(['<', '>=']))} 1"
        elif parent:
            domains[name] = Range(0, Expression(f"{parent} + 1"), integer=draw(st.booleans()))
    rules = st.sampled_from([f"{a} > {b} + 0.5" for a in domains for b in domains])
    space = space_of(*draw(st.lists(rules, max_size=1)), when=when, **domains)
    rng = np.random.default_rng(0)
    assume(any(space.decode(rng.random(len(space.free))) is not None for _ in range(20)))
    return space


def checking(tuner):
    """Sees proposals before the loop does, which would drop a value that is inactive."""

    def make_tuner(task):
        made = maker(tuner)(task)
        ask = made.ask

        def checked_ask(runs_left):
            trials = ask(runs_left)
            assert all(task.space.complete(t.configuration) == t.configuration for t in trials)
            return trials

        made.ask = checked_ask
        return made

    return make_tuner


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("tuner", TUNERS)
@settings(max_examples=30)
@given(
    space=spaces(),
    allowance=st.integers(0, 130),
    instances=st.integers(1, 6),
    seed=st.integers(1, 99),
    statistic=st.sampled_from(STATISTICS),
    costs=st.lists(st.sampled_from([0, 1, 1.5, 1e12, math.inf]), min_size=1, max_size=4),
    starts=st.integers(0, 3),
)
def test_every_proposal_is_valid(
    tuner, space, allowance, instances, seed, statistic, costs, starts
):
    start = tuple(sample(space, np.random.default_rng(number)) for number in range(starts))
    task = task_of(space, allowance, instances, seed, start, statistic)
    tuning = tuned(checking(tuner), task, lambda trial: luck(trial).choice(costs))
    assert distinct_runs(tuning) == len(tuning.trials) <= allowance
    assert space.complete(tuning.configuration) == tuning.configuration


@pytest.mark.filterwarnings("error")
@every_tuner
@settings(max_examples=40)
@given(
    space=spaces(),
    effort=st.integers(1, 200),
    cutoffs=st.lists(st.sampled_from([3, 10, 50]), min_size=1, max_size=6),
    statistic=st.sampled_from(STATISTICS),
    times=st.lists(st.sampled_from([0.5, 2, 9, math.inf]), min_size=1, max_size=4),
    starts=st.integers(0, 2),
    objective=st.sampled_from(["cost", "time"]),
    deterministic=st.booleans(),
)
@pytest.mark.slow
def test_any_allowance_of_effort_is_passed_by_less_than_a_cutoff(
    tuner, space, effort, cutoffs, statistic, times, starts, objective, deterministic
):
    start = tuple(sample(space, np.random.default_rng(number)) for number in range(starts))
    task = replace(
        task_of(space, effort // max(cutoffs), len(cutoffs), 1, start, statistic),
        objective=objective,
        effort_allowance=effort,
        cutoffs=tuple(cutoffs),
        deterministic=deterministic,
    )
    tuning = timed(checking(tuner), task, lambda trial: luck(trial).choice(times))
    assert sum(run.effort for run in observations(tuning)[:-1]) < effort
    assert space.complete(tuning.configuration) == tuning.configuration


@every_tuner
def test_finds_the_bottom_of_a_bowl(tuner):
    assert tuned(tuner, task_of(PLANE, 400)).configuration["x"] == pytest.approx(0.3, abs=0.1)


@every_tuner
@pytest.mark.parametrize("allowance", [5, 30, 31, 137])
@pytest.mark.parametrize("space", [PLANE, THREE_POINTS], ids=["plane", "three-points"])
def test_spends_a_small_allowance_on_distinct_runs(tuner, space, allowance):
    tuning = tuned(tuner, task_of(space, allowance, instances=2))
    assert distinct_runs(tuning) == allowance


@every_tuner
def test_three_points_never_repeat_a_run(tuner):
    tuning = tuned(tuner, task_of(THREE_POINTS, 999, instances=2))
    assert distinct_runs(tuning) == 999
    assert tuning.configuration == {"x": 0.3}


@every_tuner
def test_one_allowed_configuration_leaves_nothing_to_learn(tuner):
    tuning = tuned(tuner, task_of(space_of("x > 0", x=Choices((0, 1))), 100))
    assert (tuning.configuration, tuning.trials) == ({"x": 0}, [])


@every_tuner
def test_a_space_that_forbids_everything_is_refused(tuner):
    with pytest.raises(DeadheatError, match="forbids everything"):
        tuned(tuner, task_of(space_of("x >= 0", x=Range(0, 1)), 100))


@every_tuner
def test_a_space_that_forbids_nearly_everything(tuner):
    space = space_of("x + y > 0.1", x=Range(0, 1), y=Range(0, 1))
    assert len(tuned(tuner, task_of(space, 60)).trials) == 60


@every_tuner
def test_sixty_parameters(tuner):
    space = space_of(x=Range(0, 1), **{f"p{i}": DOMAINS[i % 6] for i in range(59)})
    assert tuned(tuner, task_of(space, 300)).configuration["x"] == pytest.approx(0.3, abs=0.15)


@every_tuner
def test_the_last_level_is_proposed_and_can_win(tuner):
    space = space_of(x=Choices((1, 0.8, 0.6, 0.3), ordered=True))
    tuning = tuned(tuner, task_of(space, 200))
    assert (tuning.configuration, tuning.at_edge) == ({"x": 0.3}, ("x",))


@every_tuner
def test_a_parameter_is_given_exactly_when_its_condition_holds_as_numbers(tuner):
    space = space_of(x=Range(0, 1), a=Choices(("5", "20")), b=Range(0, 1), when={"b": "a > 10"})
    proposed = configurations(tuned(tuner, task_of(space, 200)))
    assert {(each["a"], "b" in each) for each in proposed} == {("5", False), ("20", True)}


@every_tuner
def test_failures_on_part_of_the_space_are_avoided(tuner):
    def cost(trial):
        return math.inf if trial.configuration["x"] < 0.5 else bowl(trial)

    assert 0.5 <= tuned(tuner, task_of(PLANE, 300), cost).configuration["x"] < 0.75


@every_tuner
def test_goes_on_when_every_run_fails(tuner):
    task = replace(task_of(PLANE, 96), instances=(ReferenceCosts(),) * 3, error=None)
    tuning = tuned(tuner, task, lambda trial: math.inf)
    assert len(tuning.trials) == 96
    assert tuning.configuration in configurations(tuning)


@every_tuner
def test_configurations_are_compared_on_the_same_seeds(tuner):
    runners = defaultdict(int)
    for _, trial, _ in tuned(tuner, task_of(PLANE, 200)).trials:
        runners[trial.instance, trial.seed] += 1
    assert sum(count for count in runners.values() if count > 1) >= 160


@every_tuner
def test_a_killed_tuning_is_resumed_from_its_costs_alone(tuner):
    whole = tuned(tuner, task_of(PLANE, 150))
    journal = {repr(trial): run.cost for _, trial, run in whole.trials}
    assert tuned(tuner, task_of(PLANE, 150), lambda trial: journal[repr(trial)]) == whole
    assert tuned(tuner, task_of(PLANE, 150, seed=2)).trials != whole.trials


@every_tuner
def test_starting_configurations_run_first(tuner):
    start = ({"x": 0.123, "y": 0.5}, {"x": 0.9, "y": 0.1})
    assert configurations(tuned(tuner, task_of(PLANE, 60, start=start)))[:2] == list(start)


@every_tuner
def test_large_instances_do_not_drown_small_ones(tuner):
    def cost(trial):
        return 1e6 * (1 + 0.01 * luck(trial).random()) if trial.instance == 0 else bowl(trial)

    task = replace(task_of(PLANE, 400), instances=(ReferenceCosts(),) * 5, error=None)
    assert tuned(tuner, task, cost).configuration["x"] == pytest.approx(0.3, abs=0.1)


def test_none_runs_nothing_and_takes_the_first_start():
    tuning = tuned("none", task_of(PLANE, 100, start=({"x": 1, "y": 0}, {"x": 0, "y": 0})))
    assert (tuning.configuration, tuning.trials, tuning.at_edge) == ({"x": 1, "y": 0}, [], ())


def test_the_catalog_imports_nothing_heavy():
    code = "import sys, deadheat.tuning.catalog, deadheat.tuning.task; exit('scipy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("space", [PLANE, THREE_POINTS], ids=["plane", "three-points"])
def test_the_example_of_a_users_tuner(space):
    example = runpy.run_path(str(Path(__file__).parents[2] / "examples/own-tuner/tuner.py"))
    tuning = tuned(example["DifferentialEvolution"], task_of(space, 500))
    assert len(tuning.trials) == 500
    assert tuning.configuration["x"] == pytest.approx(0.3, abs=0.1)
