"""Sweeps and robustness, through the real Snakemake."""

import json
import shutil
from itertools import pairwise

import pandas as pd
import pytest

import deadheat
from deadheat.core.provenance import PILOT_NOTICE
from deadheat.report.figures import studies as figures
from deadheat.report.figures.canvas import style, thin_ticks
from deadheat.report.study_view import study_views
from deadheat.report.view import class_views
from tests.report.reading import page_in

pytestmark = pytest.mark.slow

KNOWN = """
def solve(instance, params, rng, run):
    with open("calls", "a") as calls:
        calls.write("known\\n")
    run.charge(30)
    if params["x"] == 9:
        raise RuntimeError("nine")
    run.report(100 + abs(params["x"] - 3) + 10 * abs(params["y"] - (params["x"] > 4)))
"""
SPACE = {"x": {"range": [-1, 8], "integer": True}, "y": {"choices": [0, 1]}}
RUNS = 6 * 2


@pytest.fixture
def known(lab):
    """A solver whose cost is a known function of its parameters."""
    lab.write("known.py", KNOWN)
    (lab.folder / "data").mkdir()
    for number in range(12):
        lab.write(f"data/i{number}.txt", str(number))
    lab.write("best.csv", "instance,best_known\n" + "".join(f"i{n},100\n" for n in range(12)))
    lab.set("problem", "opaque")
    lab.set("classes.small", {"files": "data", "references": "best.csv", "train": 4, "test": 6})
    lab.set("analysis.error", "absolute")
    lab.set("algorithms", {"known": {"solver": "known.py:solve", "space": SPACE}})
    return lab


def study_of(lab):
    results = deadheat.load(lab.results)
    return study_views(class_views(results.comparison, results.record)[0], results.record)[0]


def untuned(lab, x):
    lab.set("algorithms.known.tuner", "none")
    lab.set("algorithms.known.start", [{"x": x, "y": 0}])


def test_studies_leave_the_verdicts_as_they_were(finished, reference):
    finished.set("algorithms.guesser.sweep", {"parameter": "x", "values": [0.3, 1]})
    finished.set("algorithms.guesser.robustness", {"configurations": 3})
    assert "tuning on the test set" in finished.run()
    assert finished.calls() == {"guesser": (2 + 3) * RUNS}
    for name, columns in {
        "runs": ["run_id", "cost"],
        "pairwise": ["p_a_better", "p_value", "winner"],
        "over_time": ["confidence", "winner", "robust"],
    }.items():
        assert finished.table(name)[columns].equals(reference.table(name)[columns])
    assert finished.table("versions").role.value_counts().to_dict() == {"compared": 2, "studied": 5}
    assert "Deleted 0 " not in finished.deadheat("prune", finished.file.name)
    assert "Nothing to be done" in finished.run()
    run = finished.table("study_runs").iloc[-1]
    replayed = finished.deadheat("replay", finished.file.name, run.run_id)
    assert replayed.count(f"ok, cost {run.cost:.0f} (checked)") == 2


def test_a_sweep_and_a_sample_show_the_true_errors(known):
    untuned(known, x=2)
    known.set("algorithms.known.sweep", {"parameter": "x", "values": [6, 2, -1]})
    known.set("algorithms.known.robustness", {"configurations": 50})
    known.run()
    assert known.calls() == {"known": 20 * RUNS}  # the whole space, and nothing twice
    swept = known.table("sweeps")
    assert list(swept.setting[1:]) == [-1, 2, 6] and list(swept.value) == [1, 4, 1, 13]
    assert list(deadheat.load(known.results).sweeps.value) == list(swept.value)
    spread = known.table("robustness_spread").iloc[0]
    assert (spread.configurations, spread.better, spread.lowest, spread.highest) == (20, 1, 0, 15)
    for name in ("sweep", "sweep-grid", "robustness"):
        assert (known.results / "figures" / f"{name}--small--known.pdf").exists()
    text = page_in(known.results).text
    assert (
        "best at 2 (1.00) and worst at 6 (13.0)" in text and "that needs 7 instances, not 6" in text
    )
    assert "20 versions" in text and "19 in parameter studies" in text
    assert "tuning on the test set" in (known.results / "tables" / "sweeps.tex").read_text()


