"""Caps in `model-race`, and what it learns from capped runs."""

import math
from dataclasses import replace

import numpy as np
import pytest

from deadheat.core.errors import DeadheatError
from deadheat.core.runs import Status
from deadheat.tuning.model.caps import Caps
from deadheat.tuning.model.cube import Cube
from deadheat.tuning.model.times import TimeBelief
from deadheat.tuning.task import CappedTrial, Observation
from tests.tuning.toys import MIDDLE, PLANE, Scripted, observations, slope, timed, timed_task


def belief_after(log_time, cap):
    """Twelve random rounds on two instances, with noise of standard deviation 0.5."""
    rng, cube = np.random.default_rng(1), Cube(PLANE)
    belief = TimeBelief(timed_task(PLANE, 1e9, cutoff=1e6, instances=2), cube, rng)
    for instance in [0, 1] * 6:
        points = cube.spread_out(30, rng)
        times = np.exp(log_time(points[:, 0], instance) + rng.normal(0, 0.5, 30))
        runs = [Observation(min(t, cap), min(t, cap), Status.OK, t > cap) for t in times]
        belief.observe(points, [instance], [runs], True)
    return belief


def test_a_capped_run_counts_as_longer_than_its_cap_and_as_no_timeout():
    belief = belief_after(lambda x, instance: 3 * x, cap=math.exp(1.5))
    low, high = belief.posterior.mean(np.array([[0.1, 0.5], [0.7, 0.5]]))
    assert high - low == pytest.approx(1.8, abs=0.3)
    assert belief.kernel.noise**0.5 == pytest.approx(0.5, abs=0.1)


def test_a_harder_instance_gets_a_longer_cap():
    belief = belief_after(lambda x, instance: x + 3 * instance, cap=math.inf)
    easy, hard = Caps(belief).for_round(30, progress=0.5)
    assert math.log(hard / easy) == pytest.approx(3, abs=0.5)


def test_capping_buys_more_runs_and_leaves_most_uncapped():
    task = timed_task(PLANE, 1000, cutoff=200)
    capped, uncapped = timed("model-race", task), timed("model-race", replace(task, capping=False))
    assert 0 < np.mean([run.capped for run in observations(capped)]) < 0.5
    assert not any(run.capped for run in observations(uncapped))
    assert len(capped.trials) > len(uncapped.trials)
    assert capped.configuration["x"] == pytest.approx(0.3, abs=0.05)


def test_an_instance_that_nothing_solves_does_not_use_up_the_allowance():
    task = timed_task(PLANE, 2000, cutoff=200)
    tuning = timed("model-race", task, lambda t: slope(t) if t.instance else math.inf)
    assert sum(run.effort for _, trial, run in tuning.trials if not trial.instance) < 1000
    assert tuning.configuration["x"] == pytest.approx(0.3, abs=0.05)


def test_caps_grow_until_runs_solve():
    tuning = timed("model-race", timed_task(PLANE, 300, cutoff=20), lambda t: 4 * slope(t))
    assert observations(tuning)[0].capped
    assert tuning.configuration["x"] == pytest.approx(0.3, abs=0.2)


def test_a_capped_run_is_made_again_only_for_a_longer_cap():
    tuner = Scripted([CappedTrial(MIDDLE, 0, 1, cap) for cap in (2, 1, 8, 50)])
    tuning = timed(lambda task: tuner, timed_task(PLANE, 1000), lambda trial: 5)
    assert [run.cost for run in observations(tuning)] == [2, 5]
    assert [cost for _, cost in tuner.told[0]] == [2, 2, 5, 5]


def test_a_bad_cap_is_named():
    with pytest.raises(DeadheatError, match="the cap 0"):
        timed(lambda task: Scripted([CappedTrial(MIDDLE, 0, 1, 0)]), timed_task(PLANE, 1000))
