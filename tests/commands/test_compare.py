import argparse
import json
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import deadheat
from deadheat import DeadheatError
from deadheat.cli import compare as command
from deadheat.core.measures import Analysis
from deadheat.results import saved as saving
from deadheat.stats.analyse import analyse
from tests.report import synthetic
from tests.report.reading import page_in, table_in


def traces(instances=8):
    """`fast` starts well and stalls at 110; `NA` starts badly and ends near 100."""
    rng = np.random.default_rng(0)
    steps = {"fast": [(0.01, 120), (1.0, 110)], "NA": [(0.01, 200), (0.2, 105), (1.0, 100)]}
    return pd.DataFrame(
        [
            (name, f"i{instance}", run, seconds, cost + rng.random())
            for name in steps
            for instance in range(instances)
            for run in range(6)
            for seconds, cost in steps[name]
        ],
        columns=["algorithm", "instance", "run", "cpu_seconds", "cost"],
    )


def finals():
    return traces().query("cpu_seconds == 1").drop(columns="cpu_seconds")


def run(*words):
    parser = argparse.ArgumentParser()
    command.add_arguments(parser)
    command.run(parser.parse_args(list(map(str, words))))


@pytest.fixture(scope="module")
def experiment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("experiment")
    found = synthetic.evidence({"a": (50, 1), "b": (200, 10)}, runs=8, crashes=["b"])
    comparison, record = analyse(found, Analysis()), synthetic.record(found)
    deadheat.Results(found, comparison, record).write_report(folder)
    return folder, comparison, record


def test_importing_deadheat_loads_nothing_heavy():
    code = "import sys, deadheat, deadheat.cli.compare; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_the_budget_decides_the_winner():
    results = deadheat.compare(traces())
    assert results.pairwise["winner"].tolist() == ["NA"]
    assert results.over_time["winner"].iloc[[0, -1]].tolist() == ["fast", "NA"]
    assert deadheat.compare(traces(), budget=0.1).pairwise["winner"].tolist() == ["fast"]


def test_maximised_values_keep_their_sign(tmp_path):
    log = traces().assign(cost=lambda table: 1000 - table["cost"])
    deadheat.compare(log, maximize=True).write_report(tmp_path)
    assert table_in(tmp_path, "pairwise")[0]["winner"] == "NA"
    assert sorted(pd.read_parquet(tmp_path / "traces.parquet")["cost"]) == sorted(log["cost"])
    assert min(float(row["cost"]) for row in table_in(tmp_path, "runs")) > 880
    assert json.loads((tmp_path / "protocol.json").read_text())["maximize"] is True
    for own in "traces.parquet", "tables/runs.csv":
        assert deadheat.compare(tmp_path / own).pairwise["winner"].tolist() == ["NA"]


@pytest.mark.parametrize(("maximize", "best"), [(False, 50), (True, 200)])
def test_references_set_the_errors(tmp_path, maximize, best):
    (tmp_path / "best.csv").write_text(f"instance,best_known\nI0.dat,{best}\n")
    runs = deadheat.compare(finals(), maximize=maximize, references=tmp_path / "best.csv").runs
    given, others = runs[runs["instance"] == "i0"], runs[runs["instance"] == "i1"]
    assert np.allclose(given["error"], abs(given["cost"] - best) / best)
    assert others["error"].min() == 0


def test_instances_without_a_reference_are_counted(tmp_path):
    (tmp_path / "best.csv").write_text("instance,best_known\ni0,50\n")
    verdict = deadheat.compare(finals(), references=tmp_path / "best.csv").verdict
    assert "No reference was found for 7 of 8 instances" in verdict


def test_one_name_in_two_classes_needs_a_reference_for_each(tmp_path):
    log = pd.DataFrame({"class": ["x", "y"], "instance": "p", "A": [5, 50], "B": [6, 60]})
    (best := tmp_path / "best.csv").write_text("instance,best_known\np,4\n")
    with pytest.raises(DeadheatError, match="fits both 'x/p' and 'y/p'"):
        deadheat.compare(log, references=best)
    best.write_text("instance,best_known\nx/p,4\ny/p,40\n")
    assert deadheat.compare(log, references=best).evidence.instances["reference"].tolist() == [
        4,
        40,
    ]


def test_python_says_what_a_table_means_as_the_command_does():
    log = finals().rename(columns={"algorithm": "who", "cost": "z"})
    with pytest.raises(DeadheatError, match=r"column={'algorithm': \['who'\], 'cost': \['z'\]}"):
        deadheat.compare(log)
    results = deadheat.compare(log, column={"algorithm": "who", "cost": "z"}, where={"run": [0, 1]})
    assert (len(results.runs), results.pairwise["winner"][0]) == (32, "NA")
    assert "algorithm is 'who'" in results.reading


