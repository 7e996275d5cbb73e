import hashlib
import json
import shutil
import subprocess
import sys

import pandas as pd
import pytest

import deadheat
from tests.workflow.lab import CHECKOUT, FIRST_CALLS, SAYER, Lab

BUILT_IN = """
name: trial
seed: 1
problem: qap
classes:
  planted: {generator: planted, settings: {size: {choices: [12, 15]}}, train: 3, test: 3}
  own: {files: instances, train: 2, test: 2}
budget: {work: 2e4}
tuning: {runs: 40}
testing: {runs: 2}
algorithms:
  tabu: {solver: tabu, space: {tenure: {range: [0.5, 2]}}}
  fant: {solver: fant, tuner: none, fixed: {local_search: best}}
"""


def test_the_tables_hold_what_was_run(reference):
    runs, instances = reference.table("runs"), reference.table("instances")
    assert len(runs) == 24
    assert set(runs.instance) == set(instances[instances["set"] == "test"].instance)
    assert instances.sha256.is_unique and instances.random_cost.notna().all()
    assert (runs.groupby(["instance", "run"]).seed.nunique() == 1).all()
    assert runs.seed.nunique() == 12 and runs.seed.between(1, 2**31 - 1).all()
    tuning = reference.table("tuning").set_index("algorithm")
    assert tuning.runs.to_dict() == {"guesser": 30, "sayer": 0}
    assert set(json.loads(tuning.parameters["guesser"])) == {"x"}
    finals = (
        pd.read_parquet(reference.results / "traces.parquet")
        .groupby(["algorithm", "instance", "run"])
        .cost.min()
    )
    assert finals.to_dict() == runs.set_index(["algorithm", "instance", "run"]).cost.to_dict()
    assert list(deadheat.load(reference.results).pairwise.winner) == ["guesser"]


@pytest.mark.slow
def test_built_in_solvers_repeat_bit_for_bit_on_any_number_of_cores(tmp_path):
    labs = [Lab(tmp_path / name) for name in ("one", "three")]
    for lab, cores in zip(labs, "13", strict=True):
        (lab.folder / "instances").mkdir(parents=True)
        for number in range(5):
            entries = " ".join(str((number % 4 + 3) * k**2 % 17) for k in range(2 * 49))
            (lab.folder / "instances" / f"i{number}.dat").write_text(
                f"7\n{entries}" + "\n" * number
            )
        lab.file.write_text(BUILT_IN)
        assert "Too few for a verdict: own has 2 test instances" in lab.run("--cores", cores)
    assert labs[0].timeless_tables() == labs[1].timeless_tables()
    traces = [
        pd.read_parquet(lab.results / "traces.parquet").drop(columns="cpu_seconds") for lab in labs
    ]
    pd.testing.assert_frame_equal(*traces)

    lab = labs[0]
    assert set(lab.table("runs").status) == {"ok"}
    assert "instances/i4.dat" in (lab.results / "report.html").read_text()
    own = lab.table("instances").set_index("instance").sha256["i1"]
    assert own == hashlib.sha256((lab.folder / "instances" / "i1.dat").read_bytes()).hexdigest()
    run = lab.table("runs").iloc[0]
    assert (
        lab.deadheat("replay", lab.file.name, run.run_id).count(
            f"ok, cost {run.cost:.0f} (checked)"
        )
        == 2
    )


@pytest.mark.slow
def test_each_target_stops_at_its_stage(lab):
    assert "4 training instances: in results/trial/cache/generated" in lab.run("instances")
    assert len(list(lab.results.glob("cache/generated/*/*.dat"))) == 10
    lab.run("split")
    assert lab.calls() == {}
    assert 'guesser on small: {"x": 0.' in lab.run("tune")
    assert lab.calls() == {"guesser": 30}
    assert not (lab.results / "report.html").exists()


@pytest.mark.slow
def test_bare_snakemake_plans_the_demo_and_its_lint_asks_only_for_conda(tmp_path):
    for name in ("Snakefile", "workflow", "profiles", "config"):
        (tmp_path / name).symlink_to(CHECKOUT / name)
    snakemake = [sys.executable, "-m", "snakemake"]
    planned = subprocess.run(
        [*snakemake, "-n"], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert "results/demo/report.html" in planned.stdout
    assert not (tmp_path / "results").exists()
    linted = subprocess.run([*snakemake, "--lint"], cwd=tmp_path, capture_output=True, text=True)
    lints = {line.strip() for line in linted.stderr.splitlines() if line.strip().startswith("* ")}
    assert lints == {"* Specify a conda environment or container for each rule.:"}


def test_an_instance_once_tuned_on_is_never_tested_on(finished):
    for path in finished.results.glob("cache/generated/*/train-00[12].dat"):
        (finished.folder / f"{path.stem}-again.dat").write_text(path.read_text() + "\n\n")
    shutil.rmtree(finished.results / "cache")
    finished.set("algorithms.guesser", None)
    finished.set("classes.small", {"test": "*.dat"})
    assert "would be tested on, but this experiment has tuned on it" in finished.run(fails=True)
    assert finished.calls() == {}


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        (
            "testing.rnus",
            1,
            "experiment.yaml: testing.rnus: there is no such key. Did you mean 'runs'?",
        ),
        ("classes.small.settings.size", 10**9, "experiment.yaml: classes.small: size"),
    ],
)
def test_bad_input_gets_one_message_and_touches_nothing(finished, key, value, message):
    before = {
        path: path.read_bytes()
        for path in finished.results.rglob("*.*")
        if path.is_file() and "logs" not in path.parts and "jobs" not in path.parts
    }
    finished.set(key, value)
    printed = finished.run(fails=True)
    assert printed.count(message) == 1
    assert "Traceback" not in printed and "Error in rule" not in printed
    assert finished.calls() == {}
    assert before == {path: path.read_bytes() for path in before}


