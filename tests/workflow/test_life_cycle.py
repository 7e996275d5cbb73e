"""Pilots, the record of who has met a test set, and fresh test sets."""

import json
import shutil
import subprocess

import pandas as pd
import pytest

import deadheat
from deadheat.core.provenance import PILOT_NOTICE
from deadheat.planning.plan import Plan
from deadheat.resolving.load import load_experiment
from tests.report.reading import page_in
from tests.workflow.lab import DEADHEAT, FIRST_CALLS, SAYER


def versions(lab):
    return lab.table("versions")[["algorithm", "role", "instances"]].to_numpy().tolist()


@pytest.mark.slow
def test_a_pilot_knows_no_test_instance_and_shares_its_tuning(lab, reference):
    printed = lab.run("pilot")
    assert "Pilot, no evidence" in printed and "results/trial/pilot/report.html" in printed
    assert lab.calls() == {"guesser": 30 + 8, "sayer": 8}
    assert not [*lab.results.glob("**/test-*.dat"), *lab.results.glob("tested-on/*")]
    assert not (lab.results / "report.html").exists()
    pilot = lab.results / "pilot"
    assert set(pd.read_csv(pilot / "tables" / "instances.csv")["set"]) == {"train"}
    assert json.loads((pilot / "protocol.json").read_text())["notice"] == PILOT_NOTICE
    assert deadheat.load(pilot).verdict.startswith("Pilot, no evidence")

    lab.run()
    assert lab.calls() == {"guesser": 12, "sayer": 12}
    assert lab.timeless_tables() == reference.timeless_tables()
    assert "Deleted 0 files" in lab.deadheat("prune", lab.file.name)
    assert "Nothing to be done" in lab.run("pilot")
    with pytest.raises(deadheat.DeadheatError, match="holds an experiment's results"):
        deadheat.load(pilot).write_report(lab.results)


@pytest.mark.slow
def test_one_training_instance_is_enough_and_is_never_tested_on_afterwards(lab):
    for number in (1, 2):
        lab.write(f"i{number}.dat", f"2\n0 {number} 1 0\n0 2 3 0\n")
    lab.set("algorithms.guesser", None)
    lab.set("classes.small", {"train": "i1.dat", "test": "i2.dat"})
    assert "on the training instance i1 alone" in lab.run("pilot").lower()
    lab.set("classes.small", {"test": "i1.dat"})
    assert "or piloted on it" in lab.run(fails=True)


def test_no_job_of_a_pilot_is_told_of_a_test_instance(lab, monkeypatch):
    monkeypatch.chdir(lab.folder)
    experiment = load_experiment(lab.file)
    real, pilot = Plan(experiment), Plan(experiment.as_pilot())
    stream = experiment.classes[0].test.members.stream.digest
    assert stream in repr(real.jobs) and stream not in repr(pilot.jobs)
    assert pilot.outputs("tune") == real.outputs("tune")


@pytest.mark.slow
def test_a_pilot_needs_training_instances_and_runs_on_its_own(lab):
    assert "`pilot` runs on its own. Leave out `all`." in lab.run("pilot", "all", fails=True)
    lab.set("algorithms.guesser", None)
    lab.set("classes.small.train", 0)
    assert "classes.small: a pilot runs on training instances" in lab.run("pilot", fails=True)
    assert lab.calls() == {}


def test_a_first_report_counts_only_its_own_versions(reference):
    assert versions(reference) == [["guesser", "compared", 6], ["sayer", "compared", 6]]
    assert "2 versions of the algorithms met the test set" in page_in(reference.results).text


@pytest.mark.slow
def test_a_version_that_was_tested_and_undone_is_still_counted(finished):
    finished.write("sayer", SAYER.replace("900", "800"))
    finished.run("test")
    finished.write("sayer", SAYER)
    finished.deadheat("prune", finished.file.name)
    assert "1 earlier version of sayer met test instances" in finished.run()
    assert versions(finished)[2:] == [["sayer", "earlier", 6]]
    assert finished.table("versions").code.nunique() == 3
    assert "Nothing to be done" in finished.run()


@pytest.mark.slow
def test_names_repeats_and_a_lost_cache_make_no_new_version(finished, reference):
    finished.set("algorithms.renamed", finished.set("algorithms.guesser", None))
    finished.set("tuning.repeats", 2)
    finished.set("classes.small.test", 7)
    shutil.rmtree(finished.results / "cache")
    assert "earlier version" not in finished.run()
    assert versions(finished) == [["sayer", "compared", 7], ["renamed", "compared", 7]]
    assert set(finished.table("versions").version) == set(reference.table("versions").version)


@pytest.mark.slow
def test_another_draw_is_a_fresh_test_set_for_the_same_tuning(finished, reference):
    finished.write("sayer", SAYER.replace("900", "800"))
    finished.set("testing.draw", 2)
    assert "earlier version" not in finished.run()
    assert finished.calls() == {"guesser": 12, "sayer": FIRST_CALLS["sayer"]}
    before, now = (
        lab.table("instances").groupby("set").sha256.agg(set) for lab in (reference, finished)
    )
    assert before["train"] == now["train"] and before["test"].isdisjoint(now["test"])
    assert "The test instances were draw 2." in page_in(finished.results).text
    assert list(finished.table("versions").other_instances) == [6, 0]


@pytest.mark.slow
def test_a_draw_that_was_tried_and_left_is_told(finished):
    finished.set("testing.draw", 2)
    finished.run("test")
    finished.set("testing.draw", 1)
    told = "guesser and sayer were also tested on 6 other instances"
    assert told in finished.run()
    assert page_in(finished.results).text.count(told) == 2  # the claim and the methods
    assert told in (finished.results / "methods.tex").read_text()
    assert list(finished.table("versions").other_instances) == [6, 6]


def test_a_misspelt_target_gets_a_suggestion(lab):
    printed = lab.run("-n", "pliot", fails=True)
    assert "There is no target 'pliot'. Did you mean 'pilot'?" in printed
    assert "Exception" not in printed


@pytest.mark.parametrize("first", ["beside the file", "from elsewhere"])
@pytest.mark.slow
def test_the_guard_holds_from_whichever_folder_it_is_run(lab, tmp_path, monkeypatch, first):
    for number in (1, 2):
        lab.write(f"i{number}.dat", f"2\n0 {number} 1 0\n0 2 3 0\n")
    lab.set("classes.small", {"train": "i1.dat", "test": "i2.dat"})
    folders = [lab.folder, tmp_path][:: 1 if first == "beside the file" else -1]
    subprocess.run([DEADHEAT, "run", lab.file, "tune"], cwd=folders[0], check=True)
    lab.set("classes.small", {"train": "i2.dat", "test": "i1.dat"})
    monkeypatch.chdir(folders[1])
    with pytest.raises(deadheat.DeadheatError, match=r"has tuned on it.*results/trial"):
        load_experiment(lab.file)