def test_the_command_in_a_question_can_be_pasted(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    names = ["-(1,λ) $(touch x)", "<b>it's</b>"]
    log = finals().query("run == 0").pivot(index="instance", columns="algorithm", values="cost")
    log.loc["i3", "fast"] = None
    log.set_axis(names, axis=1).assign(seconds_used=1).to_csv("my runs.csv")
    with pytest.raises(DeadheatError) as asked:
        run("my runs.csv", "--out", "the report", "--alpha", 0.1, "--minimize")
    line = next(line for line in str(asked.value).splitlines() if "deadheat compare" in line)
    words = subprocess.check_output(["sh", "-c", f"printf '%s\\n' {line}"], text=True).splitlines()
    assert words == shlex.split(line)
    run(*words[2:])
    assert f"{names[0]} beats {names[1]}" in capsys.readouterr().out
    assert deadheat.load("the report").comparison.alpha == 0.1
    page = page_in(Path("the report")).text
    assert "Only the 7 of 8 instances" in page
    assert f"Read 2 algorithms ({names[0]} and {names[1]})" in page


def test_references_for_other_instances_are_refused(tmp_path):
    (tmp_path / "best.csv").write_text("instance,best_known\nother,1\n")
    with pytest.raises(DeadheatError, match="names none of the instances, such as 'i0'"):
        deadheat.compare(finals(), references=tmp_path / "best.csv")


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"alpha": 5}, "alpha is 5, but it should be less than or equal to 0.5"),
        ({"alpha": float("nan")}, "alpha is nan"),
        ({"speed_factor": 0.5}, "speed_factor is 0.5"),
        ({"margin": -1}, "margin is -1"),
        ({"error": "gap"}, "error is 'gap'"),
        ({"statistic": "best"}, "the statistic is 'best'"),
        ({"statistic": {"quantile": 75}}, "between 0 and 1"),
        ({"statistic": {}}, "the statistic is {}"),
    ],
)
def test_a_bad_setting_is_named(setting, message):
    with pytest.raises(DeadheatError, match=message):
        deadheat.compare(finals(), **setting)


