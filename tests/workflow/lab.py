"""A folder with a small experiment, run by the real Snakemake, whose solvers log every call."""

import contextlib
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pandas as pd
import yaml

from deadheat.planning.plan import Plan
from deadheat.planning.upkeep import void_outputs
from deadheat.resolving.load import load_experiment
from deadheat.stages import job

CHECKOUT = Path(__file__).parents[2]
DEADHEAT = str(Path(sys.executable).with_name("deadheat"))
STAGES = ("instances", "split", "tune", "first_runs", "test", "statistics", "report")

GUESSER = """
import time
from effort import PAUSE

def solve(instance, params, rng, run):
    with open("calls", "a") as calls:
        calls.write("guesser\\n")
    time.sleep(PAUSE)
    while not run.done:
        order = rng.permutation(len(instance.flow))
        run.charge(1 + 10 * abs(params["x"] - 0.3))
        run.report((instance.flow * instance.distance[order][:, order]).sum(), order)
"""
SAYER = """#!/bin/sh
echo sayer >> calls
echo cost $((900000 + $2 % 1000)) work 5
"""
EXPERIMENT = """
name: trial
seed: 5
problem: qap
classes:
  small: {generator: uniform, settings: {size: {range: [8, 10]}}, train: 4, test: 6}
budget: {work: 30}
tuning: {runs: 30, tuner: iterated-race}
testing: {runs: 2}
algorithms:
  guesser: {solver: "guesser.py:solve", space: {x: {range: [0, 1]}}}
  sayer: {command: [./sayer, "{instance}", "{seed}", "{work}"]}
"""
FIRST_CALLS = {"guesser": 30 + 12, "sayer": 12}


class Lab:
    def __init__(self, folder):
        self.folder, self.results = folder, folder / "results" / "trial"
        self.file = folder / "experiment.yaml"

    def furnish(self):
        self.folder.mkdir(exist_ok=True)
        self.write("guesser.py", GUESSER)
        self.write("effort.py", "import os\nPAUSE = float(os.environ.get('PAUSE', 0))\n")
        self.write("sayer", SAYER)
        self.file.write_text(EXPERIMENT)
        return self

    def write(self, name, text):
        (self.folder / name).write_text(text)
        if text.startswith("#!"):
            (self.folder / name).chmod(0o755)

    def set(self, path, value):
        """Sets a dotted key of the experiment file. None removes it."""
        content = entry = yaml.safe_load(self.file.read_text())
        *parents, key = path.split(".")
        for parent in parents:
            entry = entry.setdefault(parent, {})
        removed = entry.pop(key) if value is None else entry.update({key: value})
        self.file.write_text(yaml.safe_dump(content, sort_keys=False))
        return removed

    def deadheat(self, *words, fails=False):
        done = subprocess.run(
            [DEADHEAT, *words],
            cwd=self.folder,
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        assert bool(done.returncode) == fails, done.stdout
        return done.stdout

    def run(self, *words, fails=False):
        return self.deadheat("run", self.file.name, *words, fails=fails)

    def run_here(self, last_stage="test"):
        """The same jobs without Snakemake, in this process, which is several times quicker."""
        stages = STAGES[: STAGES.index(last_stage) + 1]
        with contextlib.chdir(self.folder):
            plan = Plan(load_experiment(Path(self.file.name)))
            for path in void_outputs(plan):
                path.unlink()
            for each in plan.jobs.values():
                if each.stage in stages and not each.output.exists():
                    job.do(each, threads=1)
        return self.calls()

    def start(self, *words):
        return subprocess.Popen(
            [DEADHEAT, "run", self.file.name, *words],
            cwd=self.folder,
            start_new_session=True,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )

    def calls(self):
        """The solvers' calls since this was last asked."""
        log = self.folder / "calls"
        counts = Counter(log.read_text().split()) if log.exists() else {}
        log.unlink(missing_ok=True)
        return dict(counts)

    def table(self, name):
        return pd.read_csv(self.results / "tables" / f"{name}.csv")

    def timeless_tables(self):
        """The tables' text, less the columns that hold times."""
        names = "instances", "tuning", "runs", "summary", "pairwise", "over_time"
        frames = (pd.read_csv(self.results / "tables" / f"{n}.csv", dtype=str) for n in names)
        times = ["cpu_seconds", "elapsed_seconds", "same_rate"]
        kept = (frame.drop(columns=times, errors="ignore") for frame in frames)
        return {name: frame.to_csv() for name, frame in zip(names, kept, strict=True)}