@pytest.mark.parametrize("tuned", [False, True])
@pytest.mark.slow
def test_a_solver_that_always_fails_stops_the_experiment_until_it_is_mended(lab, tuned):
    lab.write("sayer", SAYER.replace("echo cost", "cat licence || exit 4\necho cost"))
    command = ["./sayer", "{instance}", "{seed}", "{work}", "{parameters}"]
    lab.set(
        "algorithms",
        {"sayer": {"command": command, "space": {"y": {"range": [0, 1]}} if tuned else {}}},
    )
    lab.set("tuning.runs", 100)
    printed = lab.run("test", fails=True)
    for part in (
        "sayer on small: it failed in each of its first",
        "code 4",
        "Command: ./sayer '/",
        "cat: licence",
    ):
        assert part in printed
    assert lab.calls()["sayer"] < 40
    lab.write("licence", "")
    lab.run("test")
    assert lab.calls() == {"sayer": 100 * tuned + 12}


@pytest.mark.slow
def test_failures_are_scored_listed_and_replayed(lab):
    fails_at_times = "[ $(($2 % 3)) = 0 ] && { echo '<b>oops' >&2; exit 1; }\necho cost"
    lab.write("sayer", SAYER.replace("echo cost", fails_at_times))
    lab.run()
    assert lab.calls() == FIRST_CALLS
    runs = lab.table("runs").query("algorithm == 'sayer'")
    failed = runs[runs.seed % 3 == 0]
    assert 0 < len(failed) < len(runs)
    assert list(runs[runs.status == "crashed"].run_id) == list(failed.run_id)
    assert (failed.error >= 1).all()
    assert lab.table("summary").set_index("algorithm").failed["sayer"] == len(failed)
    page, run_id = (lab.results / "report.html").read_text(), failed.run_id.iloc[0]
    assert f"deadheat replay experiment.yaml {run_id}" in page
    assert "&lt;b&gt;oops" in page and "Unchecked" in page
    replayed = lab.deadheat("replay", lab.file.name, run_id)
    assert "<b>oops" in replayed and "Now: crashed (it exited with code 1)" in replayed


def test_check_tries_each_solver_once_and_names_the_one_that_fails(lab):
    assert "CPU hours" in lab.deadheat("check", lab.file.name)
    assert lab.calls() == {"guesser": 1, "sayer": 1}
    lab.write("sayer", "#!/bin/sh\necho best 12\n")
    printed = lab.deadheat("check", lab.file.name, fails=True)
    assert "best 12" in printed and "Mend sayer" in printed


def test_solve_speaks_the_command_protocol(lab):
    lab.write("three.dat", "3\n0 1 2\n1 0 3\n2 3 0\n0 5 7\n5 0 9\n7 9 0\n")
    solve = ["solve", "--problem", "qap", "--solver", "tabu", "--work", "1e4", "three.dat"]
    *_, cost, solution = lab.deadheat(*solve, "--set", "tenure=0.5").splitlines()
    assert (cost.split()[:3], solution) == (["cost", "76", "work"], "solution 3 2 1")
    assert "Did you mean 'tenure'?" in lab.deadheat(*solve, "--set", "tenur=1", fails=True)


def test_a_class_of_qaplib_files_runs_with_its_best_known_values(lab, public_data):
    qaplib = public_data / "qaplib"
    library = {
        "files": str(qaplib),
        "references": str(qaplib / "best_known.csv"),
        "train": 10,
        "test": 70,
    }
    lab.set("classes", {"library": library})
    lab.set("budget", {"cpu_seconds": 0.003})
    lab.set("algorithms", {"tabu": {"solver": "tabu"}, "fant": {"solver": "fant", "tuner": "none"}})
    lab.run()
    known = pd.read_csv(qaplib / "best_known.csv").set_index("instance").best_known
    instances = lab.table("instances").set_index("instance")
    listed = instances.index.intersection(known.index)  # Drezner's instances have no row
    assert len(listed) >= 78
    assert (instances.reference[listed] == known[listed]).all()
    runs = lab.table("runs")
    assert set(runs.status) == {"ok"}
    assert (runs.error == 0).mean() > 0.2
