import numpy as np
import pytest
from scipy import stats

from deadheat.core.measures import Analysis, Statistic
from deadheat.stats.analyse import analyse

MEDIAN = Statistic("quantile", 0.5)
INF = np.inf


@pytest.fixture
def interval(evidence_of):
    def of(errors, statistic):
        evidence = evidence_of({"a": errors}, reference=0)
        summary = analyse(evidence, Analysis("absolute", statistic)).summary
        return summary.loc[0, ["value", "low", "high"]].tolist()

    return of


def test_the_mean_of_symmetric_errors_has_students_interval_over_instances(interval):
    means = np.arange(10.0, 18)
    expected = stats.ttest_1samp(means, 0).confidence_interval()
    found = interval([[mean - 5, mean + 5] for mean in means], Statistic())
    assert found == pytest.approx([means.mean(), *expected])


def test_a_long_tail_lengthens_its_own_side(interval):
    value, low, high = interval([[10, 10, 11, 11, 12, 20]], Statistic())
    assert high - value > 1.5 * (value - low)


def test_a_probability_on_one_instance_has_the_exact_interval(interval):
    expected = stats.binomtest(3, 10).proportion_ci()
    assert interval([range(10)], Statistic("below", 3)) == pytest.approx([0.3, *expected])


@pytest.mark.parametrize(("runs", "level"), [(10, 0.5), (25, 0.75), (200, 0.1)])
def test_a_quantile_on_one_instance_has_the_exact_interval(interval, runs, level):
    errors = np.random.default_rng(runs).random(runs)
    expected = stats.quantile_test(errors, p=level).confidence_interval()
    found = interval([errors], Statistic("quantile", level))
    assert found == pytest.approx([np.quantile(errors, level), *expected])


@pytest.mark.parametrize("statistic", [Statistic(), MEDIAN])
def test_one_run_bounds_nothing(interval, statistic):
    assert interval([[3]], statistic) == [3, 0, INF]


def test_instances_weigh_equally(interval):
    errors = [[1] * 30, [5], [5, 5]]
    assert interval(errors, Statistic())[0] == pytest.approx(11 / 3)
    assert interval(errors, Statistic("below", 2))[0] == pytest.approx(1 / 3)
    assert interval(errors, MEDIAN)[0] > 4


def test_a_median_outlives_a_failure(interval):
    errors = [[*range(1, 11), INF]]
    assert interval(errors, Statistic()) == [INF, INF, INF]
    assert interval(errors, MEDIAN) == [6, 2, 10]


def test_the_difference_is_paired_by_instance(evidence_of):
    a = 100.0 * np.arange(1, 9)
    b = a + np.arange(8)
    evidence = evidence_of({"a": a[:, None], "b": b[:, None]}, reference=0)
    pair = analyse(evidence, Analysis("absolute")).pairwise.iloc[0]
    expected = stats.ttest_rel(a, b).confidence_interval()
    assert (pair.difference_low, pair.difference_high) == pytest.approx(tuple(expected))
