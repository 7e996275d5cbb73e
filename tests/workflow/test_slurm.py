"""With DEADHEAT_TEST_SLURM=1, where sbatch works and the nodes see pytest's --basetemp.

They change nothing of the cluster, and each is skipped where it lacks what the test is about: a
partition `short` with MaxTime=1, a MinJobAge of 10 s at most, and a partition `mixed` of two nodes
that SLURM describes alike but that have two CPU models.
"""

import json
import os
import re
import subprocess
import time

import pytest

from deadheat.planning.plan import Plan
from deadheat.resolving.load import load_experiment
from deadheat.workflow import slurm
from tests.workflow.lab import FIRST_CALLS

pytestmark = pytest.mark.skipif(
    not os.environ.get("DEADHEAT_TEST_SLURM"), reason="DEADHEAT_TEST_SLURM is not set"
)
SLURM = "--workflow-profile", "slurm"


def on(partition):
    if not slurm.partition(partition).nodes:
        pytest.skip(f"there is no partition {partition}")
    return *SLURM, "--retries", "0", "--default-resources", f"slurm_partition={partition}"


def wait_until(condition):
    until = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < until
        time.sleep(0.5)


def test_a_race_longer_than_the_time_limit_goes_on_to_the_local_tables(lab, reference, monkeypatch):
    monkeypatch.setenv("PAUSE", "9")  # the race then takes 135 s on two cores
    printed = lab.run("tune", *on("short"))
    further = printed.count("goes on in a further one")
    assert further >= 1 and "Error" not in printed
    assert 30 <= lab.calls()["guesser"] <= 30 + 2 * further
    printed = lab.run(*on("short"), "--set-resources", "test_runs:runtime=600")
    further = printed.count("goes on in a further one")
    assert further >= 1 and 24 <= sum(lab.calls().values()) <= 24 + further
    assert lab.timeless_tables() == reference.timeless_tables()


def test_an_ablation_goes_on_too_under_a_limit_that_the_user_sets(lab, monkeypatch):
    lab.set("algorithms.guesser.space", {name: {"range": [0, 1]} for name in "xyz"})
    lab.set("algorithms.guesser.start", [dict.fromkeys("xyz", 1)])
    lab.set("algorithms.guesser.ablation", True)
    lab.run_here("tune")
    monkeypatch.chdir(lab.folder)
    (path,) = Plan(load_experiment(lab.file)).outputs("ablation")
    monkeypatch.setenv("PAUSE", "9")
    limit = "--set-resources", "ablation_path:runtime=1"
    printed = lab.run(str(path), *SLURM, "--retries", "0", *limit)
    assert "goes on in a further one" in printed and path.exists()


def test_a_run_longer_than_the_time_limit_is_refused(lab):
    lab.set("budget", {"cpu_seconds": 100})
    lab.set("algorithms.sayer", None)
    printed = lab.run(*on("short"), fails=True)
    assert "may take 100 s, but the partition short ends a job after 1 min" in printed
    assert "submitted" not in printed


def test_jobs_that_slurm_has_forgotten_are_not_waited_for(lab):
    settings = subprocess.check_output(["scontrol", "show", "config"], text=True)
    if int(re.search(r"MinJobAge\s*= (\d+)", settings)[1]) > 10:
        pytest.skip("MinJobAge is too long")
    lab.write("guesser.py", "def solve(instance, params, rng, run):\n    raise ValueError('no')\n")
    seldom = "--slurm-init-seconds-before-status-checks", "75"  # SLURM purges once a minute
    printed = lab.run("tune", *SLURM, "--retries", "0", *seldom, fails=True)
    assert "it failed in each of its first" in printed
    numbers = re.findall(r"SLURM jobid (\d+)", printed)
    assert len(numbers) == 3 and slurm.queue().keys().isdisjoint(numbers)


def test_jobs_outlive_a_killed_snakemake_and_are_not_submitted_again(lab, reference, monkeypatch):
    with monkeypatch.context() as slowed:
        slowed.setenv("PAUSE", "3")
        head = lab.start(*SLURM)
    try:
        wait_until(lambda: "not final" in lab.deadheat("status", lab.file.name))
    finally:
        head.kill()
        head.wait()
    assert "has lost its Snakemake, but 1 of its jobs" in lab.deadheat("status", lab.file.name)
    printed = lab.run(*SLURM)
    assert "guesser on small is still in the queue" in printed and "rule_race" not in printed
    assert lab.calls() == FIRST_CALLS
    assert lab.timeless_tables() == reference.timeless_tables()


def test_rivals_are_tuned_on_one_cpu_model_though_the_nodes_have_two(lab, monkeypatch):
    monkeypatch.setenv("PAUSE", "2")
    space = {"x": {"range": [0, 1]}}
    lab.set("budget", {"cpu_seconds": 0.02})
    lab.set("tuning.runs", 10)
    lab.set("algorithms.sayer", {"solver": "guesser.py:solve", "space": space | {"y": space["x"]}})
    printed = lab.run("tune", *on("mixed"))
    assert printed.count("It is queued again") == 1
    journals = list(lab.results.glob("cache/journals/tuning/*"))
    runs = [json.loads(line) for each in journals for line in each.read_text().splitlines()]
    assert len(journals) == 2 and len({run["cpu_model"] for run in runs}) == 1
