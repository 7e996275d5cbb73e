"""A results folder that the first release wrote, made here by that release's own code."""

import io
import os
import shutil
import subprocess
import sys
import tarfile

import pytest
import yaml

import deadheat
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
    if rng.random() < 0.2:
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
    assert lab.timeless_tables() == tables and lab.table("versions").equals(versions)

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
    assert lab.calls() == {} and lab.timeless_tables() == tables
    assert len(failures) and lab.table("failures").equals(failures)
