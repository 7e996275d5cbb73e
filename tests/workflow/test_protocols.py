"""Budgets by instance, transfer, allowances of effort, tuning alone, and instances that are no
files.

The solver logs each run's instance and budget, so the tests see what it was really given.
"""
# ruff: noqa: E501  # one refusal a line reads best

import json
import os

import pytest

import deadheat
from deadheat.core.errors import DeadheatError
from deadheat.store.records import decode
from deadheat.store.tunings import read_tuning
from tests.workflow.lab import Lab

SOLVER = """
def solve(instance, params, rng, run):
    print(f"{instance['n']}:{run.budget:g}", file=open("calls", "a"))
    run.charge(1)
    run.report(1 + abs(params["x"] - 0.3))
"""
RACER = """
def solve(instance, params, rng, run):
    print("run", file=open("calls", "a"))
    run.charge(int(10 + instance["n"] + 2000 * abs(params["x"] - 0.3) * rng.uniform(0.8, 1.2)))
    run.solved(ANSWER)
"""


def listed(*sizes):
    return {"instances": {"n": list(sizes)}}


@pytest.fixture
def lab(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lab = Lab(tmp_path).furnish()
    lab.write("s.py", SOLVER)
    lab.set("problem", "opaque")
    lab.set("classes", {"small": {"train": listed(1), "test": listed(2, 3)}})
    lab.set("budget", {"work": "10 * n"})
    lab.set("tuning.runs", 12)
    lab.set("testing.runs", 1)
    entry = {"solver": "s.py:solve", "space": {"x": {"range": [0, 1]}}, "restart": False}
    lab.set("algorithms", {"a": entry})
    return lab


def records(lab, pattern):
    paths = lab.results.glob(f"cache/{pattern}")
    return [decode(line) for path in paths for line in path.read_bytes().splitlines()]


def test_each_instance_has_its_budget_and_only_a_changed_one_is_run_again(lab):
    assert lab.run_here() == {"1:10": 12, "2:20": 1, "3:30": 1}
    lab.set("classes.small.test", listed(2, 3, 4))
    assert lab.run_here() == {"4:40": 1}
    lab.set("tuning.budget", {"work": "10 * n"})
    lab.set("classes.small.budget", {"work": "min(10 * n, 35)"})
    assert lab.run_here() == {"4:35": 1}


def test_short_tuning_runs_are_not_made_again_for_a_longer_test(lab):
    lab.set("tuning.budget", {"work": 2})
    assert lab.run_here() == {"1:2": 12, "2:20": 1, "3:30": 1}
    lab.set("budget.work", 500)
    assert lab.run_here() == {"2:500": 1, "3:500": 1}
    lab.set("tuning.budget.work", 3)
    assert lab.run_here() == {"1:3": 12}


def test_a_transfer_costs_its_test_runs_alone_and_has_the_others_choice(lab):
    lab.run_here()
    lab.set("classes.large", {"test": listed(50), "tuned_on": "small"})
    assert lab.run_here() == {"50:500": 1}
    assert (
        len({json.dumps(each.configuration) for each in records(lab, "journals/[!t]*/*.jsonl")})
        == 1
    )


def test_features_come_from_references_settings_and_the_problem(lab):
    lab.write("s.py", SOLVER.replace("instance['n']", "'i'"))
    lab.set("algorithms.a.space", {"x": {"choices": [0.3]}})
    lab.set("budget.work", "size * jobs")
    lab.set("problem", "qap")
    lab.write("two.dat", "2\n0 1 1 0\n0 2 3 0\n")
    lab.write("facts.csv", "instance,jobs\ntwo,7\n")
    drawn = {"generator": "uniform", "settings": {"size": 5}, "test": 1, "budget": {"work": "size"}}
    lab.set("classes", {"given": {"test": "two.dat", "references": "facts.csv"}, "drawn": drawn})
    assert lab.run_here() == {"i:14": 1, "i:5": 1}
    lab.write("facts.csv", "instance,jobs\ntwo,8\n")
    assert lab.run_here() == {"i:16": 1}


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("budget.work", "10 * m", r"budget: '10 \* m' needs the m of n=2, which is not known. Use one of: n"),
        ("budget.work", "n - 2", r"budget: 'n - 2' is 0.0 for n=2, but a budget in work goes from 1"),
        ("budget.work", "1 / (n - 2)", "cannot be worked out for n=2"),
        ("tuning.budget", {"work": "n - 1"}, r"tuning\.budget: 'n - 1' is 0.0 for n=1"),
        ("classes.small.budget", {"cpu_seconds": 1}, r"classes\.small\.budget: it is in cpu_seconds"),
        ("tuning.work", 100, "tuning: the allowance is in both runs and work"),
        ("classes.b", {"test": listed(9), "tuned_on": "smal"}, r"b\.tuned_on: .*Did you mean 'small'"),
        ("classes.small.tuned_on", "small", "it goes in a circle: small -> small"),
        ("classes", {"a": {"test": listed(8), "tuned_on": "b"}, "b": {"test": listed(9)}}, "b has no training"),
        ("classes.small.test", listed(1), "is the same as the training instance"),
        ("analysis.target", 0, r"analysis\.target: .*Add `objective: time`"),
    ],
)  # fmt: skip
def test_bad_input_is_refused_before_any_run(lab, key, value, message):
    lab.set(key, value)
    with pytest.raises(DeadheatError, match=message):
        lab.run_here()
    assert lab.calls() == {}


def test_more_threads_than_the_machine_has_are_refused(lab):
    lab.set("budget", {"elapsed_seconds": 1, "threads": 4000})
    for command in ("check", "run"):
        printed = lab.deadheat(command, lab.file.name, fails=True)
        assert "budget.threads: a run on small is to have 4000 cores" in printed
        assert "Traceback" not in printed and "Error" not in printed


