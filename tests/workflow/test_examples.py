import re
import shutil
import subprocess
from importlib.util import find_spec

import pytest

from tests.workflow.lab import CHECKOUT, Lab


def example(name, tmp_path):
    ignore = shutil.ignore_patterns("results", ".snakemake")
    lab = Lab(shutil.copytree(CHECKOUT / "examples" / name, tmp_path / name, ignore=ignore))
    lab.results = lab.folder / "results" / name
    return lab


def needs(*packages):
    missing = [name for name in packages if not find_spec(name)]
    return pytest.mark.skipif(bool(missing), reason=f"needs {missing}, of the extra `examples`")


def assert_all_checked(lab):
    runs = lab.table("runs")
    assert set(runs.status) == {"ok"}
    assert runs.checked.mean() > 0.9  # a run may be stopped between a cost and its solution


@pytest.mark.slow
def test_init_writes_the_python_example_ready_to_run(tmp_path):
    lab = Lab(tmp_path)
    lab.results = tmp_path / "results" / "python-solver"
    lab.deadheat("init", ".")
    assert "is there already" in lab.deadheat("init", ".", fails=True)
    assert "tabu beats mine" in lab.run()
    assert_all_checked(lab)


@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
@pytest.mark.slow
def test_the_c_solver(tmp_path):
    lab = example("c-solver", tmp_path)
    subprocess.run(["cc", "-O2", "-o", "anneal", "anneal.c", "-lm"], cwd=lab.folder, check=True)
    lab.run()
    assert_all_checked(lab)
    assert lab.table("summary").value.max() < 0.2


@pytest.mark.slow
def test_the_own_problem_shows_users_their_own_values(tmp_path):
    lab = example("own-problem", tmp_path)
    lab.run()
    assert_all_checked(lab)
    runs, instances = lab.table("runs"), lab.table("instances").set_index("instance")
    assert (runs.cost > instances.random_cost[runs.instance].to_numpy()).all()
    best = runs.groupby("instance").cost.max()
    assert (best == instances.reference[best.index]).all()
    assert (instances.random_cost > 0).all()


@pytest.mark.slow
def test_the_own_tuner(tmp_path):
    lab = example("own-tuner", tmp_path)
    lab.run()
    tuning = lab.table("tuning")
    assert tuning.tuner.nunique() == 2
    assert set(tuning.runs) == {100}


@needs("pyvrp", "ortools")
@pytest.mark.slow
def test_routing_gives_time_by_size_and_tests_the_tuning_on_larger_instances(tmp_path):
    lab = example("routing", tmp_path)
    lab.set("tuning.runs", 60)
    lab.run()
    assert_all_checked(lab)
    budgets = lab.table("runs").groupby("class").budget
    assert 0.08 <= budgets.min()["small"] < budgets.max()["small"] <= 0.12
    assert 0.2 <= budgets.min()["large"] < budgets.max()["large"] <= 0.3
    assert lab.table("tuning").runs.sum() == 60
    errors = lab.table("summary").set_index(["class", "algorithm"]).value
    assert errors["large", "pyvrp-tuned"] < errors["large", "or-tools"]
    assert len(list(lab.results.glob("solutions/*/*.txt"))) == 16
    if shutil.which("pdflatex"):
        for _ in range(2):
            words = ["pdflatex", "-halt-on-error", "paper"]
            subprocess.run(words, cwd=lab.folder, stdout=subprocess.DEVNULL, check=True)
        log = (lab.folder / "paper.log").read_text(errors="replace")
        assert not re.search("Overfull|undefined|multiply defined|Float too large", log)


@needs("cma", "ioh")
@pytest.mark.slow
def test_bbob_gives_evaluations_by_dimension(tmp_path):
    lab = example("bbob", tmp_path)
    lab.run()
    assert_all_checked(lab)
    runs = lab.table("runs")
    assert (runs.budget == 200 * runs.instance.str.rpartition("=")[2].astype(int)).all()
    assert (runs.work >= 0.95 * runs.budget).all()
    assert lab.table("tuning").runs.tolist() == [40, 40]


@pytest.mark.slow
def test_an_irace_scenario_runs_unchanged(tmp_path):
    lab = Lab(tmp_path)
    (tmp_path / "Instances").mkdir()
    for number in range(8):
        lab.write(f"Instances/{number}.txt", f"{100 + number}\n")
    lab.write("scenario.txt", 'maxExperiments = 60\nconfigurationsFile = "default.txt"\n')
    lab.write("parameters.txt", 'x "--x " i (1, 50)\nmode "--mode=" c (a, b) | x > 10\n')
    lab.write("default.txt", "x mode\n50 a\n")
    lab.write("target-runner", '#!/bin/sh\n[ "$5" = --x ] && echo $(($(cat "$4") + $6))\n')
    lab.deadheat("init", "converted", "--from-irace", "scenario.txt")
    lab.deadheat("run", "converted/experiment.yaml")
    (lab.results,) = (tmp_path / "results").iterdir()
    costs = lab.table("runs").groupby("algorithm").cost.mean()
    assert costs["default"] - costs["tuned"] > 40
    assert "not enforced" in (lab.results / "report.html").read_text()
