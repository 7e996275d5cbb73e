import numpy as np
import pytest

from benchmarks.simulated_runs import World
from deadheat.core.measures import Analysis
from deadheat.stats.analyse import analyse
from deadheat.stats.traces import Traces

DEFAULT = Analysis()


def test_costs_so_far_equal_a_search_of_each_trace():
    evidence = World(3, 100, failures=0.1, step=0.3).evidence(0)
    rows = np.random.default_rng(0).permutation(len(evidence.runs))
    traces = Traces(evidence, rows)
    improvements = evidence.improvements
    efforts = np.sort(improvements.cpu_seconds.to_numpy()[:5])
    for effort, costs in zip(efforts, traces.costs_at(efforts), strict=True):
        best = improvements[improvements.cpu_seconds <= effort].groupby("row").cost.min()
        expected = best.reindex(rows, fill_value=np.inf)
        assert costs.tolist() == [float(f"{cost:.12g}") for cost in expected]


@pytest.mark.parametrize("trace", [{0: 2, 0.01: 1}, {0: 1}, {5: 1}, {1e-30: 1}])
def test_the_axis_is_logarithmic_and_ends_at_the_budget(evidence_of, trace):
    efforts = analyse(evidence_of({"a": [[trace]]}, budget=5), DEFAULT).curves.effort
    assert efforts.iloc[-1] == 5
    assert 0 < efforts[0] <= 0.5
    assert np.ptp(np.diff(np.log(efforts))) < 1e-9


@pytest.mark.parametrize(("instances", "runs"), [(1, 10), (10, 1)])
@pytest.mark.parametrize("sides", [("hare", "tortoise"), ("tortoise", "hare")])
def test_the_hare_wins_early_and_the_tortoise_late(evidence_of, instances, runs, sides):
    traces = {"hare": {0.1: 5}, "tortoise": {0.1: 9, 14: 1}}
    evidence = evidence_of(
        {name: [[traces[name]] * runs] * instances for name in sides}, budget=100
    )
    comparison = analyse(evidence, DEFAULT)
    over_time, effort = comparison.over_time, comparison.over_time.effort
    assert (over_time.winner == np.where(effort < 14, "hare", "tortoise")).all()
    assert (over_time.robust == ((effort >= 0.2) & (effort < 14) | (effort >= 28))).all()
    assert ((over_time.confidence > 0.95) == (over_time.winner == sides[0])).all()
    assert comparison.leaders.algorithm.tolist() == ["hare", "tortoise"]
    assert comparison.leaders.end[0] < 14 <= comparison.leaders.start[1]
    pair = comparison.pairwise.iloc[0]
    assert (pair.winner, pair.slowdown, pair.robust) == ("tortoise", 6, True)
    assert not analyse(evidence, Analysis(speed_factor=8)).pairwise.robust[0]


def test_an_invalid_run_loses_its_improvements(evidence_of):
    evidence = evidence_of({"a": [[{1: 3}]]}, budget=10)
    evidence.runs[["cost", "status"]] = np.inf, "invalid"
    comparison = analyse(evidence, DEFAULT)
    assert (comparison.curves.solved == 0).all()
    assert comparison.audit.invalid[0] == comparison.summary.failed[0] == 1


def test_no_solution_yet_is_no_better_than_a_poor_one(evidence_of):
    results = {"poor": [[{1: 15, 5: 2}]], "late": [[{9: 4}]]}
    evidence = evidence_of(results, budget=10, reference=0, random_cost=10)
    curves = analyse(evidence, DEFAULT).curves
    assert curves.value[curves.algorithm == "late"].unique().tolist() == [1.5, 1, 0.4]


def test_run_time_distributions(evidence_of):
    results = {"a": [[{1: 5, 2: 0}, {1: 5, 6: 3}, {1: 5, 8: 4}, {}]]}
    run_times = analyse(evidence_of(results, budget=10), DEFAULT).run_times
    reference, median = (rows for _, rows in run_times.groupby("target"))
    assert (reference.reached == (reference.effort >= 2) / 4).all()
    assert set(median.target) == {3.5}
    assert (median.reached == (median.effort >= 2) / 4 + (median.effort >= 6) / 4).all()


def test_the_audit_counts_what_was_spent(evidence_of):
    results = {name: [[{0.1: 2}, {0.3: 2}, {0.4: 1}]] for name in "abc"}
    evidence = evidence_of(results, budget=1)
    evidence.runs["cpu_seconds"] = [1, 1.01, 1.49, *[1] * 6]
    evidence.runs["work"] = [35, 35, 35, 28, 28, 28, *[np.nan] * 3]
    evidence.runs["restarts"] = range(9)
    evidence.runs.loc[4, "status"] = "crashed"
    comparison = analyse(evidence, DEFAULT)
    columns = ["cpu_seconds", "work_per_second", "first_solution", "overruns", "most_spent"]
    assert comparison.audit.loc[0, columns].tolist() == pytest.approx([3.5, 30, 0.3, 1, 1.49])
    assert comparison.audit.restarts.tolist() == [3, 12, 21]
    assert comparison.audit.crashed.tolist() == comparison.summary.failed.tolist() == [0, 1, 0]
    assert np.isnan(comparison.audit.work[2])
    assert comparison.pairwise.same_rate.tolist() == [True, False, False]