@pytest.mark.skipif(not hasattr(os, "sched_getaffinity"), reason="needs Linux")
def test_a_run_by_the_wall_clock_is_confined_to_its_threads_and_told_them(lab):
    lab.write(
        "p",
        "#!/bin/sh\necho $2:$OMP_NUM_THREADS:$(env -u OMP_NUM_THREADS nproc) >> calls; echo cost 1",
    )
    lab.set("algorithms", {"p": {"command": ["./p", "{instance}", "{threads}"], "restart": False}})
    for threads in range(1, min(2, len(os.sched_getaffinity(0))) + 1):
        lab.set("budget", {"elapsed_seconds": 30, "threads": threads})
        assert set(lab.run_here()) == {f"{threads}:{threads}:{threads}"}


def test_a_folder_is_one_instance_known_by_its_files(lab):
    lab.write("p", "#!/bin/sh\nbasename $1 >> calls; echo cost $(cat $1/part) work 1")
    lab.set("algorithms", {"p": {"command": ["./p", "{instance}"], "restart": False}})
    lab.set("budget.work", 1)
    lab.set("classes.small", {"folders": "cases/*", "test": 2})
    for name in "12":
        (lab.folder / "cases" / name).mkdir(parents=True)
        lab.write(f"cases/{name}/part", name)
    assert lab.run_here() == {"1": 1, "2": 1}
    lab.write("cases/2/part", "5")
    assert lab.run_here() == {"2": 1}


def test_a_deterministic_algorithm_makes_no_run_twice(lab):
    lab.set("algorithms.a", {"solver": "s.py:solve", "space": {"x": {"choices": [0, 0.3, 1]}}})
    lab.set("algorithms.a.deterministic", True)
    lab.set("tuning", {"runs": 50})
    lab.set("testing.runs", 5)
    assert lab.run_here() == {"1:10": 3, "2:20": 1, "3:30": 1}
    assert len(records(lab, "shards/*")) == 2


@pytest.mark.slow
def test_tuning_alone_gives_a_table_a_line_and_a_page_that_claims_nothing(lab):
    lab.set("classes.small.test", None)
    lab.set("tuning", {"runs": 40})
    printed = lab.run()
    (chosen,) = (json.loads(each)["x"] for each in lab.table("tuning").parameters)
    assert chosen == pytest.approx(0.3, abs=0.05)
    assert f"solve(instance, {{'x': {chosen}}}, rng, run)" in printed
    assert "say nothing about unseen instances" in (lab.results / "report.html").read_text()
    results = deadheat.load(lab.results)
    assert list(results.tuning.runs) == [40]
    with pytest.raises(DeadheatError, match="nothing was tested"):
        assert results.summary
    lab.calls()
    lab.set("classes.small.test", listed(2, 3))
    assert list(deadheat.run(lab.file, "tune").tuning.runs) == [40] and lab.calls() == {}
    assert len(deadheat.run(lab.file).runs) == 2


@pytest.fixture
def racing(lab):
    lab.write("s.py", RACER.replace("ANSWER", "'sat'"))
    lab.set("objective", "time")
    lab.set("classes.small", {"train": listed(*range(8)), "test": listed(20, 21)})
    lab.set("budget.work", 1000)
    lab.set("tuning", {"work": 20_000})
    return lab


@pytest.mark.slow
def test_an_allowance_of_work_is_kept_and_capped_runs_stay_in_the_tuning(racing):
    racing.run_here()
    (path,) = racing.results.glob("cache/tunings/*")
    tuning, made = read_tuning(path), records(racing, "journals/tuning/*")
    assert 19_000 < tuning.choice.effort < 21_000
    assert tuning.choice.configuration["x"] == pytest.approx(0.3, abs=0.03)
    assert tuning.race.capped and set(tuning.race.status) == {"ok"}
    assert all(tuning.race.cost[place] < 1000 for place in tuning.race.capped)
    assert any(each.cap for each in made) and not any(
        each.cap for each in records(racing, "shards/*")
    )
    racing.set("tuning.capping", False)
    assert racing.run_here("tune")
    assert [
        bool(read_tuning(each).race.capped) for each in racing.results.glob("cache/tunings/*")
    ].count(False) == 1


@pytest.mark.slow
def test_such_a_tuning_is_the_same_on_any_number_of_workers_and_after_a_kill(racing):
    def outcome(*words):
        racing.run("test", *words)
        (path,) = racing.results.glob("cache/tunings/*")
        return read_tuning(path).race, racing.calls()["run"]

    race, runs = outcome("--cores", "1")
    assert outcome("--cores", "4", "--forceall") == (race, runs)
    (journal,) = racing.results.glob("cache/journals/tuning/*")
    journal.write_bytes(b"".join(journal.read_bytes().splitlines(keepends=True)[:-30]))
    next(racing.results.glob("cache/tunings/*")).unlink()
    assert outcome("--cores", "2") == (race, 30)


def test_answers_that_disagree_stop_it_until_the_references_settle_them(racing):
    racing.write("s.py", RACER.replace("ANSWER", "'unsat' if params['x'] < 0.35 else 'sat'"))
    with pytest.raises(DeadheatError, match=r"(?s)answers disagree.*n=\d: (un)?sat from \{\"x\""):
        racing.run_here()
    racing.write("right.csv", "instance,answer\n" + "".join(f"n={n},SAT\n" for n in range(22)))
    racing.set("classes.small.references", "right.csv")
    racing.run_here()
    (path,) = racing.results.glob("cache/tunings/*")
    assert read_tuning(path).choice.configuration["x"] >= 0.35
    assert "the references say SAT" in read_tuning(path).failures[0].result.reason