def test_the_command_is_safe_in_a_folder_of_other_files(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("figures").mkdir()
    Path("figures/mine.png").write_text("mine")
    traces().to_csv("traces.csv", index=False)
    finals().to_csv("finals.csv", index=False)
    run("traces.csv", "--out", ".")
    reading, verdict, _ = capsys.readouterr().out.split("\n\n")
    assert reading.startswith("Read 2 algorithms (fast and NA) on 8 instances: 96 runs")
    assert "the column 'cost'" in reading
    assert "Lower is better" in reading
    assert verdict.startswith("As configured, NA beats fast.")
    assert "knows nothing of their tuning" in page_in(tmp_path).text
    assert Path("figures/diagram--all--na--fast.pdf").exists()

    run("finals.csv", "--out", ".", "--statistic", "quantile=0.75", "--alpha", 0.1, "--margin", 0.5)
    left = {path.name for path in Path("figures").iterdir()}
    assert left == {"mine.png", "instances--all.pdf", "instances--all.png"}
    judged = deadheat.load(".").comparison
    assert (judged.statistic_level, judged.alpha, judged.margin) == (0.75, 0.1, 0.5)

    with pytest.raises(DeadheatError, match="the report would replace it"):
        run("traces.parquet", "--out", ".")


def test_an_experiments_results_are_not_replaced(experiment):
    with pytest.raises(DeadheatError, match="holds an experiment's results"):
        deadheat.compare(finals()).write_report(experiment[0])
    with pytest.raises(DeadheatError, match="would replace it"):
        run(experiment[0], "--instance", "i00", "--out", experiment[0])


def test_load_gives_back_what_was_published(experiment):
    folder, comparison, record = experiment
    results = deadheat.load(folder)
    assert results.record.provenance == record.provenance
    pd.testing.assert_frame_equal(results.record.races, record.races)
    for name, saved in vars(comparison).items():
        if isinstance(saved, pd.DataFrame):
            pd.testing.assert_frame_equal(getattr(results.comparison, name), saved)
        else:
            assert getattr(results.comparison, name) == saved


def test_published_traces_can_be_judged_anew_with_no_run_lost(experiment):
    folder, comparison, _ = experiment
    again = deadheat.compare(folder / "traces.parquet")
    assert again.comparison.budget == comparison.budget
    assert again.summary["failed"].tolist() == comparison.summary["failed"].tolist() != [0, 0]
    pd.testing.assert_series_equal(again.pairwise["p_a_better"], comparison.pairwise["p_a_better"])


def test_an_instance_has_its_own_report_and_diagram(experiment, tmp_path, capsys):
    run(experiment[0], "--instance", "i03", "--out", tmp_path)
    assert capsys.readouterr().out.startswith("As configured and on the instance i03 alone, a")
    assert "This analysis concerns the instance i03 alone." in page_in(tmp_path).text
    assert {row["instance"] for row in table_in(tmp_path, "runs")} == {"i03"}
    figure = deadheat.load(experiment[0]).instance("i03").diagram("b", "a")
    assert figure.axes[0].get_ylabel().startswith("mean cost")


def test_what_cannot_be_drawn_is_explained(experiment):
    results = deadheat.load(experiment[0])
    with pytest.raises(DeadheatError, match=r"no instance 'i3'\. Did you mean"):
        results.instance("i3")
    with pytest.raises(DeadheatError, match="no algorithm 'c'"):
        results.diagram("a", "c")
    with pytest.raises(DeadheatError, match="final results have no diagram"):
        deadheat.compare(finals()).diagram("fast", "NA")
    with pytest.raises(DeadheatError, match="--alpha does not apply"):
        run(experiment[0], "--alpha", 0.1, "--out", "unused")


def test_results_saved_without_a_reading_load(experiment, tmp_path):
    saving.save_comparison(experiment[1], tmp_path)
    facts = json.loads((tmp_path / "comparison.json").read_text())
    del facts["reading"], facts["left_out"]
    (tmp_path / "comparison.json").write_text(json.dumps(facts))
    assert saving.load_comparison(tmp_path).summary.equals(experiment[1].summary)


def test_missing_damaged_or_newer_results_are_refused(experiment, tmp_path):
    with pytest.raises(DeadheatError, match="there are no results here"):
        deadheat.load(tmp_path)
    saving.save_comparison(experiment[1], tmp_path)
    (tmp_path / "comparison.runs.parquet").write_text("cut short")
    with pytest.raises(DeadheatError, match="missing or damaged"):
        saving.load_comparison(tmp_path)
    (tmp_path / "comparison.json").write_text('{"format_version": 99}')
    with pytest.raises(DeadheatError, match="have format 99"):
        saving.load_comparison(tmp_path)


@pytest.mark.parametrize(
    ("log", "settings", "conclusion"),
    [
        (
            "weise_maxsat.csv",
            {"effort": "work", "budget": 2e7},
            "1FlipHCrs, 2FlipHCrs and mFlipHCrs beat the other 3 algorithms",
        ),
        (
            "data_blum_2015.csv",
            {"maximize": True, "algorithms": ["F*", "Shukla", "Ikeda", "Turau", "Rand?"]},
            "FrogCOL beats the other 7 algorithms",
        ),
        ("ioh_json", {"effort": None}, "HillClimber beats RandomSearch on each of 2 instances"),
    ],
)
def test_public_logs_open_with_their_conclusion(public_data, log, settings, conclusion):
    verdict = deadheat.compare(public_data / "logs" / log, **settings).verdict
    assert conclusion in verdict.splitlines()[0]


def test_a_control_is_kept_for_one_instance_and_checked_by_name():
    logs = traces()
    logs = pd.concat([logs, logs.query("algorithm == 'fast'").assign(algorithm="twin")])
    results = deadheat.compare(logs, control="NA")
    for each in (results, results.instance("i0")):
        assert each.pairwise[["a", "b"]].to_numpy().tolist() == [["NA", "fast"], ["NA", "twin"]]
    with pytest.raises(DeadheatError, match="'fast' was not tested against 'twin'"):
        results.diagram("fast", "twin")
    with pytest.raises(DeadheatError, match=r"no such algorithm\. Did you mean 'fast'"):
        deadheat.compare(logs, control="fats")


@pytest.mark.parametrize("targets", ["0.1,x", "-1", "nan", ""])
def test_targets_are_errors(tmp_path, targets):
    traces().to_csv(tmp_path / "log.csv", index=False)
    with pytest.raises(DeadheatError, match="Give up to 200 errors of 0 or more"):
        run(tmp_path / "log.csv", "--out", tmp_path / "out", f"--targets={targets}")


def test_an_integral_needs_improvements():
    assert deadheat.compare(traces(), objective="integral").comparison.objective == "integral"
    with pytest.raises(DeadheatError, match="an integral needs each run's improvements"):
        deadheat.compare(finals(), objective="integral")


def test_published_columns_are_chosen_by_the_objective(tmp_path):
    (table := tmp_path / "papers.csv").write_text("instance,LB,UB,Old cost,Old time\ni0,1,2,3,4\n")
    logs = pd.DataFrame({"algorithm": ["a", "b"], "instance": "i0", "cost": [5, 6]})

    def methods(logs, **options):
        return deadheat.compare(logs, published=table, **options).evidence.published["method"]

    assert methods(logs, maximize=True).tolist() == ["LB", "Old cost"]
    times = logs.rename(columns={"cost": "time"})
    assert methods(times, objective="time", budget=10).tolist() == ["Old time"]


def test_published_results_reach_their_own_class_and_no_verdict(tmp_path):
    logs = pd.concat([finals().assign(**{"class": name}) for name in "xy"])
    (table := tmp_path / "papers.csv").write_text("instance,Old,New\nx/i0,101,\ny/i0,103,102\n")
    results = deadheat.compare(logs, published=table)
    assert results.evidence.published.to_numpy().tolist() == [
        ["x", "i0", "Old", 101],
        ["y", "i0", "Old", 103],
        ["y", "i0", "New", 102],
    ]
    pd.testing.assert_frame_equal(results.pairwise, deadheat.compare(logs).pairwise)
    table.write_text("instance,Old\ni0,1\n")
    with pytest.raises(DeadheatError, match="fits both 'x/i0' and 'y/i0'"):
        deadheat.compare(logs, published=table)
