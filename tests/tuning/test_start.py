"""`model-race` from a starting configuration, and the duel that ends it."""

import math

import numpy as np
import pytest

from deadheat.core.measures import Statistic
from deadheat.core.parameters import Range
from deadheat.tuning.duel import judge_duel
from tests.tuning.toys import (
    PLANE,
    THREE_POINTS,
    configurations,
    luck,
    slope,
    space_of,
    task_of,
    timed,
    timed_task,
    tuned,
)

GOOD, POOR = {"x": 0.3, "y": 0.5}, {"x": 0.9, "y": 0.5}


def duel_of(costs, **settings):
    task = task_of(PLANE, 100, **settings)
    return judge_duel(task, GOOD, POOR, [0] * len(costs), np.array(costs, dtype=float))


def test_the_standard_error_is_that_of_paired_differences():
    rng = np.random.default_rng(1)
    costs = rng.uniform(10, 1000, (100, 1)) + rng.normal(size=(100, 2))
    assert duel_of(costs).standard_error == pytest.approx(2**0.5 / 10, rel=0.25)


def test_a_tie_or_a_slight_lead_keeps_the_start():
    assert duel_of([(1, 1)] * 20).winner == duel_of([(1, 2), (2, 0.99)] * 10).winner == GOOD


def test_a_few_blocks_make_no_clear_win():
    assert not duel_of([(2, 1)] * 3).is_clear_win
    assert duel_of([(2, 1)] * 10).is_clear_win


@pytest.mark.parametrize(
    ("statistic", "winner"),
    [(Statistic(), GOOD), (Statistic("quantile", 0.5), POOR), (Statistic("below", 1.5), POOR)],
)
def test_the_duel_goes_by_the_statistic(statistic, winner):
    assert duel_of([(2, 1)] * 18 + [(2, 50)] * 2, statistic=statistic).winner == winner


def test_a_start_is_kept_where_ranks_favour_others_that_fail_now_and_then():
    space = space_of(**{f"p{i}": Range(0, 1) for i in range(4)})
    start = dict.fromkeys(space.by_name, 0.5)

    def cost(trial):
        chance = luck(trial)
        if trial.configuration == start:
            return 1.1 + chance.gauss(0, 0.02)
        return 1 + chance.gauss(0, 0.02) + 5 * (chance.random() < 0.15)

    for seed in range(1, 5):
        tuning = tuned("model-race", task_of(space, 300, seed=seed, start=(start,)), cost)
        assert (tuning.configuration, tuning.start_outcome) == (start, "kept")
        assert tuning.duel.blocks == 30


def test_a_poor_start_is_beaten_and_costs_few_runs():
    tuning = tuned("model-race", task_of(PLANE, 400, start=(POOR,)))
    assert tuning.configuration["x"] == pytest.approx(0.3, abs=0.05)
    assert (tuning.start_outcome, len(tuning.trials)) == ("beaten", 400)
    assert configurations(tuning).count(POOR) < 30


def test_the_duel_finishes_capped_runs_and_so_sees_timeouts():
    def time(trial):
        if trial.configuration == GOOD:
            return 2 * slope(trial)
        return math.inf if luck(trial).random() < 0.2 else slope(trial)

    tuning = timed("model-race", timed_task(PLANE, 4000, cutoff=50, start=(GOOD,)), time)
    assert tuning.start_outcome == "kept"
    assert tuning.duel.challenger_value > 10 * tuning.duel.start_value


@pytest.mark.parametrize(
    ("tuner", "start", "outcome"),
    [
        ("model-race", (), None),
        ("model-race", ({"x": 0.3},), "kept"),
        ("model-race", ({"x": 0.9}, {"x": 0.3}), "kept"),
        ("model-race", ({"x": 0.9},), "beaten"),
        ("f-race", ({"x": 0.9},), "replaced"),
        ("none", ({"x": 0.9},), "kept"),
    ],
)
def test_the_record_says_what_became_of_the_start(tuner, start, outcome):
    assert tuned(tuner, task_of(THREE_POINTS, 200, start=start)).start_outcome == outcome
