"""Single runs of small solvers, through a real pool."""

import sys
import textwrap
import time
from pathlib import Path

import psutil
import pytest

from deadheat.core.plugins import Plugin
from deadheat.core.runs import Budget
from deadheat.running.contract import Request, Rules
from deadheat.running.kinds.command import CommandSolver
from deadheat.running.kinds.python import PythonSolver
from deadheat.running.observing.observer import can_observe
from deadheat.running.pool import Pool
from deadheat.store.layout import Layout

observed = pytest.mark.skipif(not can_observe(), reason="needs Linux 5.5 or later")

QAP = "3\n0 1 2\n1 0 3\n2 3 0\n0 5 7\n5 0 9\n7 9 0\n"
"""The solution 1 2 3 costs 92, and 3 2 1 costs 76."""

BURN = """
import os, signal, sys, time
def burn(until):
    while time.process_time() < until:
        pass
"""


def seconds(amount, **limits):
    return Budget("cpu_seconds", amount, **limits)


def work(amount, **limits):
    return Budget("work", amount, **limits)


class Bench:
    def __init__(self, folder):
        self.folder = folder
        self.site = Layout(folder / "results" / "bench").site
        self.instance = folder / "three.dat"
        self.instance.write_text(QAP)

    def shell(self, script, *words, **options):
        options.setdefault("restart", False)
        return CommandSolver(("sh", "-c", script, "sh", *words), self.folder, **options)

    def script(self, source, *words, **options):
        """A Python program, run as a command."""
        options.setdefault("restart", False)
        program = (sys.executable, "-IS", "-c", BURN + textwrap.dedent(source))
        escaped = (word.replace("{", "{{").replace("}", "}}") for word in program)
        return CommandSolver((*escaped, *words), self.folder, **options)

    def function(self, body, restart=False, name="solver"):
        indented = textwrap.indent(textwrap.dedent(body), "    ")
        path = self.folder / f"{name}.py"
        path.write_text(f"{BURN}\ndef solve(instance, params, rng, run):\n{indented}\n")
        return PythonSolver(Plugin(path, "solve", self.folder), restart)

    def run(self, solver, budget=None, **options):
        return self.runs(solver, budget, [options.pop("configuration", {})], **options)[0]

    def runs(self, solver, budget, configurations, problem="qap", workers=1, seeds=(), **rules):
        results = {}
        with Pool(Rules(problem, **rules), [solver], self.site, workers) as pool:
            for number, configuration in enumerate(configurations):
                seed = seeds[number] if seeds else 7
                request = Request(0, configuration, str(self.instance), seed, budget or seconds(2))
                pool.submit(request, lambda result, n=number: results.update({n: result}))
            while pool.pending:
                pool.collect()
        return [results[number] for number in range(len(configurations))]

    def survivors(self):
        return processes_in(self.folder)


def processes_in(folder, patience=0.0):
    """Every solver starts in its experiment's folder, whatever session it moves to."""
    until = time.monotonic() + patience
    while True:
        found = [
            process.info["cmdline"]
            for process in psutil.process_iter(["cwd", "cmdline"])
            if process.info["cwd"] and Path(process.info["cwd"]).is_relative_to(folder)
        ]
        if not found or time.monotonic() > until:
            return found
        time.sleep(0.05)
