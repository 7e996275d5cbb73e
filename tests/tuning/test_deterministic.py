"""Tuning a solver that ignores its seed."""

from dataclasses import replace

import pytest

from deadheat.core.parameters import Choices, Range
from deadheat.tuning.task import Trial
from tests.tuning.toys import (
    PLANE,
    SPENDERS,
    Scripted,
    distinct_runs,
    space_of,
    task_of,
    timed,
    timed_task,
    tuned,
)

every_tuner = pytest.mark.parametrize("tuner", SPENDERS)
GRID = space_of(x=Choices((0.9, 0.3, 0.6, 0.1)), n=Range(1, 8, integer=True))


def test_another_seed_is_answered_without_a_run():
    tuner = Scripted([Trial({"x": 0.5, "y": 0.5}, 0, seed) for seed in (7, 8)])
    tuning = tuned(lambda task: tuner, replace(task_of(PLANE, 10), deterministic=True))
    assert [trial.seed for _, trial, _ in tuning.trials] == [1]
    assert [trial.seed for trial, _ in tuner.told[0]] == [7, 8]


@every_tuner
@pytest.mark.parametrize("instances", [1, 7])
@pytest.mark.parametrize("start", [(), ({"x": 0.9, "y": 0.5},)], ids=["no-start", "start"])
def test_the_allowance_goes_to_other_configurations(tuner, instances, start):
    task = replace(task_of(PLANE, 300, instances, start=start), deterministic=True)
    tuning = tuned(tuner, task)
    assert {trial.seed for _, trial, _ in tuning.trials} == {1}
    assert distinct_runs(tuning) == 300
    assert tuning.configuration["x"] == pytest.approx(0.3, abs=0.15)


@every_tuner
def test_it_ends_with_the_best_once_nothing_is_left(tuner):
    def cost(trial):
        return 1 + abs(trial.configuration["x"] - 0.3) + trial.configuration["n"] / 100

    tuning = tuned(tuner, replace(task_of(GRID, 1000, instances=3), deterministic=True), cost)
    assert len(tuning.trials) == distinct_runs(tuning) == 32 * 3
    assert tuning.configuration == {"x": 0.3, "n": 1}


@every_tuner
def test_it_ends_under_an_allowance_of_time_too(tuner):
    tuning = timed(tuner, timed_task(GRID, 1e5, instances=3, deterministic=True))
    assert sum(not run.capped for _, _, run in tuning.trials) == 32 * 3
    assert tuning.configuration["x"] == 0.3
