"""The tests' p-values, against scipy and against enumeration."""

from itertools import combinations, product

import numpy as np
import pytest
from scipy import stats

from deadheat.core.measures import Analysis
from deadheat.stats.analyse import analyse
from deadheat.stats.design import instances_needed, runs_needed
from deadheat.stats.run_index import RunIndex
from deadheat.stats.significance.over_repeats import RepeatTest
from deadheat.stats.significance.pairwise_ranks import PairwiseRanks
from deadheat.stats.significance.permutations import Family
from deadheat.stats.significance.verdicts import Verdicts, holm

FAMILY = Family(pairs=1, alpha=0.05, seed=0)


def on_one_instance(a, b):
    index = RunIndex(np.array([[[a.shape[-1]], [b.shape[-1]]]]))
    return Verdicts(index, np.atleast_2d(np.concatenate([a, b], axis=-1)).astype(float), FAMILY)


def on_a_class(costs):
    """`costs` is [point, instance, algorithm, run]."""
    index = RunIndex(np.full((*costs.shape[1:3], 1), costs.shape[3]))
    family = Family(len(index.pairs), 0.05, seed=0)
    return Verdicts(index, costs.reshape(len(costs), -1).astype(float), family)


@pytest.mark.parametrize(
    ("m", "n", "method"),
    [
        (1, 1, "exact"),
        (10, 10, "exact"),
        (90, 7, "exact"),
        (30, 30, "exact"),
        (40, 60, "asymptotic"),
    ],
)
def test_mann_whitney_agrees_with_scipy(m, n, method):
    rng = np.random.default_rng(m)
    a, b = rng.normal(0, 1, m), rng.normal(0.4, 1, n)
    verdicts = on_one_instance(a, b)
    both, less, greater = (
        stats.mannwhitneyu(a, b, alternative=side, method=method)
        for side in ("two-sided", "less", "greater")
    )
    assert verdicts.p_values[0] == pytest.approx(both.pvalue)
    assert verdicts.pairwise_ranks.p_a_better[0, 0] == pytest.approx(1 - both.statistic / (m * n))
    confidence = 1 - less.pvalue if less.pvalue < greater.pvalue else greater.pvalue
    assert verdicts.confidence[0, 0] == pytest.approx(confidence)


@pytest.mark.parametrize("seed", range(5))
def test_mann_whitney_is_exact_among_ties(seed):
    rng = np.random.default_rng(seed)
    a, b = rng.integers(0, 3, 5), rng.integers(1, 4, 8)
    ranks = stats.rankdata(np.concatenate([a, b]))
    expected = stats.permutation_test((ranks[:5], ranks[5:]), lambda a, b, axis: a.sum(axis))
    assert on_one_instance(a, b).p_values[0] == pytest.approx(expected.pvalue)


def test_large_samples_of_few_values_do_not_trust_the_normal_curve():
    a, b = np.zeros(100), np.repeat([0, 1], [96, 4])
    assert stats.mannwhitneyu(a, b).pvalue < 0.05
    exact = stats.fisher_exact([[100, 0], [96, 4]]).pvalue
    assert on_one_instance(a, b).p_values[0] == pytest.approx(exact, abs=0.02)


def test_identical_results_are_level():
    verdicts = on_one_instance(np.ones(10), np.ones(10))
    assert (verdicts.p_values[0], verdicts.confidence[0, 0]) == (1, 0.5)


@pytest.mark.parametrize(("instances", "tolerance"), [(7, 1e-12), (13, 1e-12), (16, 0.02)])
def test_sign_flips_agree_with_scipy(instances, tolerance):
    costs = np.random.default_rng(instances).integers(0, 9, (1, instances, 2, 4))
    costs[:, :, 1] += 1
    leads = 8 - stats.mannwhitneyu(costs[0, :, 0], costs[0, :, 1], axis=1).statistic
    expected = stats.permutation_test(
        (leads,), np.sum, permutation_type="samples", n_resamples=np.inf
    )
    assert on_a_class(costs).p_values[0] == pytest.approx(expected.pvalue, abs=tolerance)


def test_the_axis_verdict_on_a_class_has_exactly_its_level():
    """Of all 256 ways to swap the sides on 8 instances, 5% allow 12 to have a winner."""
    costs = np.random.default_rng(0).random((6, 8, 2, 9))
    named = 0
    for swapped in product([False, True], repeat=8):
        swap = np.array(swapped)[:, None, None]
        named += on_a_class(np.where(swap, costs[:, :, ::-1], costs)).over_time.any()
    assert named == 12


