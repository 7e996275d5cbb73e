"""A results folder that the first release wrote, made here by that release's own code."""

import io
import os
import shutil
import subprocess
import sys
import tarfile
import time

import pandas as pd
import pytest
import yaml

import deadheat
from deadheat.store.listings import SETTLED_NS
from tests.running.bench import observed
from tests.workflow.lab import CHECKOUT, SAYER, Lab

RELEASE = "b40ad40"
OWN = """
import numpy as np
from sizes import SIZE

def generate(path, rng):
    np.savetxt(path, rng.integers(1, 99, SIZE))
    return {"optimum": 0}

class Problem:
    def read(self, path):
        return np.loadtxt(path)
    def evaluate(self, numbers, place):
        return numbers[place]

def solve(numbers, params, rng, run):
    print("solve", file=open("calls", "a"))
    run.charge(30)
    if (rng.random() + params["x"]) % 1 < 0.2:
        raise ValueError("bad luck")
    run.report(numbers[place := int(rng.integers(SIZE))], place)
"""


@pytest.fixture(scope="module")
def run_release(tmp_path_factory):
    archive = subprocess.run(["git", "-C", CHECKOUT, "archive", RELEASE], capture_output=True)
    if archive.returncode:
        pytest.skip("needs the history of the repository")
    home = tmp_path_factory.mktemp("release")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as tar:
        tar.extractall(home, filter="data")

    def run(lab, *words):
        main = "from deadheat.cli.main import main; main()"
        command = [sys.executable, "-c", main, "run", lab.file.name, *words]
        environment = os.environ | {"PYTHONPATH": str(home / "src")}
        subprocess.run(command, cwd=lab.folder, env=environment, check=True)
        assert (lab.results / ".format-1").exists()
        lab.calls()

    return run


def has_all_of(lab, tables):
    """The same rows and values. There may be more columns."""
    now = lab.timeless_tables()
    for name, text in tables.items():
        old, new = (pd.read_csv(io.StringIO(each), dtype=str) for each in (text, now[name]))
        pd.testing.assert_frame_equal(new[old.columns], old)
    return True


def moved(lab, folder):
    shutil.copytree(lab.folder, folder, copy_function=shutil.copy)
    shutil.rmtree(lab.folder)
    return Lab(folder)


@pytest.mark.slow
def test_its_results_load_and_no_run_is_made_again(run_release, tmp_path):
    lab = Lab(tmp_path / "then").furnish()
    lab.set("algorithms.tabu", {"solver": "tabu"})
    lab.write("sayer", SAYER.replace("900", "800"))
    run_release(lab, "test")
    lab.write("sayer", SAYER)
    run_release(lab)
    lab = moved(lab, tmp_path / "now")
    tables, versions = lab.timeless_tables(), lab.table("versions")
    assert len(deadheat.load(lab.results).runs) == 36
    lab.run("-n")
    assert (lab.results / ".format-1").exists()

    def lines():
        return sum(len(p.read_bytes().splitlines()) for p in lab.results.glob("cache/journals/*/*"))

    before = lines()
    assert "1 earlier version of sayer" in lab.run()
    assert (lab.calls(), lines()) == ({}, before)
    assert has_all_of(lab, tables) and lab.table("versions").equals(versions)

    lab.write("effort.py", "PAUSE = 0.0\n")
    assert list(lab.run_here()) == ["guesser"]
    shutil.copy(next(lab.results.glob("cache/generated/*/train-001.dat")), lab.folder)
    lab.set("classes.other", {"test": "train-001.dat"})
    lab.set("classes.small", None)
    lab.set("algorithms", {"sayer": lab.set("algorithms.sayer", None)})
    assert "has tuned on it" in lab.run(fails=True)


@pytest.mark.slow
def test_so_it_is_with_a_problem_a_generator_a_tuner_and_failures_of_ones_own(
    run_release, tmp_path
):
    lab = Lab(tmp_path / "then").furnish()
    lab.write("own.py", OWN)
    lab.write("sizes.py", "SIZE = 9")
    shutil.copy(CHECKOUT / "examples" / "own-tuner" / "tuner.py", lab.folder)
    example = yaml.safe_load((CHECKOUT / "examples/own-tuner/experiment.yaml").read_text())
    (tuner,) = (t for each in example["algorithms"].values() if ":" in (t := each.get("tuner", "")))
    lab.set("problem", "own.py:Problem")
    lab.set("classes.small", {"generator": "own.py:generate", "train": 4, "test": 6})
    own = {"solver": "own.py:solve", "space": {"x": {"range": [0, 1]}}}
    lab.set("algorithms", {"raced": own, "evolved": own | {"tuner": tuner}})
    run_release(lab)
    lab = moved(lab, tmp_path / "now")
    tables, failures = lab.timeless_tables(), lab.table("failures")
    lab.run()
    assert lab.calls() == {} and has_all_of(lab, tables)
    assert len(failures) and lab.table("failures").equals(failures)
    assert "deadheat check" in lab.deadheat("archive", lab.file.name, "a.zip", fails=True)
    assert "bad luck" in lab.deadheat("check", lab.file.name, fails=True)  # which is observed too
    lab.calls()
    lab.run()
    lab.deadheat("archive", lab.file.name, "a.zip")
    assert lab.calls() == {} and "earlier" not in set(lab.table("versions").role)


@pytest.mark.slow
def test_commands_that_write_nothing_pass_over_its_facts_on_instance_files(run_release, tmp_path):
    lab = Lab(tmp_path).furnish()
    for number in range(2):
        lab.write(f"i{number}.txt", str(number))
    lab.set("problem", "opaque")
    lab.set("classes.small", {"test": "i*.txt"})
    lab.set("algorithms.guesser", None)
    time.sleep(SETTLED_NS / 1e9)  # only then are their facts kept
    run_release(lab, "test")
    lab.run("-n")
    assert "earlier format" in lab.deadheat("status", lab.file.name, fails=True)
    assert "earlier release" in lab.deadheat("archive", lab.file.name, "a.zip", fails=True)
    lab.deadheat("check", lab.file.name)
    assert "earlier runs are kept" in lab.deadheat("status", lab.file.name)


@pytest.mark.slow
@observed
def test_new_runs_never_join_old_ones_across_a_file_that_it_did_not_follow(run_release, tmp_path):
    lab = Lab(tmp_path).furnish()
    lab.set("algorithms.guesser", None)
    lab.write("sayer", SAYER.replace("900", "$(cat co''st)"))
    lab.write("cost", "900")
    run_release(lab)
    assert "`deadheat check` completes the list" in lab.run()
    lab.write("cost", "800")
    lab.set("testing.runs", 3)
    assert "cost is newer than the runs" in lab.run(fails=True)
    lab.run()
    assert set(lab.table("runs").cost // 1000) == {800}
