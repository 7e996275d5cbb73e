from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from benchmarks.simulated_classes import in_classes
from benchmarks.simulated_runs import TimedWorld, World
from deadheat.core.measures import Analysis
from deadheat.stats.analyse import analyse

DEFAULT = Analysis("absolute")
CLEAR = World(instances=4, runs=3, advantage=5)
REVERSED = replace(CLEAR, advantage=-5)


def drawn(*worlds):
    return in_classes([world.evidence(seed) for seed, world in enumerate(worlds)])


def without_contents(evidence):
    return replace(evidence, instances=evidence.instances.drop(columns="content"))


def test_one_class_has_no_overall_verdict():
    found = analyse(CLEAR.evidence(0), DEFAULT)
    assert found.overall.empty
    assert found.overall_ranks.empty


@pytest.mark.parametrize("sizes", [(4, 4), (1,) * 8, (1, 2, 5)])
def test_classes_too_small_alone_decide_together(sizes):
    found = analyse(drawn(*(replace(CLEAR, instances=size) for size in sizes)), DEFAULT)
    assert set(found.pairwise.winner) == {""}
    assert list(found.overall.iloc[0, :4]) == ["a0", "a1", 2 / 2**8, "a0"]
    assert found.overall_ranks.to_numpy().tolist() == [["a0", 1, 1, 0], ["a1", 2, 0, 1]]


@pytest.mark.parametrize(
    "world",
    [
        World(algorithms=3, instances=12, runs=(2, 3, 5), advantage=0.4, step=0.5),
        World(algorithms=3, instances=12, runs=2, repeats=5, tuning=0.3, advantage=0.8),
        TimedWorld(instances=12, runs=2, repeats=5, deterministic=1, advantage=0.8),
    ],
)
def test_a_class_cut_in_two_keeps_its_p_values(world):
    whole = world.evidence(0)
    cut = {
        name: table.assign(**{"class": np.where(table.instance.isin(["i1", "i5", "i7"]), "x", "y")})
        for name, table in (("runs", whole.runs), ("instances", whole.instances))
    }
    one, two = analyse(whole, DEFAULT), analyse(replace(whole, **cut), DEFAULT)
    assert one.pairwise.p_value.min() < 0.2
    assert list(two.overall.p_value) == pytest.approx(list(one.pairwise.p_value), rel=0.05)
    assert list(two.overall.p_a_better) == pytest.approx(list(one.pairwise.p_a_better))
    assert list(two.overall_ranks.mean_rank) == pytest.approx(list(one.summary.mean_rank))


def test_an_instance_in_two_classes_counts_once():
    apart = drawn(CLEAR, CLEAR)
    same = replace(apart, instances=apart.instances.assign(content=list("pqrssrqp")))
    for evidence in (same, without_contents(apart)):
        row = analyse(evidence, DEFAULT).overall.iloc[0]
        assert (row.instances, row.shared, row.p_value, row.winner) == (4, 4, 2 / 2**4, "")


def test_the_classes_that_a_winner_loses_are_counted():
    many, few = replace(CLEAR, instances=30), replace(REVERSED, instances=8)
    row = analyse(drawn(many, few, many), DEFAULT).overall.iloc[0]
    assert (row.winner, row.won_a, row.won_b) == ("a0", 2, 1)
    assert row.p_a_better == pytest.approx(60 / 68)


def test_opposite_classes_have_no_winner():
    found = analyse(drawn(*(replace(each, instances=9) for each in (CLEAR, REVERSED))), DEFAULT)
    assert list(found.pairwise.winner) == ["a0", "a1"]
    assert (found.overall.winner[0], found.overall.p_value[0]) == ("", 1)


@pytest.mark.parametrize(("repeats", "covers"), [((5, 8), True), ((8, 4), False)])
def test_tuning_is_covered_if_every_class_has_enough_repeats(repeats, covers):
    found = analyse(drawn(*(replace(CLEAR, repeats=each) for each in repeats)), DEFAULT)
    assert (found.overall.winner[0], found.overall.covers_tuning[0]) == ("a0", covers)


def test_only_algorithms_of_every_class_take_part():
    evidence = drawn(*[replace(CLEAR, algorithms=4, instances=5, gap=5)] * 2)
    gone = (evidence.runs["class"] == "c1") & (evidence.runs.algorithm == "a1")
    found = analyse(evidence.of_runs(~gone.to_numpy()), replace(DEFAULT, control="a2"))
    assert found.overall[["a", "b", "winner"]].to_numpy().tolist() == [
        ["a2", "a0", "a0"],
        ["a2", "a3", "a2"],
    ]
    assert list(found.overall.p_value) == [2 * 2 / 2**10] * 2
    assert list(found.overall_ranks.mean_rank) == [1, 2, 3]


def test_the_order_of_classes_changes_nothing():
    evidence = drawn(*[World(instances=15, runs=2, advantage=0.2)] * 2)
    evidence = replace(evidence, improvements=evidence.improvements[:0])
    runs = evidence.runs.sort_values("class", ascending=False, kind="stable", ignore_index=True)
    pd.testing.assert_frame_equal(
        analyse(evidence, DEFAULT).overall, analyse(replace(evidence, runs=runs), DEFAULT).overall
    )
