import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import stats

from deadheat.stats.ranks import mid_ranks
from deadheat.stats.significance.friedman import friedman


def test_a_race_of_four_configurations():
    costs = [(1, 2, 3, 4), (1, 3, 2, 4), (2, 1, 3, 4), (1, 2, 4, 3), (1, 2, 3, 3), (1, 3, 2, 4)]
    result = friedman(np.array(costs))
    assert result.rank_sums.tolist() == [7, 13, 17.5, 22.5]
    assert result.p_value == pytest.approx(0.004085385)
    assert result.critical_difference(0.05) == pytest.approx(5.307267)


def test_agrees_with_scipy_among_ties():
    costs = np.random.default_rng(0).integers(0, 4, (15, 5))
    result, expected = friedman(costs), stats.friedmanchisquare(*costs.T)
    assert (result.statistic, result.p_value) == pytest.approx(tuple(expected))


def test_all_equal_is_no_evidence():
    assert friedman(np.full((5, 3), np.inf)).p_value == 1


def test_one_instance_separates_nothing():
    assert friedman(np.array([[1, 2, 3]])).critical_difference(0.05) == np.inf


@given(arrays(float, (2, 3, 7), elements=st.sampled_from([-1.5, 0, 1, 2, np.inf])))
def test_mid_ranks_agree_with_scipy(values):
    assert (mid_ranks(values) == stats.rankdata(values, axis=-1)).all()
