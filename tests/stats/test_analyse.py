from dataclasses import fields, replace

import numpy as np
import pandas as pd
import pytest

from benchmarks.simulated_runs import World
from deadheat.core.errors import DeadheatError
from deadheat.core.measures import Analysis, Statistic
from deadheat.stats.analyse import analyse, analyse_instance

pytestmark = pytest.mark.filterwarnings("error")

INF = np.inf
DEFAULT = Analysis()


def tables(comparison):
    values = {field.name: getattr(comparison, field.name) for field in fields(comparison)}
    return {name: value for name, value in values.items() if isinstance(value, pd.DataFrame)}


def finals_only(evidence):
    return replace(evidence, improvements=evidence.improvements[:0], budget=np.nan)


@pytest.mark.parametrize(
    "statistic", [Statistic(), Statistic("quantile", 0.5), Statistic("below", 1)]
)
@pytest.mark.parametrize(
    "world",
    [
        World(algorithms=1, runs=1),
        World(algorithms=1, instances=3, repeats=5),
        World(runs=1),
        World(instances=8, failures=1),
        World(3, 3, runs=(1, 4, 2), repeats=5, failures=0.3, advantage=2),
        World(3, 9, runs=(1, 4, 2), repeats=2, step=100),
    ],
    ids=["one run", "one algorithm", "two runs", "all fail", "uneven", "all tie"],
)
def test_odd_experiments_give_tables_that_can_be_stored(world, statistic, tmp_path):
    comparison = analyse(world.evidence(0), Analysis(statistic=statistic))
    summary = comparison.summary
    assert ((summary.low <= summary.value) & (summary.value <= summary.high)).all()
    assert (comparison.pairwise.winner == "").all()
    assert comparison.over_time.confidence.between(0, 1).all()
    for table in tables(comparison).values():
        table.to_parquet(tmp_path / "table")
        assert list(pd.read_parquet(tmp_path / "table")) == list(table)


def test_final_results_give_the_same_headline_and_nothing_over_time():
    evidence = World(3, 10, advantage=1).evidence(0)
    full, final = analyse(evidence, DEFAULT), analyse(finals_only(evidence), DEFAULT)
    pd.testing.assert_frame_equal(full.summary, final.summary)
    assert final.pairwise.p_value.tolist() == full.pairwise.p_value.tolist()
    assert final.pairwise.slowdown.isna().all()
    assert final.over_time.empty and final.curves.empty and final.run_times.empty


@pytest.mark.parametrize("instances", [1, 20])
def test_labels_and_row_order_change_nothing(instances):
    evidence = World(3, instances, runs=(8, 10, 12), advantage=0.7).evidence(0)
    order = np.random.default_rng(0).permutation(len(evidence.runs))
    runs = evidence.runs.iloc[order].reset_index(drop=True)
    names = {"a0": "z", "a1": "NA", "a2": "<b>"}
    improvements = evidence.improvements.assign(row=np.argsort(order)[evidence.improvements.row])
    shuffled = replace(
        evidence,
        runs=runs.assign(algorithm=runs.algorithm.astype(str).map(names)),
        improvements=improvements.sort_values("row", kind="stable"),
    )
    before, after = analyse(evidence, DEFAULT), analyse(shuffled, DEFAULT)
    assert after.summary.algorithm.tolist() == shuffled.runs.algorithm.unique().tolist()
    assert after.runs.error.tolist() == before.runs.error[order].tolist()
    assert sorted(after.pairwise.p_value) == pytest.approx(sorted(before.pairwise.p_value))
    renamed = before.over_time.replace({"winner": names})
    wins = [
        sorted(t[["winner", "effort", "robust"]].values.tolist())
        for t in (renamed, after.over_time)
    ]
    assert wins[0] == wins[1]
    assert "z" in set(after.over_time.winner)


def test_a_pair_is_judged_without_regard_to_the_reference_or_the_others():
    evidence = finals_only(World(3, 12, advantage=0.2).evidence(0))
    two = replace(
        evidence,
        runs=evidence.runs[evidence.runs.algorithm != "a2"].reset_index(drop=True),
        instances=evidence.instances.assign(reference=np.nan),
    )
    among_three, alone = (analyse(each, DEFAULT).pairwise.iloc[0] for each in (evidence, two))
    assert among_three.p_a_better == pytest.approx(alone.p_a_better)
    assert round(among_three.p_value / alone.p_value, 9) in (1, 2, 3)