def test_retuning_finds_what_holding_misses_and_works_in_a_pilot(known):
    known.set("tuning", {"runs": 80, "tuner": "brute-force"})
    values = {}
    for others in ("fixed", "retuned"):
        known.set("algorithms.known.sweep", {"parameter": "x", "values": [3, 6], "others": others})
        assert "tuning on the test set" not in known.run("pilot")
        swept = pd.read_csv(known.results / "pilot" / "tables" / "sweeps.csv")
        values[others] = list(swept.value[1:])
    assert values == {"fixed": [0, 13], "retuned": [0, 3]}
    assert json.loads(swept.parameters[2]) == [{"x": 6, "y": 1}]
    assert PILOT_NOTICE in (known.results / "pilot" / "tables" / "sweeps.tex").read_text()
    assert not (known.results / "tested-on").exists()


def test_a_value_chosen_from_a_sweep_is_on_record(known):
    untuned(known, x=2)
    known.set("algorithms.known.sweep", {"parameter": "x", "values": [2, 3, 4]})
    known.run("test")
    known.calls()
    untuned(known, x=3)
    assert "1 earlier version" in known.run()
    known.set("algorithms.known.sweep", None)
    printed = known.run()
    assert "1 earlier version of known" in printed and "1 former study setting of known" in printed
    rows = known.table("versions")
    values = {row.role: json.loads(row.configurations)[0]["x"] for row in rows.itertuples()}
    assert values == {"compared": 3, "earlier": 2, "studied earlier": 4}
    assert known.calls() == {}
    assert not list(known.results.glob("*/sweep*"))


def test_values_that_fail_or_that_the_tuning_rules_out_are_shown_as_such(known):
    known.set("algorithms.known.space.x.range", [0, 9])
    known.set("algorithms.known.start", [{"x": 3, "y": 0}])
    known.set("algorithms.known.forbidden", ["x == 8 and y == 0"])
    known.set("algorithms.known.sweep", {"parameter": "x", "values": [3, 8, 9]})
    printed = known.run()
    assert "12 of 24 runs failed" in printed and "the tuned values rule it out: 8" in printed
    assert list(known.table("sweeps").runs) == [RUNS, RUNS, 0, RUNS]
    assert (known.table("failures").stage == "study").sum() == RUNS
    assert known.table("summary").failed.sum() == 0
    assert "No test run failed." in printed and "In the studies, 12 runs of known failed" in printed
    assert "tables/failures.csv" in printed


def test_failures_in_a_sweeps_own_tunings_are_counted(known):
    known.set("algorithms.known.space.x.range", [0, 9])
    known.set("tuning", {"runs": 80, "tuner": "brute-force"})
    known.set("algorithms.known.sweep", {"parameter": "y", "values": [0, 1], "others": "retuned"})
    printed = known.run()
    failed = known.table("failures").stage.value_counts()
    assert f"In tuning, {failed['tuning']} runs of known failed" in printed
    assert f"In the studies, {failed['study']} runs of known failed" in printed


def test_a_report_has_one_reference_for_each_instance(known):
    known.write("known.py", KNOWN.replace("run.report(100", "run.report(rng.random() + 100"))
    known.set("classes.small.references", None)
    known.set("algorithms.known.sweep", {"parameter": "x", "values": [3, 6]})
    known.set("algorithms.known.robustness", {"configurations": 3})
    known.run("pilot")
    known.results /= "pilot"
    runs, studied, raced = map(known.table, ("runs", "study_runs", "races"))
    best = pd.concat([runs, studied, raced]).groupby("instance").cost.min()
    assert (best < pd.concat([runs, studied]).groupby("instance").cost.min()).any()
    references = known.table("instances").set_index("instance").reference
    assert references.to_dict() == pytest.approx(best.to_dict())
    for table in (runs, studied):
        assert list(table.cost - table.error) == pytest.approx(list(table.instance.map(best)))
    values = [known.table(name).value[0] for name in ("summary", "sweeps", "robustness")]
    assert values == pytest.approx([values[0]] * 3)
    one = deadheat.load(known.results).instance(best.index[0])
    assert list(one.comparison.instances.reference) == pytest.approx([best.iloc[0]])


