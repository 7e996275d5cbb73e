"""Scenarios whose runners count on how irace calls them."""

import json

import pytest

from tests.workflow.lab import Lab

pytestmark = pytest.mark.slow

COST = "$(echo $6 | awk '{print 100 + 100 * ($1 - 0.3) ^ 2}')"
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


@pytest.mark.parametrize(("setting", "script"), RUNNERS.values(), ids=RUNNERS)
def test_the_runner_is_tuned_as_irace_would_tune_it(tmp_path, setting, script):
    lab = Lab(tmp_path)
    (tmp_path / "Instances").mkdir()
    for number in range(6):
        lab.write(f"Instances/{number}.txt", f"{number}\n")
    lab.write("scenario.txt", f"maxExperiments = 80\n{setting}\n")
    lab.write("parameters.txt", 'x "--x " r (0, 1)\n')
    lab.write("target-runner", f"#!/bin/sh\n{script}\n")
    lab.deadheat("init", "s", "--from-irace", "scenario.txt")
    printed = lab.deadheat("run", "s/experiment.yaml", "test", "--cores", "2")
    assert json.loads(printed.splitlines()[-1].partition(": ")[2])["x"] == pytest.approx(
        0.3, abs=0.1
    )
    journals = list((tmp_path / "results").glob("s/cache/journals/*/*.jsonl"))
    assert journals and not any('"status"' in path.read_text() for path in journals)