def test_classes_are_judged_apart_and_keep_their_order(evidence_of):
    evidence = evidence_of({"a": [[1]] * 6 + [[2]] * 6, "b": [[2]] * 6 + [[1]] * 6})
    evidence.runs["class"] = np.tile(np.repeat(["z", "y"], 6), 2)
    pairwise = analyse(evidence, DEFAULT).pairwise
    assert pairwise[["class", "winner"]].values.tolist() == [["z", "a"], ["y", "b"]]


def test_references_say_where_they_come_from(evidence_of):
    evidence = evidence_of(
        {"a": [[10], [10], [10], [10], [INF]]},
        reference=[8, 8, 12, np.nan, np.nan],
        proven=[True, False, False, False, False],
    )
    comparison = analyse(evidence, DEFAULT)
    assert comparison.instances.source[:4].tolist() == ["proven", "given", "improved", "found"]
    assert comparison.instances.reference.fillna(-1).tolist() == [8, 8, 10, 10, -1]
    assert comparison.runs.error.tolist() == [0.25, 0.25, 0, 0, INF]


def test_maximised_values_get_their_sign_back(evidence_of):
    results = {"a": [[{1: -100}] * 4], "b": [[{1: -80}] * 3 + [{1: -60}]]}
    comparison = analyse(evidence_of(results, budget=2, maximize=True), DEFAULT)
    assert comparison.summary.mean_cost.tolist() == [100, 75]
    assert comparison.summary.value.tolist() == pytest.approx([0, 0.25])
    assert comparison.instances.reference.tolist() == [100]
    assert comparison.runs.cost.max() == 100
    assert comparison.pairwise.winner.tolist() == ["a"]
    last = comparison.curves.iloc[-1]
    assert last.cost_low < last.mean_cost == 75 < last.cost_high


