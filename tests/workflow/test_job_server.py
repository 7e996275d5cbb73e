"""Jobs as forks of a server that has done their imports."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from tests.workflow.lab import DEADHEAT

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a job server")

NOSY = """
import psutil

def solve(instance, params, rng, run):
    with open("ancestors", "a") as file:
        for each in psutil.Process().parents():
            print(each.pid, *each.cmdline()[1:4], file=file)
    run.charge(30)
    run.report(900000 + params["x"])
"""
TUNER = """
import sys

class Tuner:
    def __init__(self, task):
        assert "deadheat.stages.server" not in sys.modules
    def ask(self, runs_left): return []
    def tell(self, results): pass
    def best(self): return {"x": 0.5}
"""


def test_jobs_are_forked_but_a_users_tuner_starts_clean_and_nothing_outlives_the_command(lab):
    lab.write("guesser.py", NOSY)
    lab.write("tuner.py", TUNER)
    lab.set("algorithms.sayer", None)
    lab.set("tuning.tuner", "tuner.py:Tuner")
    lab.set("testing.runs", 1)
    lab.run("test")
    lines = [line.split() for line in set((lab.folder / "ancestors").read_text().splitlines())]
    ours = [int(words[0]) for words in lines if "deadheat.workflow.main" in words]
    assert len(ours) == 3  # Snakemake, the server and the test job
    alive = [psutil.Process(pid) for pid in ours if psutil.pid_exists(pid)]
    assert all(each.status() == psutil.STATUS_ZOMBIE for each in alive)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kill", "said", "unsaid"),
    [
        (
            lambda job, group: os.kill(job, signal.SIGKILL),
            "perhaps for lack of memory",
            "Traceback",
        ),
        (lambda job, group: os.killpg(group, signal.SIGINT), "did not finish", "Exception"),
    ],
    ids=["the job is killed", "Ctrl-C"],
)
def test_an_end_from_outside_is_told_as_what_it_is(lab, kill, said, unsaid):
    with subprocess.Popen(
        [DEADHEAT, "run", lab.file.name, "tune"], cwd=lab.folder, env=os.environ | {"PAUSE": "0.3"},
        stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, start_new_session=True,
    ) as head:  # fmt: skip
        while not (lab.folder / "calls").exists():
            assert head.poll() is None
            time.sleep(0.05)
        tree = psutil.Process(head.pid).children(recursive=True)
        worker = next(each for each in tree if "deadheat.running.worker" in each.cmdline())
        kill(worker.ppid(), head.pid)
        printed = head.communicate(timeout=60)[0]
    assert said in printed and unsaid not in printed
