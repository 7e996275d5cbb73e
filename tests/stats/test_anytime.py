"""The integral objective and the running times to targets, against values worked out by hand."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import deadheat
from deadheat.core.errors import DeadheatError
from deadheat.core.measures import Analysis
from deadheat.report.text.answer import verdict_text
from deadheat.report.text.methods import methods
from deadheat.report.view import class_views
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


@pytest.mark.parametrize("maximize", [False, True])
def test_an_instance_that_no_run_solves_has_the_ceilings_error(evidence_of, maximize):
    best = -5000.0 if maximize else 5000.0
    evidence = evidence_of({"a": [[{0: best}], [{}]]}, 10, maximize, reference=best)
    assert integral(evidence).runs["error"].tolist() == [0, 1]
    assert integral(evidence, error="absolute").runs["error"].tolist() == [0, np.inf]
    evidence.instances["worst_cost"] = best + 70
    assert integral(evidence, error="absolute").runs["error"].tolist() == [0, 70]


def test_runs_that_never_leave_the_ceiling_are_in_no_dead_heat(evidence_of):
    evidence = evidence_of({"a": [[{1: 26}]] * 8, "b": [[{1: 900}]] * 8}, 10, reference=10.0)
    found = integral(evidence, margin=0.01)
    assert found.pairwise["verdict"].tolist() == ["undecided"]
    assert "In 100% of the runs the error never fell below 100%" in verdict_text(found, None)
    assert "p-values on the integrals" in methods(class_views(found), None)


def stalling_log(*closing_rows):
    """`greedy` reaches the best in one run of ten, and otherwise logs nothing after work 10."""
    rows = [("greedy", run, 10, 150 if run else 100) for run in range(10)]
    rows += [("steady", run, 500, 100) for run in range(10)]
    rows += [(name, run, 1, 200) for name, run, _, _ in rows]
    rows += [("greedy", run, *row) for run in range(1, 10) for row in closing_rows]
    return pd.DataFrame(rows, columns=["algorithm", "run", "work", "cost"]).assign(instance="i")


@pytest.mark.parametrize(
    ("closing_rows", "expected"), [([], 9010), ([(40, 150)], 370), ([(2000, 150)], 9010)]
)
def test_a_run_whose_log_stops_at_an_improvement_counts_with_its_budget(closing_rows, expected):
    results = deadheat.compare(stalling_log(*closing_rows), budget=1000, targets=0)
    assert results.comparison.expected_times["expected_time"].tolist() == [expected, 500]
    assert results.instance("i").comparison.expected_times["expected_time"][0] == expected


def test_logs_that_are_judged_anew_keep_their_expected_times(tmp_path):
    deadheat.compare(stalling_log(), budget=1000).write_report(tmp_path)
    again = deadheat.compare([tmp_path / "traces.parquet", tmp_path / "tables/runs.csv"], targets=0)
    assert again.comparison.expected_times["expected_time"].tolist() == [9010, 500]


def test_the_advice_prices_a_run_with_no_logged_end_at_its_budget():
    rows = [
        (name, f"i{n}", 1, seconds, cost + (n + len(name)) % 2)
        for name in ("a", "bb")
        for n in range(8)
        for seconds, cost in ((1, 200), (2, 100))
    ]
    log = pd.DataFrame(rows, columns=["algorithm", "instance", "run", "cpu_seconds", "cost"])
    plan = deadheat.compare(log, budget=3600).comparison.advice.iloc[0]
    assert plan["cpu_hours"] == pytest.approx(plan["test_runs"])
