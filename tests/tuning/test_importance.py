"""Importance recovers known shares from real tuners' runs, and says when it cannot tell."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from deadheat.core.parameters import Choices, Range
from deadheat.tuning.importance.tables import tables_of
from tests.tuning.known_shares import CASES, NOISES, Case, noise_case, sparse, tuning_runs, units
from tests.tuning.toys import SPENDERS, space_of


def estimated(case, tuner="model-race", runs=800, seed=1, marks=(), change=lambda runs: runs):
    configurations, made = tuning_runs(case, tuner, runs, seed)
    table, effects = tables_of(case.space, configurations, change(made), case.is_timed, marks)
    return table.set_index("parameter"), effects


def worst_error(table, shares):
    return np.abs(
        (table["share"] - pd.Series(shares).reindex(table.index, fill_value=0)).values
    ).max()


@pytest.mark.parametrize("name", CASES)
def test_known_shares_are_recovered(name):
    table, _ = estimated(CASES[name])
    assert worst_error(table, CASES[name].shares) < 0.08
    assert table["share"].drop(list(CASES[name].shares)).sum() < 0.03
    assert table["share"].sum() == pytest.approx(1) and table["share"].is_monotonic_decreasing
    assert ((table["low"] <= table["share"]) & (table["share"] <= table["high"] + 1e-12)).all()


@pytest.mark.parametrize("tuner", SPENDERS)
def test_any_tuners_runs_will_do(tuner):
    table, _ = estimated(CASES["additive"], tuner, runs=2000)
    assert worst_error(table, CASES["additive"].shares) < 0.1


def test_a_parameter_that_acts_only_with_another_is_found_and_named():
    table, _ = estimated(CASES["interacting"])
    assert table["partner"].to_dict() == {"a": "b", "b": "a", "c": "", "d": "", "e": ""}
    assert table["alone"]["b"] < 0.02 and table["share"]["b"] > 0.15


def test_the_effect_is_the_error_averaged_over_the_others_with_the_marks_on_it():
    case, start = CASES["conditional"], {"kind": "q", "b": 0.1, "c": 0.25, "d": 0.5}
    _, effects = estimated(case, marks=[("start", start)])
    curves = dict(list(effects[effects["mark"] == ""].groupby("parameter")))
    assert curves["kind"]["value"].tolist() == ["p", "q"]
    assert curves["kind"]["error"].tolist() == pytest.approx([11, 11.8], abs=0.3)
    line = curves["a"]["error"] - curves["a"]["error"].mean()
    assert line.tolist() == pytest.approx(3 * (curves["a"]["position"] - 0.5), abs=0.3)
    assert curves["a"]["error"].mean() == pytest.approx(11, abs=0.3)  # where it is active
    marked = effects[effects["mark"] == "start"].set_index("parameter")
    assert marked["value"].to_dict() == {"b": "0.1", "c": "0.25", "d": "0.5", "kind": "q"}
    assert marked["error"]["c"] == pytest.approx(curves["c"].set_index("value")["error"]["0.25"])


def test_a_capped_run_is_taken_as_a_bound():
    """Cut at the median of their block, the times alone would show half of the slope."""

    def cut(runs):
        caps = runs.groupby(["round", "instance"])["error"].transform("median")
        return runs.assign(error=runs["error"].clip(upper=caps), capped=runs["error"] > caps)

    case = CASES["capped times"]
    untimed = replace(case, is_timed=False)
    configurations, runs = tuning_runs(untimed, "brute-force", 2000, 1)
    runs = cut(runs.assign(error=np.exp(runs["error"] - 10)))
    _, effects = tables_of(case.space, configurations, runs, True, [])
    curve = effects[effects["parameter"] == "a"]
    assert np.polyfit(curve["position"], np.log(curve["error"]), 1)[0] == pytest.approx(3, abs=0.6)


def test_caps_far_below_the_times_still_leave_the_shares():
    """Without noise the tuner soon caps every rival just above the best time."""
    logs, whole = np.log(np.arange(1, 11)), Range(1, 10, integer=True)
    variances = {"a": 4 * logs.var(), "b": logs.var()}
    space = units("c", a=whole, b=whole)
    case = Case(space, lambda c: math.log(c["a"] ** 2 * c["b"]) - 1, variances, 0, True)
    table, _ = estimated(case, runs=200)
    assert worst_error(table, case.shares) < 0.15


def test_a_parameter_that_makes_runs_fail_matters():
    case = Case(units("abc"), lambda c: math.inf if c["b"] > 0.7 else 0, {}, 0.3)
    table, effects = estimated(case)
    assert table["share"]["b"] > 0.8 and np.isfinite(effects["error"]).all()


def test_errors_over_many_decades_are_taken_by_their_logarithm():
    def explode(runs):
        return runs.assign(error=10 ** (8 * runs["error"] - 80))

    table, _ = estimated(CASES["additive"], change=explode)
    assert set(table["scale"]) == {"log error"}
    assert worst_error(table, CASES["additive"].shares) < 0.1


@pytest.mark.parametrize("tuner", ["model-race", "iterated-race"])
@pytest.mark.parametrize("noise", NOISES)
def test_pure_noise_gives_no_shares(noise, tuner):
    table, effects = estimated(noise_case(noise), tuner, runs=300)
    assert table["share"].isna().all() and effects.empty


@pytest.mark.parametrize("error", [0, 7.5, math.inf])
def test_equal_errors_give_no_shares(error):
    table, _ = estimated(sparse(3), "f-race", 200, change=lambda runs: runs.assign(error=error))
    assert table["share"].isna().all()


@pytest.mark.parametrize("runs", [1, 2, 20])
def test_too_few_runs_give_no_shares(runs):
    table, _ = estimated(sparse(3), runs=100, change=lambda made: made[:runs])
    assert table["share"].isna().all() and set(table["runs"]) == {runs}


def test_a_space_of_four_configurations():
    space = space_of(on=Choices((False, True)), n=Range(1, 2, integer=True))
    case = Case(space, lambda c: 2 * c["on"] + c["n"], {"on": 1, "n": 0.25}, 0.3)
    table, _ = estimated(case, "brute-force", runs=200)
    assert worst_error(table, case.shares) < 0.08


def test_rounds_of_one_run_are_compared_by_instance():
    case = replace(sparse(4), sd=0.1)
    table, _ = estimated(case, change=lambda runs: runs.assign(round=range(len(runs))))
    assert worst_error(table, case.shares) < 0.1
