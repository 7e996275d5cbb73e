"""The integral objective and the running times to targets, against values worked out by hand."""

from dataclasses import replace

import numpy as np
import pytest

from deadheat.core.errors import DeadheatError
from deadheat.core.measures import Analysis
from deadheat.stats.analyse import analyse
from deadheat.stats.integral_cost import averaged_cost


def integral(evidence, **analysis):
    return analyse(replace(evidence, objective="integral"), Analysis(**analysis))


def test_the_integral_counts_no_solution_and_any_worse_one_as_an_error_of_1(evidence_of):
    runs = [{2: 150, 6: 110}, {1: 900, 5: 100}, {}, {0: 100}, {5: 120, 10.1: 100}]
    found = integral(evidence_of({"a": [runs]}, budget=10, reference=100.0))
    assert found.runs["error"].tolist() == pytest.approx([0.2 + 0.2 + 0.04, 0.5, 1, 0, 0.6])
    assert found.runs["cost"].tolist() == [110, 100, np.inf, 100, 100]


def test_the_absolute_integral_begins_at_the_worst_first_solution(evidence_of):
    found = integral(evidence_of({"a": [[{0: 8, 5: -2}]], "b": [[{2: 0}]]}, budget=10))
    assert found.runs["error"].tolist() == pytest.approx([5, 0.2 * 10 + 0.8 * 2])


def test_the_quick_one_wins_the_integral_and_the_slow_one_the_final_cost(evidence_of):
    results = {"quick": [[{0.1: 105}]] * 8, "slow": [[{0.1: 180, 9: 100}]] * 8}
    evidence = evidence_of(results, budget=10)
    assert analyse(evidence, Analysis()).pairwise["winner"].tolist() == ["slow"]
    found = integral(evidence)
    assert found.pairwise["winner"].tolist() == ["quick"]
    assert found.summary["mean_rank"].tolist() == [1, 2]


@pytest.mark.parametrize("maximize", [False, True])
def test_tuning_and_judging_agree_with_a_sum_over_a_fine_grid(evidence_of, maximize):
    rng, best = np.random.default_rng(0), -100.0 if maximize else 100.0
    runs = [
        dict(
            zip(
                np.sort(rng.uniform(0, 10, n)),
                best + np.sort(rng.uniform(0, 150, n))[::-1],
                strict=True,
            )
        )
        for n in rng.integers(1, 9, 30)
    ]
    found = integral(evidence_of({"a": [runs]}, 10, maximize, reference=best), error="relative")
    grid = np.linspace(0, 10, 20001)[:, None]
    for run, error in zip(runs, found.runs["error"], strict=True):
        efforts, costs = list(run), list(run.values())
        so_far = np.where(grid >= efforts, costs, np.inf).min(axis=1)
        assert error == pytest.approx(np.minimum((so_far - best) / 100, 1).mean(), abs=1e-4)
        assert averaged_cost(costs, efforts, 10, best + 100) == pytest.approx(best + 100 * error)


def test_the_expected_time_charges_failed_runs_to_those_that_succeed(evidence_of):
    results = {"a": [[{1: 110, 4: 100}, {2: 105}], [{3: 150}, {5: 101}]]}
    evidence = evidence_of(results, budget=10, reference=100.0)
    evidence.runs.loc[2, "cpu_seconds"] = 6
    found = analyse(evidence, Analysis(targets=(0.1, 0.01, 0)))
    assert found.expected_times["expected_time"].tolist() == [14 / 3, 25 / 2, 30]
    assert found.expected_times["reached"].tolist() == [3, 2, 1]
    last = found.instance_expected_times.query("target == 0")
    assert last["expected_time"].tolist() == [14, np.inf]
    curve = found.target_distribution
    hits = np.array([1, 4, 4, 2, 5, 5])
    expected = (hits <= curve["effort"].to_numpy()[:, None]).sum(axis=1) / 12
    assert curve["reached"].tolist() == pytest.approx(expected)


def test_the_table_by_instance_has_best_gap_and_time_to_best(evidence_of):
    results = {"a": [[{1: 110, 4: 98}, {2: 106}]], "b": [[{3: 120}, {}]]}
    rows = analyse(evidence_of(results, budget=10, reference=100.0), Analysis()).by_instance
    assert rows["best"].tolist() == [98, 120]
    assert rows["gap"].tolist() == pytest.approx([0.02, np.inf])
    assert rows["time_to_best"].tolist() == [3, 3]


def test_final_results_have_no_anytime_measure(evidence_of):
    evidence = evidence_of({"a": [[1, 2]]})
    with pytest.raises(DeadheatError, match="only final results"):
        integral(evidence)
    with pytest.raises(DeadheatError, match="remove the targets"):
        analyse(evidence, Analysis(targets=(0.1,)))