def test_the_axis_verdict_on_one_instance_keeps_its_level_exactly():
    costs = np.random.default_rng(0).random((3, 11))
    sides = [np.isin(range(11), chosen) for chosen in combinations(range(11), 5)]
    named = [on_one_instance(costs[:, a], costs[:, ~a]).over_time.any() for a in sides]
    assert 0.02 < np.mean(named) <= 0.05


@pytest.mark.parametrize("effects", [0, 1])
def test_the_crossed_test_follows_its_formula(effects):
    rng = np.random.default_rng(0)
    costs = rng.random((12, 2, 5, 3))
    costs += effects * (rng.random((12, 2, 1, 1)) / 2 + rng.random((2, 5, 1)) / 4)
    ranks = stats.rankdata(costs.reshape(12, -1), axis=1).reshape(costs.shape).mean(axis=3)
    gaps = ranks[:, 1].mean(axis=1) - ranks[:, 0].mean(axis=1)
    by_instance = gaps.var(ddof=1) / 12
    lost = costs[..., None] > costs[:, ::-1].reshape(12, 2, 1, 1, 15)
    placements = 30 * lost.mean(axis=(0, 3, 4))
    sides = np.max([each.var(axis=1, ddof=1) for each in (ranks.mean(axis=0), placements)], axis=0)
    by_repeat, welch = sides.sum() / 5, 4 * sides.sum() ** 2 / (sides**2).sum()
    variance = by_instance + by_repeat
    residuals = ranks - ranks.mean(axis=0)
    residuals -= residuals.mean(axis=2, keepdims=True)
    noise = (residuals**2).sum() / (11 * 4) / (12 * 5)
    t = abs(gaps.mean()) / np.sqrt(max(variance - noise, by_instance, by_repeat))
    index = RunIndex(np.full((12, 2, 5), 3))
    test = RepeatTest(PairwiseRanks(index, index.pairs, costs.reshape(1, -1)).leads, FAMILY)
    least, most = (2 * stats.t.sf(t, df=min(welch, each)) for each in (8, 7.7))
    assert least - 1e-12 <= test.p_values[0, 0] <= most + 1e-12


def test_the_crossed_test_keeps_near_its_level_where_only_one_side_is_tuned():
    rng, index = np.random.default_rng(0), RunIndex(np.ones((20, 2, 10), dtype=int))
    costs = rng.normal(0, 0.5, (4000, 20, 2, 10))
    costs[:, :, 0] += rng.normal(0, 2, (4000, 1, 10))
    test = RepeatTest(PairwiseRanks(index, index.pairs, costs.reshape(4000, -1)).leads, FAMILY)
    assert np.mean(test.p_values <= 0.05) <= stats.binom.ppf(0.999, 4000, 0.05) / 4000


@pytest.mark.parametrize("level", [0.05, 0.05 / 3, 0.05 / 6, 0.05 / 15])
@pytest.mark.parametrize("instances", [1, 20])
def test_the_crossed_test_keeps_its_level_where_tunings_decide_everything(level, instances):
    """Each of the 252 ways to share out ten tunings of fixed quality is as likely as another."""
    orders = [[*a, *(n for n in range(10) if n not in a)] for a in combinations(range(10), 5)]
    costs = np.tile(np.array(orders, dtype=float), instances)
    index = RunIndex(np.ones((instances, 2, 5), dtype=int))
    test = RepeatTest(PairwiseRanks(index, index.pairs, costs).leads, FAMILY)
    assert np.mean(test.p_values <= level) <= level


def test_holm():
    assert holm(np.array([0.04, 0.01, 0.03, 0.01])) == pytest.approx([0.06, 0.04, 0.06, 0.04])


@pytest.mark.parametrize(("algorithms", "instances"), [(2, 6), (4, 8), (6, 10), (12, 12)])
def test_the_sizes_needed_are_just_enough(algorithms, instances):
    def clean_sweep_wins(instances, runs):
        costs = np.arange(instances * algorithms * runs).reshape(1, instances, algorithms, runs)
        return on_a_class(costs).at_budget.any()

    runs = runs_needed(algorithms, 0.05)
    assert instances_needed(algorithms, 0.05) == instances
    assert clean_sweep_wins(instances, 1) and not clean_sweep_wins(instances - 1, 1)
    assert clean_sweep_wins(1, runs) and not clean_sweep_wins(1, runs - 1)


def test_few_runs_of_one_algorithm_leave_the_others_enough(evidence_of):
    results = {"a": [[100, 101, 102]], "b": [[100, 101, 102] * 7], "c": [[100, 101, 102] * 7]}
    found = analyse(evidence_of(results), Analysis(margin=0.5))
    assert found.classes["enough"].all()
    assert found.pairwise["verdict"].tolist() == ["undecided", "undecided", "dead heat"]
