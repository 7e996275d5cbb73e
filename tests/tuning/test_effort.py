"""An allowance of effort and the objective `time`, for every tuner."""

import random
import runpy
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

from deadheat.core.measures import Statistic
from deadheat.core.parameters import Choices
from deadheat.tuning.loop import tune
from tests.tuning.toys import (
    PLANE,
    SPENDERS,
    luck,
    maker,
    observations,
    slope,
    space_of,
    timed,
    timed_run,
    timed_task,
)

EXAMPLE = runpy.run_path(str(Path(__file__).parents[2] / "examples/own-tuner/tuner.py"))
every_tuner = pytest.mark.parametrize("tuner", [*SPENDERS, EXAMPLE["DifferentialEvolution"]])


@every_tuner
@pytest.mark.parametrize("objective", ["cost", "time"])
def test_the_last_run_is_the_first_to_reach_the_allowance(tuner, objective):
    task = replace(timed_task(PLANE, 1500), objective=objective)
    efforts = [run.effort for run in observations(timed(tuner, task))]
    assert sum(efforts[:-1]) < 1500 <= sum(efforts)


@every_tuner
def test_less_than_a_cutoff_pays_for_many_quick_runs(tuner):
    assert len(timed(tuner, timed_task(PLANE, 50), lambda trial: 1).trials) >= 50


@every_tuner
def test_the_outcome_does_not_depend_on_workers_or_timing(tuner):
    def straggle(trial, cap):
        time.sleep(random.random() / 1000)
        return timed_run(task, slope, trial, cap)

    task = timed_task(PLANE, 1000, start=({"x": 0.5, "y": 0.5},))
    with ThreadPoolExecutor(8) as pool:
        parallel = tune(maker(tuner), task, lambda *run: pool.submit(straggle, *run).result)
    assert parallel == timed(tuner, task)


def test_runs_are_queued_together_as_far_as_their_cutoffs_fit():
    task, queued, most = timed_task(PLANE, 1200), [], []

    def submit(trial, cap):
        queued.append(trial)
        most.append(len(queued))
        return lambda: timed_run(task, slope, queued.pop(0), cap)

    tune(maker("brute-force"), task, submit)
    assert max(most) == 12


@pytest.mark.parametrize("tuner", ["brute-force", "model-race"])
def test_runs_that_report_no_effort_cannot_go_on_for_ever(tuner):
    task = timed_task(PLANE, 100, capping=False)
    assert 1000 <= len(timed(tuner, task, lambda trial: 0).trials) <= 1001


@every_tuner
@pytest.mark.slow
def test_finds_a_quick_configuration(tuner):
    assert timed(tuner, timed_task(PLANE, 10_000, 30)).configuration["x"] == pytest.approx(
        0.3, abs=0.1
    )


def hasty_or_steady(trial):
    """Hasty takes half the time, but never ends on a fifth of the blocks."""
    noise = luck(trial).lognormvariate(0, 0.1)
    if trial.configuration["mode"] == "steady":
        return 2 * noise
    return noise if trial.instance % 5 else float("inf")


MODES = space_of(mode=Choices(("hasty", "steady")))


@pytest.mark.parametrize("tuner", ["brute-force", "model-race", "screen-and-select"])
def test_timeouts_count_with_their_penalty(tuner):
    task = timed_task(MODES, 1000, cutoff=5)
    assert timed(tuner, task, hasty_or_steady).configuration == {"mode": "steady"}


@pytest.mark.parametrize("tuner", ["brute-force", "model-race", "f-race", "iterated-race"])
def test_the_median_time_forgives_a_few_timeouts(tuner):
    task = timed_task(MODES, 1000, cutoff=5, statistic=Statistic("quantile", 0.5))
    assert timed(tuner, task, hasty_or_steady).configuration == {"mode": "hasty"}
