"""Budgets that differ, transfers, allowances and deterministic algorithms, as they are reported."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import deadheat
from deadheat.core.measures import Analysis
from deadheat.core.provenance import BudgetDescription
from deadheat.core.runs import Allowance
from deadheat.report.text.methods import methods
from deadheat.report.view import class_views
from deadheat.results.results import Results
from deadheat.stats.analyse import analyse
from tests.report import synthetic
from tests.report.reading import page_in

GAPS = {"a": (200, 2), "b": (100, 8)}


def results_of(evidence, record=None):
    return Results(evidence, analyse(evidence, Analysis()), record)


def methods_of(results):
    return methods(class_views(results.comparison, results.record), results.record.provenance)


def changed(record, **changes):
    return replace(record, provenance=replace(record.provenance, **changes))


def stretched(evidence, budgets):
    """The same runs on clocks that are `budgets` times slower."""
    runs, steps = evidence.runs, evidence.improvements
    return replace(
        evidence,
        runs=runs.assign(budget=budgets, cpu_seconds=budgets),
        improvements=steps.assign(cpu_seconds=steps["cpu_seconds"] * budgets[steps["row"]]),
        budget=float(budgets.max()),
    )


def by_size(evidence):
    return stretched(evidence, 2.0 ** pd.factorize(evidence.runs["instance"])[0])


def transfer():
    evidence = synthetic.evidence(GAPS, classes=("small", "large"), repeats=5, runs=1)
    record = synthetic.record(evidence)
    small, large = record.provenance.classes
    short = BudgetDescription("0.01 * size", 0.1, 0.2)
    tunings = tuple(
        replace(each, effort=60.5, start_outcome="kept" if each.algorithm == "b" else "beaten")
        for each in record.provenance.tunings
        if each.class_name == "small"
    )
    classes = replace(small, test=0), replace(large, train=0, tuned_on="small", tuning_budget=short)
    allowance = Allowance("cpu_seconds", 60)
    record = changed(record, classes=classes, tunings=tunings, allowance=allowance, tuning_runs=0)
    races = record.races[record.races["class"] == "small"]
    return results_of(evidence.only("large"), replace(record, races=races))


def test_budgets_that_differ_are_judged_over_their_share():
    evidence = synthetic.evidence(GAPS)
    plain, sized = results_of(evidence), results_of(by_size(evidence))
    pd.testing.assert_frame_equal(sized.over_time, plain.over_time)
    assert sized.pairwise["slowdown"][0] == plain.pairwise["slowdown"][0]
    assert sized.comparison.audit["most_spent"].tolist() == [1, 1]
    assert "In shares of the budget" in sized.verdict
    assert "share" in sized.diagram("a", "b").axes[1].get_xlabel()
    assert sized.instance("i03").over_time["effort"].max() == 8


def test_a_class_with_one_budget_keeps_its_clock():
    evidence = synthetic.evidence(GAPS, classes=("short", "long"))
    results = results_of(stretched(evidence, np.where(evidence.runs["class"] == "long", 64.0, 2.0)))
    ends = results.over_time.groupby("class")["effort"].max()
    assert ends.to_dict() == {"short": 2, "long": 64}


def test_a_transfer_is_claimed_as_one_and_still_counts_as_tuned():
    results = transfer()
    for text in (results.verdict, methods_of(results), results.instance("i01").verdict):
        assert "The results on large are a transfer" in text
        assert "shorter runs than the test" in text
    assert results.verdict.startswith("Tuned alike")
    assert "5 of the 5 tunings of b kept the starting configuration" in results.verdict
    assert "tunings of a kept" not in results.verdict
    assert "The class small served only for tuning" in methods_of(results)
    assert "allowing every tuning 60\u00a0s of CPU time" in methods_of(results)


def deterministic(instances):
    evidence = synthetic.evidence(GAPS, instances=instances, repeats=6, runs=1, steps=2)
    runs = evidence.runs.copy()
    shared = runs.groupby(["algorithm", "instance"])[["run_id", "cost"]].transform("first")
    evidence = replace(evidence, runs=runs.assign(**shared), improvements=evidence.improvements[:0])
    record = synthetic.record(evidence)
    fixed = [replace(a, deterministic=True, restart=False) for a in record.provenance.algorithms]
    return results_of(evidence, changed(record, algorithms=tuple(fixed)))


def test_one_run_in_many_repeats_gives_no_verdict():
    alone, few = deterministic(1), deterministic(3)
    assert alone.pairwise["verdict"][0] == "undecided"
    assert alone.summary["high"].tolist() == [np.inf, np.inf]
    assert "needs 4 runs of each, not 1" in alone.verdict
    assert set(few.comparison.instance_verdicts["winner"]) == {""}


def test_deterministic_runs_are_counted_once_and_need_no_restart():
    results = deterministic(12)
    assert results.pairwise["winner"][0] == "a"
    assert results.comparison.audit[["runs", "cpu_seconds"]].to_numpy().tolist() == [[12, 12]] * 2
    assert "None of the 24 test runs failed" in methods_of(results)
    assert "restart" not in methods_of(results) + results.verdict


@pytest.mark.slow
def test_tunings_are_shown_and_charged_once_with_their_source(tmp_path):
    transfer().write_report(tmp_path)
    text = page_in(tmp_path).text
    assert text.count("It kept its start") == text.count("It clearly beat its start") == 5
    assert "Its tunings are those of small" in text
    assert "60.5" in (tmp_path / "tables" / "audit.tex").read_text(encoding="utf-8")
    assert r"\label{tab:tuning:small}" in (tmp_path / "tables" / "tuning.tex").read_text()


@pytest.mark.slow
def test_elapsed_budgets_by_size_are_audited_and_read_back(tmp_path):
    evidence = by_size(synthetic.evidence(GAPS))
    runs, steps = evidence.runs, evidence.improvements
    evidence = replace(
        evidence,
        effort="elapsed_seconds",
        runs=runs.assign(elapsed_seconds=runs["budget"], cpu_seconds=3.5 * runs["budget"]),
        improvements=steps.assign(elapsed_seconds=steps["cpu_seconds"], cpu_seconds=np.nan),
    )
    results = results_of(evidence)
    results.write_report(tmp_path)
    assert "Cores used" in page_in(tmp_path).text
    traces = tmp_path / "traces.parquet"
    for logs in ([traces], [traces, tmp_path / "tables" / "runs.csv"]):
        again = deadheat.compare(logs)
        assert again.comparison.effort == "elapsed_seconds"
        pd.testing.assert_frame_equal(again.over_time, results.over_time)


@pytest.mark.slow
def test_copies_of_a_run_are_still_copies_when_read_back(tmp_path):
    deterministic(1).write_report(tmp_path)
    for name in ("traces.parquet", "tables/runs.csv"):
        assert deadheat.compare(tmp_path / name).pairwise["verdict"][0] == "undecided"
