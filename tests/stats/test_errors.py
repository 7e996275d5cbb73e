import itertools
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deadheat.core.errors import DeadheatError
from deadheat.core.measures import ReferenceCosts, Statistic
from deadheat.stats.errors import default_error, run_errors, statistic_of

INF = np.inf
KNOWN = ReferenceCosts(reference=100, random_cost=200, worst_cost=500)


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ("uniform", [0.1, 0.5, 1]),
        ("differential", [0.025, 0.125, INF]),
        ("relative", [0.1, 0.5, INF]),
        ("absolute", [10, 50, INF]),
    ],
)
def test_definitions(kind, expected):
    assert run_errors(np.array([110, 150, INF]), KNOWN, kind) == pytest.approx(expected)


def test_no_solution_is_as_bad_as_the_worst_run():
    assert run_errors(np.array([100, 350, INF]), KNOWN, "uniform").tolist() == [0, 2.5, 2.5]


def test_nothing_solved():
    assert run_errors(np.array([INF]), ReferenceCosts(random_cost=5), "uniform").tolist() == [1]
    assert run_errors(np.array([INF]), ReferenceCosts(), "relative").tolist() == [INF]


def test_a_run_may_beat_a_best_known_value():
    assert run_errors(np.array([90, 100]), KNOWN, "absolute").tolist() == [0, 10]


@pytest.mark.parametrize("optimum", [100, 10**12])
def test_a_run_may_not_beat_a_proven_optimum(optimum):
    with pytest.raises(DeadheatError, match="beats the proven optimum"):
        run_errors(np.array([optimum - 1]), ReferenceCosts(optimum, proven=True), "absolute")


def test_rounding_does_not_beat_a_proven_optimum():
    errors = run_errors(np.array([0.3]), ReferenceCosts(0.1 + 0.2, proven=True), "absolute")
    assert errors.tolist() == [0]


def test_where_every_solution_is_optimal_the_error_is_zero():
    assert run_errors(np.array([0, 0, INF]), ReferenceCosts(0, True, 0), "uniform").tolist() == [
        0,
        0,
        1,
    ]


def test_runs_that_are_all_worse_than_chance_keep_their_order_above_one():
    errors = run_errors(np.array([210, 220, INF]), ReferenceCosts(random_cost=200), "uniform")
    assert errors.tolist() == [1.5, 2, 2]


def test_relative_error_of_a_maximised_value():
    errors = run_errors(np.array([-50, -40]), ReferenceCosts(), "relative", maximize=True)
    assert errors == pytest.approx([0, 0.2])


@pytest.mark.parametrize(
    ("kind", "reference_costs", "message"),
    [
        ("relative", ReferenceCosts(0), "above 0"),
        ("relative", ReferenceCosts(-3), "it is -3"),
        ("uniform", ReferenceCosts(1), "random solution"),
        ("differential", ReferenceCosts(1), "`worst` column"),
        ("differential", ReferenceCosts(1, worst_cost=4), "beyond the worst"),
    ],
)
def test_undefined_errors_are_refused(kind, reference_costs, message):
    with pytest.raises(DeadheatError, match=message):
        run_errors(np.array([5.0]), reference_costs, kind)


@given(st.integers(0, 1000), st.integers(-50, 50), st.integers(1, 1000))
def test_uniform_error_is_unchanged_by_shifting_or_scaling_an_instance(seed, shift, scale):
    flow, distance = np.random.default_rng(seed).integers(0, 20, (2, 4, 4))

    def errors(distance):
        permutations = itertools.permutations(range(4))
        costs = np.array([(flow * distance[np.ix_(p, p)]).sum() for p in permutations])
        return run_errors(costs[:6], ReferenceCosts(costs.min(), True, costs.mean()), "uniform")

    assert errors(scale * distance + shift) == pytest.approx(errors(distance))


def test_default_error():
    none = [np.inf] * 2
    assert default_error([KNOWN, KNOWN], none) == "uniform"
    assert default_error([KNOWN, ReferenceCosts(3)], none) == "relative"
    assert default_error([KNOWN, ReferenceCosts(0)], none) == "absolute"
    assert default_error([ReferenceCosts(), ReferenceCosts()], none) == "absolute"
    assert default_error([ReferenceCosts(), ReferenceCosts()], [3, np.inf]) == "relative"
    assert default_error([ReferenceCosts(3)], [0]) == "absolute"
    assert default_error([ReferenceCosts(-3)], [-2], maximize=True) == "relative"


@given(st.lists(st.floats(0, 100), min_size=1, max_size=30), st.integers(0, 100))
def test_quantiles_agree_with_numpy(errors, percent):
    found = statistic_of(np.array(errors), Statistic("quantile", percent / 100))
    assert found == pytest.approx(np.percentile(errors, percent))


def test_statistics_beside_infinite_errors():
    errors = np.array([0, 1, 2, INF, INF])
    assert statistic_of(errors, Statistic()) == INF
    assert statistic_of(errors, Statistic("quantile", 0.5)) == 2
    assert statistic_of(errors, Statistic("quantile", 0.6)) == INF
    assert statistic_of(errors, Statistic("quantile", 0.9)) == INF
    assert statistic_of(errors, Statistic("below", 2)) == 0.4
    assert statistic_of(errors, Statistic("below", 0)) == 0.2


@pytest.mark.parametrize(
    ("modules", "heavy"),
    [(["design"], ["numpy"]), (["errors", "significance.friedman"], ["pandas", "scipy.stats"])],
)
def test_what_planning_and_tuning_import_is_light(modules, heavy):
    imports = "".join(f"import deadheat.stats.{name};" for name in modules)
    code = f"{imports} import sys; sys.exit(any(name in sys.modules for name in {heavy}))"
    subprocess.run([sys.executable, "-c", code], check=True)
