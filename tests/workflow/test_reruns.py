"""One test for each row of the table in docs/caching.md, counting real calls of the solvers."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.workflow.lab import CHECKOUT, FIRST_CALLS, GUESSER, SAYER


def test_a_copy_without_dates_has_nothing_to_do(finished):
    assert "Nothing to be done" in finished.run()


def test_touching_files_and_deleting_snakemakes_records_reruns_nothing(finished):
    for path in [*finished.folder.glob("*.*"), *finished.results.glob("cache/[jgs]*/**/*.*")]:
        path.touch()
    shutil.rmtree(finished.folder / ".snakemake")
    assert "Nothing to be done" in finished.run()


def test_adding_an_algorithm_runs_no_other_and_removing_one_runs_none(finished):
    finished.write("third.py", GUESSER.replace("guesser", "third"))
    finished.set(
        "algorithms.third", {"solver": "third.py:solve", "space": {"x": {"range": [0, 1]}}}
    )
    assert finished.run_here() == {"third": 42}
    finished.set("algorithms.guesser", None)
    assert finished.run_here() == {}


def test_new_names_and_a_new_alpha_give_a_new_report_from_the_same_runs(finished, reference):
    finished.set("algorithms.renamed", finished.set("algorithms.guesser", None))
    finished.set("classes.little", finished.set("classes.small", None))
    finished.set("analysis.alpha", 0.01)
    assert finished.run_here("report") == {}
    assert set(finished.table("runs").run_id) == set(reference.table("runs").run_id)
    assert list(finished.table("summary").algorithm) == ["sayer", "renamed"]
    assert list(reference.table("pairwise").winner) == ["guesser"]
    assert finished.table("pairwise").winner.isna().all()  # six instances cannot reach 1%
    assert len(list(finished.results.glob(".stamp-*"))) == 1


@pytest.mark.parametrize(
    ("file", "text", "solver"),
    [("effort.py", "PAUSE = 0.0\n", "guesser"), ("sayer", SAYER.replace("900", "800"), "sayer")],
    ids=["an imported module", "a program"],
)
def test_an_edit_reruns_that_solver_alone_even_with_an_older_date(finished, file, text, solver):
    finished.write(file, text)
    os.utime(finished.folder / file, (10**9, 10**9))
    assert finished.run_here() == {solver: FIRST_CALLS[solver]}


def test_more_test_runs_and_instances_add_only_the_new_ones(finished):
    finished.set("testing.runs", 3)
    finished.set("classes.small.test", 8)
    assert finished.run_here() == {"guesser": 24 - 12, "sayer": 24 - 12}


def test_another_repeat_adds_one_tuning_and_its_test_runs(finished):
    finished.set("tuning.repeats", 2)
    assert finished.run_here() == FIRST_CALLS


def test_a_tuning_that_is_made_again_reuses_the_runs_that_it_shares(finished):
    finished.set("analysis.statistic", "median")  # a race on ranks then asks for the same runs
    assert finished.run_here() == {}
    finished.set("tuning.runs", 40)
    calls = finished.run_here("tune")
    assert list(calls) == ["guesser"]
    assert 10 <= calls["guesser"] < 40


def test_a_step_tunes_that_algorithm_again_unless_its_values_stay_the_same(finished):
    finished.set("algorithms.guesser.space.x", {"range": [0, 1], "step": 0.25})
    assert list(finished.run_here()) == ["guesser"]
    finished.set("algorithms.guesser.space.x.range", [0, 1.2])
    assert finished.run_here() == {}


@pytest.mark.slow
def test_a_setting_changed_and_changed_back_is_free_until_pruned(finished):
    assert "Deleted 0 files" in finished.deadheat("prune", finished.file.name)
    finished.set("budget.work", 31)
    assert "Report:" not in finished.run("test")
    assert finished.calls() == FIRST_CALLS
    finished.set("budget.work", 30)
    assert "2 earlier versions" in finished.run()
    assert finished.calls() == {}

    finished.deadheat("prune", finished.file.name)
    for stage in ("shards", "tunings"):  # what is left of the journals must be enough
        shutil.rmtree(finished.results / "cache" / stage)
    finished.run("test")
    assert finished.calls() == {}
    assert list(finished.results.glob("tuned-on/*"))
    finished.set("budget.work", 31)
    finished.run("test")
    assert finished.calls() == FIRST_CALLS


@pytest.mark.slow
def test_failed_runs_are_made_again_under_a_new_backstop_or_once_forgotten(lab):
    mishaps = "if mkdir slept; then sleep 100; fi; if mkdir broke; then exit 1; fi\necho cost"
    lab.write("sayer", SAYER.replace("echo cost", mishaps))
    lab.set("algorithms.guesser", None)
    lab.set("budget.wall_seconds", 1)
    lab.run("test")
    assert lab.calls() == {"sayer": 12}
    lab.set("budget.wall_seconds", 20)
    lab.run("test")
    assert lab.calls() == {"sayer": 1}
    assert "Would forget 2 failed runs" in lab.deadheat("prune", lab.file.name, "--failed", "-n")
    assert "Nothing to be done" in lab.run("test")
    assert "Forgot 2 failed runs" in lab.deadheat("prune", lab.file.name, "--failed")
    lab.run("test")
    assert lab.calls() == {"sayer": 1}


def test_an_upgrade_makes_a_new_report_from_the_same_runs(finished, tmp_path, monkeypatch):
    package = shutil.copytree(CHECKOUT / "src" / "deadheat", tmp_path / "new" / "deadheat")
    for module in (
        "report/write.py",
        "stats/analyse.py",
        "running/pool.py",
        "planning/plan.py",
        "solvers/tabu.py",
    ):
        (package / module).write_text((package / module).read_text() + "# a later version\n")
    monkeypatch.setenv("PYTHONPATH", str(package.parent))
    command = [sys.executable, "-m", "snakemake", "-n", "-s", CHECKOUT / "Snakefile"]
    planned = subprocess.check_output(
        [*command, "--configfile", finished.file],
        cwd=finished.folder,
        text=True,
        stderr=subprocess.STDOUT,
    )
    rules = {
        line.split()[1] for line in planned.splitlines() if line.startswith(("rule", "localrule"))
    }
    assert rules == {"statistics:", "report:", "all:"}


def test_timed_runs_from_another_cpu_model_are_made_again_beside_a_newcomer(lab):
    lab.set("budget", {"cpu_seconds": 1})
    sayer = {"command": ["./sayer", "{instance}", "{seed}"], "restart": False}
    lab.set("algorithms", {"sayer": sayer})
    lab.run_here()
    for journal in lab.results.glob("cache/journals/*/*.jsonl"):
        rows = [json.loads(line) for line in journal.read_text().splitlines()]
        journal.write_text("".join(json.dumps(r | {"cpu_model": "Z80"}) + "\n" for r in rows))
    lab.write("other", SAYER.replace("sayer", "other"))
    lab.set("algorithms.other", sayer | {"command": ["./other", "{instance}", "{seed}"]})
    assert lab.run_here() == {"sayer": 12, "other": 12}


@pytest.mark.slow
def test_forceall_makes_every_run_anew(finished, reference):
    finished.run("--forceall")
    assert finished.calls() == FIRST_CALLS
    assert finished.timeless_tables() == reference.timeless_tables()


@pytest.mark.parametrize(
    "part", ["generated", "generated/*/test-002.dat", "tunings", "shards", "analyses", "jobs"]
)
@pytest.mark.parametrize("harm", ["deleted", "emptied"])
def test_a_damaged_cache_is_mended_without_a_run(finished, part, harm):
    found = finished.results.glob(f"cache/{part}")
    files = [p for each in found for p in (each, *each.rglob("*")) if p.is_file()]
    contents = {path: sorted(path.read_bytes().splitlines()) for path in files}
    for path in files:
        path.unlink() if harm == "deleted" else path.write_bytes(b"")
    assert finished.run_here("statistics") == {}
    remade = [path for path in files if path.suffix in (".dat", ".jsonl", ".parquet")]
    assert all(sorted(path.read_bytes().splitlines()) == contents[path] for path in remade)


@pytest.mark.slow
def test_snakemake_sees_the_damage_too(finished, reference):
    shutil.rmtree(finished.results / "cache" / "generated")
    (finished.results / "saved" / "record.json").unlink()
    finished.set("testing.runs", 3)
    finished.run()
    assert finished.calls() == {"guesser": 6, "sayer": 6}
    next(finished.results.glob("figures/*.png")).unlink()
    assert "Writing the report" in finished.run()


def test_runs_whose_listing_is_lost_are_not_trusted(finished):
    shutil.rmtree(finished.results / "code")
    finished.write("effort.py", "PAUSE = 0.0\n")
    assert finished.run_here() == FIRST_CALLS


def test_prune_keeps_the_runs_of_another_file_of_that_name(finished):
    (finished.folder / "quick.yaml").write_text(finished.file.read_text().replace("30}", "2}"))
    assert "experiment.yaml has the same name" in finished.deadheat("prune", "quick.yaml")
    assert finished.run_here() == {}
    finished.file.rename(finished.folder / "moved.yaml")
    assert "add --all" in finished.deadheat("prune", "quick.yaml", fails=True)
    finished.deadheat("prune", "quick.yaml", "--all")
    assert not list(finished.results.glob("cache/journals/*/*.jsonl"))
