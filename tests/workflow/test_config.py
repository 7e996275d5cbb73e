"""The experiments in config/."""

import shutil

import pandas as pd
import pytest

from deadheat.planning.plan import Plan
from deadheat.resolving.load import load_experiment
from tests.workflow.lab import CHECKOUT, Lab

CONFIG = CHECKOUT / "config"


@pytest.fixture
def lab(tmp_path, monkeypatch):
    shutil.copytree(CONFIG, tmp_path / "config", ignore=shutil.ignore_patterns("data"))
    monkeypatch.chdir(tmp_path)
    return Lab(tmp_path)


def run(lab, file, *words):
    lab.file = lab.folder / "config" / file
    lab.results = lab.folder / "results" / lab.file.stem
    return lab.deadheat("run", str(lab.file), *words)


@pytest.mark.slow
@pytest.mark.parametrize("problem", ["tsp", "maxsat", "nk", "trap"])
def test_each_problem_has_an_experiment_that_runs(lab, problem):
    run(lab, f"{problem}.yaml")
    runs = lab.table("runs")
    assert set(runs.status) == {"ok"}
    assert runs.checked.all()
    assert lab.table("pairwise").winner.notna().any()


@pytest.mark.parametrize("name", sorted(path.stem for path in CONFIG.glob("studies/*.yaml")))
def test_each_study_can_be_planned(lab, name, request):
    file = lab.folder / "config" / "studies" / f"{name}.yaml"
    if "url:" in file.read_text():  # with its file in place, nothing is fetched
        (file.parent / "data").mkdir()
        (file.parent / "data/qaplib").symlink_to(request.getfixturevalue("public_data") / "qaplib")
    plan = Plan(load_experiment(file))
    assert plan.experiment.name == name
    assert plan.outputs("test")


@pytest.mark.slow
def test_the_reductio_shines_on_its_own_instance_and_may_not_be_tested_there(lab):
    run(lab, "studies/reductio.yaml", "pilot")
    summary = pd.read_csv(lab.results / "pilot" / "tables" / "summary.csv", index_col="algorithm")
    assert summary.value["indexed"] == 0

    (instance,) = lab.results.glob("cache/generated/*/train-001.dat")
    shutil.copy(instance, lab.file.parent)
    lab.set("classes.tiny", {"train": instance.name, "test": instance.name})
    refusal = lab.deadheat("run", str(lab.file), fails=True).splitlines()[-1]
    manual = (CHECKOUT / "docs" / "studies" / "reductio.md").read_text(encoding="utf-8")
    assert refusal.removeprefix(f"{lab.file.relative_to(lab.folder)}: ") in manual.splitlines()