@pytest.mark.parametrize(
    ("margin", "instances", "verdict"),
    [(None, 10, "undecided"), (0.5, 10, "undecided"), (2, 10, "dead heat"), (9, 4, "undecided")],
)
def test_a_dead_heat_needs_a_margin_and_enough_instances(evidence_of, margin, instances, verdict):
    results = {"a": [[1], [2]] * (instances // 2), "b": [[2], [1]] * (instances // 2)}
    pairwise = analyse(evidence_of(results), Analysis("absolute", margin=margin)).pairwise
    assert pairwise.verdict.tolist() == [verdict]


def test_ranks_forgive_failures_and_the_table_says_so(evidence_of):
    results = {"a": [[1, 1, 1, INF]] * 8, "b": [[2, 2, 2, 2]] * 8}
    pair = analyse(evidence_of(results), Analysis(statistic=Statistic("quantile", 0.5))).pairwise
    columns = ["winner", "failed_a", "failed_b", "mean_disagrees", "value_disagrees"]
    assert pair.loc[0, columns].tolist() == ["a", 8, 0, True, False]


def test_a_higher_probability_agrees_with_a_win(evidence_of):
    evidence = evidence_of({"a": [[1]] * 8, "b": [[2]] * 8})
    pair = analyse(evidence, Analysis(statistic=Statistic("below", 0.5))).pairwise.iloc[0]
    assert (pair.winner, pair.difference, pair.value_disagrees) == ("a", 1, False)


def test_too_few_instances_get_their_own_verdicts(evidence_of):
    low, high = list(range(1, 9)), list(range(11, 19))
    comparison = analyse(evidence_of({"a": [low, high, low], "b": [high, low, low]}), DEFAULT)
    assert comparison.classes.loc[0, ["enough", "needed"]].tolist() == [False, 6]
    assert comparison.instance_verdicts.winner.tolist() == ["a", "b", ""]
    assert comparison.instance_verdicts.p_value[0] == pytest.approx(3 * 2 / 12870)


@pytest.mark.parametrize(("repeats", "winner"), [(4, "a"), (5, "")])
def test_one_lucky_tuning_wins_only_for_its_configurations(evidence_of, repeats, winner):
    results = {"a": [[1, 1, 1, 9, 9][:repeats]] * 10, "b": [[5] * repeats] * 10}
    evidence = evidence_of(results, reference=0)
    evidence.runs["repeat"] = evidence.runs["run"]
    comparison = analyse(evidence, DEFAULT)
    assert comparison.pairwise.winner[0] == winner
    assert comparison.classes.covers_tuning[0] == (repeats == 5)
    assert comparison.by_repeat.value[:4].tolist() == [1, 1, 1, 9]
    assert comparison.summary.loc[0, ["repeat_min", "repeat_max"]].tolist() == [1, 9]


def test_an_instance_of_its_own_keeps_the_error_of_its_class(evidence_of):
    results = {"a": [[{1: 0}], [{1: 5, 2: 4}] * 4], "b": [[{1: 0}], [{1: 6}] * 4]}
    own = analyse_instance(evidence_of(results, budget=3), DEFAULT, "c", "i1")
    assert own.classes.loc[0, ["error", "unit"]].tolist() == ["absolute", "runs"]
    assert own.pairwise.winner.tolist() == ["a"]
    assert set(own.curves.mean_cost) == {INF, 4, 5, 6}


def test_an_unknown_instance_is_named(evidence_of):
    with pytest.raises(DeadheatError, match=r"no instance 'i00'\. Did you mean 'i0'"):
        analyse_instance(evidence_of({"a": [[1]]}), DEFAULT, "c", "i00")


@pytest.mark.parametrize(
    ("results", "reference_costs", "message"),
    [
        ({"a": [[1]] * 3, "b": [[1]]}, {}, "'b' has no run on instance 'i1' or on 1 more"),
        ({"a": [[1]]}, {"reference": 2, "proven": True}, "class 'c': instance 'i0': a run reached"),
        ({"a": [[np.nan]]}, {}, "'a' on instance 'i0' has the cost nan"),
        ({"a": []}, {}, "no runs"),
        ({f"a{n}": [[1]] for n in range(72)}, {}, "72 algorithms .* the limit is 1,000,000"),
    ],
)
def test_refusals(evidence_of, results, reference_costs, message):
    with pytest.raises(DeadheatError, match=message):
        analyse(evidence_of(results, **reference_costs), DEFAULT)


def test_a_missing_repeat_is_refused(evidence_of):
    evidence = evidence_of({"a": [[1, 2]], "b": [[1]]})
    evidence.runs["repeat"] = evidence.runs["run"]
    with pytest.raises(DeadheatError, match="'b' has no run of repeat 1 on instance 'i0'"):
        analyse(evidence, DEFAULT)


@pytest.mark.parametrize(("exact", "noisy"), [(0.3, 0.1 + 0.2), (1.0, sum([0.1] * 10))])
def test_the_order_of_a_sum_decides_nothing(evidence_of, exact, noisy):
    results = {name: [[{0.1: cost}] * 10] for name, cost in (("a", exact), ("b", noisy))}
    found = analyse(evidence_of(results, budget=1.0, reference=exact), Analysis())
    assert set(found.over_time["p_a_better"]) == {0.5} and set(found.runs["error"]) == {0}
    assert list(found.instances["source"]) == ["given"]
    assert set(found.run_times.groupby("algorithm")["reached"].max()) == {1}


@pytest.mark.parametrize(("low", "high"), [(79.48, 79.48 + 1e-8), (2.0**52, 2.0**52 + 1)])
def test_a_small_but_real_difference_counts(evidence_of, low, high):
    found = analyse(evidence_of({"a": [[low] * 10], "b": [[high] * 10]}), Analysis())
    assert list(found.pairwise["winner"]) == ["a"]


def test_a_reference_not_known_to_be_proven_may_be_beaten(evidence_of):
    found = analyse(evidence_of({"a": [[4, 5]]}, reference=5, proven=np.nan), Analysis())
    assert list(found.instances["source"]) == ["improved"]


def test_final_results_are_not_set_against_traces(evidence_of):
    with pytest.raises(DeadheatError, match="a run of 'b' on instance 'i0' has a result but no"):
        analyse(evidence_of({"a": [[{0.1: 5}]], "b": [[4]]}, budget=1.0), Analysis())
