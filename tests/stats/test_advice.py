from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from benchmarks import advice as simulation
from benchmarks.simulated_runs import TimedWorld, World
from deadheat.core.measures import Analysis
from deadheat.stats.analyse import analyse

CLASS = World(instances=12, runs=4, interaction=0.2, improvements=1)
WITH_MARGIN = Analysis(margin=0.05)


def designs(evidence, analysis=WITH_MARGIN, **options):
    return analyse(evidence, analysis, **options).advice.set_index(["goal", "plan"]).sort_index()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("world", "reach"),
    [(World(instances=14, runs=3, interaction=0.3), 0.5), (World(runs=12), 0.6)],
)
def test_the_advised_designs_reach_their_verdicts_four_times_in_five(world, reach):
    won = simulation.wins(world, Analysis(), reach, "test", 120)
    level = simulation.dead_heats(world, Analysis(margin=0.2), "test", 120)
    for outcomes in (won, level):
        assert 0.69 < outcomes["reached"].mean(skipna=False) < 0.91  # three standard errors


def test_only_undecided_pairs_get_advice_unless_it_is_a_pilot():
    evidence = replace(CLASS, algorithms=3, advantage=2).evidence(0)
    test, pilot = (analyse(evidence, Analysis(), is_pilot=each) for each in (False, True))
    assert test.pairwise["verdict"].tolist() == ["winner", "winner", "undecided"]
    assert set(zip(test.advice["a"], test.advice["b"], strict=True)) == {("a1", "a2")}
    same_runs = test.advice.set_index("plan").loc["same runs"]
    assert same_runs["runs"] == 4
    for each in (test, pilot):
        needed = each.pairwise["instances_needed"]
        np.testing.assert_equal(needed.to_numpy(), [np.nan, np.nan, same_runs["instances"]])
    clear = pilot.advice[(pilot.advice["a"] == "a0") & (pilot.advice["plan"] == "same runs")]
    assert len(clear) == 2
    assert clear["instances"].between(test.classes["needed"][0], 15).all()


def test_the_cost_is_that_of_all_runs_and_tunings():
    evidence = replace(CLASS, algorithms=3, repeats=5, tuning=0.2).evidence(0)
    cheap, dear = (
        designs(replace(evidence, tuning_seconds={"simulated": {"a2": seconds}}), Analysis())
        .loc["winner", "cheapest"]
        .dropna()
        for seconds in (1, 36_000)
    )
    assert len(dear)
    assert (dear["test_runs"] == 3 * dear["instances"] * dear["runs"] * dear["repeats"]).all()
    np.testing.assert_allclose(dear["tuning_hours"], 10 * dear["repeats"])
    np.testing.assert_allclose(dear["cpu_hours"], dear["tuning_hours"] + dear["test_runs"] / 3600)
    assert dear["repeats"].sum() < cheap["repeats"].sum()


def test_without_times_the_fewest_runs_are_cheapest():
    evidence = CLASS.evidence(0)
    timed = designs(evidence)
    untimed = designs(replace(evidence, runs=evidence.runs.assign(cpu_seconds=np.nan)))
    assert untimed["cpu_hours"].isna().all()
    assert untimed.loc["winner", "cheapest"]["test_runs"] > 0
    assert untimed["test_runs"].equals(timed["test_runs"])


def test_logs_are_charged_only_up_to_the_budget():
    evidence = CLASS.evidence(0)
    longer = replace(evidence, runs=evidence.runs.assign(cpu_seconds=50.0), reading="Read logs.")
    assert designs(longer)["cpu_hours"].equals(designs(evidence)["cpu_hours"])


def test_a_narrower_margin_needs_more_and_is_kept_to():
    wide, narrow = (
        designs(CLASS.evidence(0), Analysis(margin=margin)).loc["dead heat", "same runs"]
        for margin in (0.1, 0.05)
    )
    assert 0.095 < wide["margin"] <= 0.1
    assert narrow["instances"] / wide["instances"] == pytest.approx(4, rel=0.15)


def test_more_runs_stand_in_for_instances_only_where_instances_agree():
    def instances_saved(interaction):
        world = replace(CLASS, runs=10, interaction=interaction)
        rows = pd.concat(designs(world.evidence(seed)) for seed in range(6)).loc["winner"]
        one_run = rows.loc["cheapest", "test_runs"].to_numpy() / 2
        return np.median(one_run / rows.loc["same runs", "instances"].to_numpy())

    assert instances_saved(1) < 3 < 6 < instances_saved(0)


@pytest.mark.parametrize("repeats", [1, 5])
def test_a_deterministic_algorithm_is_charged_one_run_on_an_instance(repeats):
    world = TimedWorld(instances=20, runs=3, repeats=repeats, deterministic=1)
    row = designs(world.evidence(0), Analysis()).loc["winner", "same runs"]
    assert row["test_runs"] == row["instances"] * (1 + 3 * row["repeats"])


def test_one_run_on_each_instance_says_nothing_of_more():
    assert set(designs(replace(CLASS, runs=1).evidence(0))["runs"].dropna()) == {1}


@pytest.mark.parametrize(
    ("world", "obstacles"),
    [
        (replace(CLASS, instances=3), {"winner": "too few", "dead heat": "too few"}),
        (World(runs=3), {"winner": "too few", "dead heat": "too few"}),
        (replace(CLASS, instances=5, step=1000), {"winner": "all tied", "dead heat": ""}),
        (replace(CLASS, failures=0.2), {"winner": "", "dead heat": "unbounded"}),
        (TimedWorld(instances=8, cutoff=1e-6), {"winner": "all tied", "dead heat": "unbounded"}),
        (replace(CLASS, hardness=8), {"winner": "", "dead heat": "too large"}),
    ],
)
def test_what_the_runs_cannot_tell_is_not_guessed(world, obstacles):
    rows = designs(world.evidence(0)).xs("cheapest", level="plan")
    assert rows["obstacle"].to_dict() == obstacles
    assert rows["instances"].isna().equals(rows["obstacle"] != "")
