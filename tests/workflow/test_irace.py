"""Scenarios whose runners count on how irace calls them."""

import json

import numpy as np
import pytest

from tests.workflow.lab import Lab

pytestmark = pytest.mark.slow

COST = "$(echo $6 | awk '{print 100 + 100 * ($1 - 0.3) ^ 2}')"
X = 'x "--x " r (0, 1)\n'
RUNNERS = {
    "a file named by the ids": (
        "parallel = 4",
        f"echo {COST} > c$1-$2; sleep 0.01; cat c$1-$2; rm c$1-$2",
    ),
    "a fixed file": ("", f"echo {COST} > result; sleep 0.01; cat result"),
    "something else shared": ("", f"mkdir busy || exit 1; sleep 0.01; rmdir busy; echo {COST}"),
    "the time on a line of its own": (
        "parallel = 2",
        f"echo {COST}; echo $6 | awk '{{print 1 - $1}}'",
    ),
    "the cost on stderr": ("parallel = 2", f"echo {COST} >&2"),
}


def converted(folder, scenario, parameters, script, instances):
    lab = Lab(folder)
    for number in range(instances):
        (folder / "Instances").mkdir(exist_ok=True)
        lab.write(f"Instances/{number}.txt", f"{number}\n")
    lab.write("scenario.txt", scenario)
    lab.write("parameters.txt", parameters)
    lab.write("target-runner", f"#!/bin/sh\n{script}\n")
    lab.deadheat("init", "s", "--from-irace", "scenario.txt")
    lab.results = folder / "results" / "s"
    return lab


@pytest.mark.parametrize(("setting", "script"), RUNNERS.values(), ids=RUNNERS)
def test_the_runner_is_tuned_as_irace_would_tune_it(tmp_path, setting, script):
    lab = converted(tmp_path, f"maxExperiments = 80\n{setting}\n", X, script, 6)
    printed = lab.deadheat("run", "s/experiment.yaml", "test", "--cores", "2")
    assert json.loads(printed.splitlines()[-1].partition(": ")[2])["x"] == pytest.approx(
        0.3, abs=0.1
    )
    journals = list((tmp_path / "results").glob("s/cache/journals/*/*.jsonl"))
    assert journals and not any('"status"' in path.read_text() for path in journals)


def test_a_deterministic_runner_is_never_asked_the_same_twice(tmp_path):
    script = 'echo "$4 $6" >> calls; echo $((10 + ($6 - 3) * ($6 - 3)))'
    scenario, parameters = "maxExperiments = 100\ndeterministic = 1", 'n "--n " c (1, 2, 3, 4)'
    lab = converted(tmp_path, scenario, parameters, script, 4)
    lab.deadheat("run", "s/experiment.yaml", "test")
    calls = (tmp_path / "calls").read_text().splitlines()
    assert len(calls) == len(set(calls)) <= 2 * 4 + 2
    assert calls[-1].endswith(" 3")


def test_the_printed_time_is_charged_and_slow_runs_are_capped(tmp_path):
    script = """echo $5 $7 | awk '{t = 2 + 400 * ($2 - 0.3) ^ 2; if (t > $1) t = $1
        print t, t; print $1, t >> "calls"}'"""
    scenario = "maxTime = 1500\nboundMax = 100\nboundPar = 10\ncapping = 1"
    lab = converted(tmp_path, scenario, X, script, 6)
    lab.deadheat("run", "s/experiment.yaml", "tune")
    bounds, times = np.loadtxt(tmp_path / "calls").T
    assert 1400 < times.sum() < 1500 + 100
    assert bounds.max() <= 100 and ((times == bounds) & (bounds < 100)).any()
    assert json.loads(lab.table("tuning").parameters[0])["x"] == pytest.approx(0.3, abs=0.1)


def test_a_scenario_without_instances_is_tuned(tmp_path):
    lab = converted(tmp_path, 'maxExperiments = 60\ntrainInstancesDir = "."', X, f"echo {COST}", 0)
    lab.deadheat("run", "s/experiment.yaml")
    assert json.loads(lab.table("tuning").parameters[0])["x"] == pytest.approx(0.3, abs=0.1)