def test_an_ablation_leads_from_the_start_to_the_tuned_values_by_the_largest_gain(known):
    known.write("known.py", KNOWN.replace('(params["x"] > 4)', "1"))
    known.set("tuning", {"runs": 160, "tuner": "brute-force", "repeats": 2})
    known.set("algorithms.known.start", [{"x": 8, "y": 0}])
    known.set("algorithms.known.ablation", True)
    assert "The largest gain comes with y, from 15.0 to 5.00." in known.run()
    steps = known.table("ablation")
    assert list(steps)[:7] == ["class", "algorithm", "step", "parameter", "value", "low", "high"]
    assert steps.parameter.fillna("").tolist() == ["", "y", "x"]
    assert steps.value.tolist() == [15, 5, known.table("summary").value.item()]
    assert (known.results / "figures" / "ablation--small--known.pdf").exists()
    assert (
        "\\label{tab:ablation:small:known}" in (known.results / "tables/ablation.tex").read_text()
    )
    known.calls()
    known.deadheat("prune", known.file.name)
    shutil.rmtree(known.results / "cache" / "ablations")
    known.run()
    assert known.calls() == {} and known.table("ablation").equals(steps)


def test_a_paper_may_refer_to_the_ablation_of_a_tuning_that_kept_its_start(known):
    known.write("known.py", KNOWN.replace('(params["x"] > 4)', "1"))
    known.set("tuning", {"runs": 60})
    known.set("algorithms.known.start", [{"x": 3, "y": 1}])
    known.set("algorithms.known.ablation", True)
    assert "The tuning kept its start, so there is no step." in known.run()
    table = (known.results / "tables/ablation.tex").read_text()
    assert "so there is no step.}\\label{tab:ablation:small:known}" in table


def test_every_failed_run_of_an_ablation_is_counted_once_and_its_step_is_drawn_as_infinite(known):
    known.write("known.py", KNOWN.replace('(params["x"] > 4)', "1"))
    known.set("algorithms.known.space.x.range", [0, 9])
    known.set("tuning", {"runs": 80, "tuner": "brute-force"})
    known.set("algorithms.known.start", [{"x": 9, "y": 0}])
    known.set("algorithms.known.ablation", True)
    printed, failures = known.run(), known.table("failures").query("stage == 'study'")
    assert failures.run_id.is_unique and len(failures) > known.table("ablation").failed.sum() > 0
    assert f"In the studies, {len(failures)} runs of known failed" in printed
    assert f"known, {len(failures)} in studies" in known.deadheat("status", known.file.name)
    (axes,) = figures.ablation(study_of(known)).axes
    assert [text.get_text() for text in axes.texts] == ["∞"]


def test_a_sweep_over_long_names_labels_each(known):
    names = [f"or-opt-segment-{n}" for n in range(7)]
    known.set("algorithms.known.space.move", {"choices": names})
    known.set("algorithms.known.sweep", {"parameter": "move", "values": names})
    known.run_here("report")
    with style():
        thin_ticks(figure := figures.sweep(study_of(known)))
        figure.draw_without_rendering()
    labels = figure.axes[0].get_xticklabels()
    assert [label.get_text() for label in labels] == names
    boxes = [label.get_window_extent() for label in labels]
    assert boxes[0].y0 > 0 and not any(one.overlaps(other) for one, other in pairwise(boxes))
