"""The loop, driven by tuners that a user might write."""

import math
import random
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from deadheat.core.errors import DeadheatError
from deadheat.core.parameters import Choices, Range
from deadheat.core.runs import Status
from deadheat.tuning.iterated_race import IteratedRace
from deadheat.tuning.loop import tune
from deadheat.tuning.model_race import ModelRace
from deadheat.tuning.task import Observation, Trial
from tests.tuning.toys import MIDDLE, PLANE, Scripted, bowl, space_of, task_of, tuned


def follow(tuner, allowance=100, space=PLANE):
    return tuned(lambda task: tuner, task_of(space, allowance))


def runs(*seeds):
    return [Trial(MIDDLE, 0, seed) for seed in seeds]


def test_the_allowance_cuts_a_round_short():
    tuner = Scripted(runs(1, 2), runs(3, 4, 5), runs(6))
    tuning = follow(tuner, allowance=3)
    assert [(number, trial.seed) for number, trial, _ in tuning.trials] == [(0, 1), (0, 2), (1, 3)]
    assert [len(results) for results in tuner.told] == [2, 1]


def test_a_repeated_trial_is_answered_without_a_run():
    respelt = Trial({"y": np.float64(0.5), "x": 0.5}, np.int64(0), 1)
    tuner = Scripted(runs(1, 1), [respelt], lookahead=1)
    ((_, _, run),) = follow(tuner).trials
    assert [told for results in tuner.told for _, told in results] == [run.cost] * 3


def test_a_truth_value_may_come_from_numpy():
    tuner = Scripted(best={"x": np.True_})
    assert follow(tuner, space=space_of(x=Choices((False, True)))).configuration["x"] is True


def test_a_tuner_that_only_repeats_itself_is_stopped():
    tuner = Scripted()
    tuner.ask = lambda runs_left: runs(1)
    assert len(follow(tuner).trials) == 1


@pytest.mark.parametrize(("lookahead", "calls"), [(0, "atatatat"), (2, "aaatattt")])
def test_lookahead_keeps_rounds_in_flight(lookahead, calls):
    tuner = Scripted(*(runs(seed) for seed in range(1, 5)), lookahead=lookahead)
    follow(tuner, allowance=4)
    assert tuner.calls == calls


@pytest.mark.parametrize("make_tuner", [IteratedRace, ModelRace])
def test_the_outcome_does_not_depend_on_workers_or_timing(make_tuner):
    def straggle(trial):
        time.sleep(random.random() / 500)
        return Observation(bowl(trial), 1, Status.OK)

    task = task_of(PLANE, 200)
    with ThreadPoolExecutor(8) as pool:
        parallel = tune(make_tuner, task, lambda trial, cap: pool.submit(straggle, trial).result)
    assert parallel == tuned(make_tuner, task)


def test_a_tuner_cannot_rewrite_the_record():
    tuner = Scripted(runs(1))
    tuner.tell = lambda results: results[0][0].configuration.clear()
    assert follow(tuner).trials[0][1].configuration == MIDDLE


def test_incumbents_are_recorded_as_they_change():
    tuner = Scripted(runs(1, 2), runs(3), runs(4))
    tuner.best = lambda: MIDDLE if len(tuner.told) < 3 else {"x": 0, "y": 0.5}
    assert follow(tuner).incumbents == [(2, MIDDLE), (4, {"x": 0, "y": 0.5})]


@pytest.mark.parametrize(
    ("proposal", "message"),
    [
        (None, r"ask\(\) returned None"),
        (runs(1)[0], "Return a list of Trial"),
        ([MIDDLE], r"Propose Trial\(configuration, instance, seed\)"),
        ([Trial(None, 0, 1)], "None at a forbidden point"),
        ([Trial({"x": 0.5}, 0, 1)], "y has no value"),
        ([Trial({"x": 2, "y": 0}, 0, 1)], "x is 2, but it must be a number from 0 to 1"),
        ([Trial({"x": math.nan, "y": 0}, 0, 1)], "x is nan"),
        ([Trial({"x": [1], "y": 0}, 0, 1)], r"x is \[1\]"),
        ([Trial({**MIDDLE, "z": 0}, 0, 1)], "'z' is no parameter"),
        ([Trial({1: 0}, 0, 1)], "'1' is no parameter"),
        ([Trial(MIDDLE, 10, 1)], "instance 10. Use a whole number from 0 to 9"),
        ([Trial(MIDDLE, -1, 1)], "instance -1"),
        ([Trial(MIDDLE, 0, 0)], "seed 0"),
        ([Trial(MIDDLE, 0, 1.5)], "seed 1.5"),
    ],
)
def test_a_bad_proposal_is_named(proposal, message):
    with pytest.raises(DeadheatError, match=message):
        follow(Scripted(proposal))


@pytest.mark.parametrize(
    ("tuner", "message"),
    [
        (object(), "has no method ask"),
        (Scripted(lookahead=-1), "lookahead is -1"),
        (Scripted(best={"x": 7, "y": 0}), "x is 7"),
    ],
)
def test_a_bad_tuner_is_named(tuner, message):
    with pytest.raises(DeadheatError, match=message):
        follow(tuner)


def test_a_space_with_no_free_parameter_spends_nothing():
    tuning = tuned("model-race", task_of(space_of(x=Choices(("only",))), 100))
    assert (tuning.configuration, tuning.trials) == ({"x": "only"}, [])


@pytest.mark.parametrize(
    ("domain", "value", "at_edge"),
    [
        (Range(0, 1), 0.99, True),
        (Range(0, 1), 0.9, False),
        (Range(0.001, 1, log=True), 0.01, False),
        (Range(1, 5, integer=True), 5, True),
        (Range(0, 1, integer=True), 1, False),
        (Choices((1, 2, 3), ordered=True), 1, True),
        (Choices((1, 2, 3)), 1, False),
    ],
)
def test_a_value_at_the_edge_is_noted(domain, value, at_edge):
    tuner = Scripted([Trial({"x": value}, 0, 1)], best={"x": value})
    assert follow(tuner, space=space_of(x=domain)).at_edge == ("x",) * at_edge
