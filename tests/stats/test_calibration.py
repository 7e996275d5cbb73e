"""The short form of benchmarks/calibration.py, on the same seeds as its first experiments."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from scipy.stats import binom

from benchmarks import calibration
from benchmarks.calibration import ALPHA, FIRST_IS_BETTER, INTERVALS, NO_DIFFERENCE, STATISTICS
from benchmarks.simulated_classes import FIRST_IS_BETTER_OVERALL, NONE_BETTER_OVERALL
from deadheat.stats.significance.over_instances import InstanceTest

COUNT = 100


def allowed(experiments):
    """A procedure that keeps its level passes this rate once in a thousand tries."""
    return binom.ppf(0.999, experiments, ALPHA) / experiments


@cache
def false_winners(case):
    return calibration.false_winners(NO_DIFFERENCE[case], COUNT)


@pytest.mark.parametrize("case", NO_DIFFERENCE)
@pytest.mark.slow
def test_false_winners_are_rare(case):
    assert false_winners(case).at_budget <= allowed(COUNT)
    assert false_winners(case).over_time <= allowed(COUNT)


@pytest.mark.slow
def test_false_winners_are_rare_over_all_cases():
    at_budget, over_time, pointwise = np.mean([false_winners(c) for c in NO_DIFFERENCE], axis=0)
    assert max(at_budget, over_time) <= allowed(COUNT * len(NO_DIFFERENCE))
    assert pointwise > 0.25  # so the same check does catch a test without the correction


@pytest.mark.parametrize("case", ["1 run against 20, heavy ties, 10 instances", "tuned"])
def test_flipping_instances_alone_would_fail(case):
    world = NO_DIFFERENCE.get(case, replace(calibration.TUNED, tuning=1))
    experiments = calibration.experiments(world, COUNT, traces=False)
    p_values = [
        InstanceTest(each.verdicts.pairwise_ranks.leads.by_instance, each.family).p_values
        for each in experiments
    ]
    assert np.mean(np.array(p_values) <= ALPHA) > allowed(COUNT)


@pytest.mark.parametrize("case", FIRST_IS_BETTER)
def test_true_winners_are_found(case):
    at_budget, over_time = calibration.power(FIRST_IS_BETTER[case], 40)
    assert at_budget >= 0.6
    assert over_time >= 0.3


@pytest.mark.parametrize("case", INTERVALS)
@pytest.mark.slow
def test_intervals_cover(case):
    coverage = [calibration.coverage(INTERVALS[case], each, COUNT) for each in STATISTICS.values()]
    assert np.min(coverage) >= 1 - allowed(COUNT)
    assert np.mean(coverage) >= 1 - allowed(COUNT * len(STATISTICS))


@pytest.mark.slow
def test_false_winners_are_rare_with_censored_times():
    rates = [calibration.time_verdicts(world, COUNT) for world in calibration.SAME_SPEED.values()]
    any_winner = [each.any_winner for each in rates]
    assert max(any_winner) <= allowed(COUNT)
    assert np.mean(any_winner) <= allowed(COUNT * len(rates))


@pytest.mark.slow
@pytest.mark.parametrize("case", calibration.FIRST_IS_FASTER)
def test_faster_solvers_win_and_are_not_overrated(case):
    rates = calibration.time_verdicts(calibration.FIRST_IS_FASTER[case], 40)
    assert rates.first_wins >= 0.6
    assert rates.overrated <= allowed(40)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("worlds", "settings"),
    [
        (calibration.WITH_A_CONTROL, {"control": "a0"}),
        (calibration.BY_THE_INTEGRAL, {"objective": "integral"}),
    ],
    ids=["control", "integral"],
)
def test_other_verdicts_keep_their_level_and_have_power(worlds, settings):
    false = [
        calibration.false_winners(calibration.levelled(world), 50, **settings)[:2]
        for world in worlds.values()
    ]
    assert np.max(false) <= allowed(50)
    assert np.mean(false, axis=0).max() <= allowed(50 * len(worlds))
    assert all(calibration.power(world, 20, **settings)[0] >= 0.6 for world in worlds.values())


@pytest.mark.slow
def test_false_winners_over_all_classes_are_rare():
    rates = [calibration.overall_verdicts(c, 50).any_winner for c in NONE_BETTER_OVERALL.values()]
    assert max(rates) <= allowed(50)
    assert np.mean(rates) <= allowed(50 * len(rates))


@pytest.mark.parametrize("case", FIRST_IS_BETTER_OVERALL)
def test_true_winners_over_all_classes_are_found(case):
    assert calibration.overall_verdicts(FIRST_IS_BETTER_OVERALL[case], 20).first_wins >= 0.6
