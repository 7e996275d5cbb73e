"""What a run costs besides its solver, and how busy workers are, beside irace.

    python -m benchmarks.overhead [--rscript PATH]

Both tune the same four parameters with iterated racing, through their own command lines, and
keep their usual records. A run's cost is the CPU time of all processes at a large allowance, less
that at a small one, over the difference in runs: start-up drops out. For a command, what the
script costs when started in a bare loop is taken off. Each figure is the median of three.

For the busy share, the default tuners run a script that sleeps for a log-normal time (σ = 1) and
logs when it began and ended. The share is those spans over workers × the time from the first start
to the last end, so starting the script counts as idle.
"""

import argparse
import os
import resource
import shutil
from statistics import median

import numpy as np

from benchmarks.commands import measure, print_table, run, scratch

PARAMETERS = """
a "--a " r (0, 1)
b "--b " i (1, 100)
c "--c " c (x, y, z)
d "--d " r,log (0.001, 1) | c == "x"
"""
FUNCTION = "def solve(instance, params, rng, run):\n    run.report(params['a'] + rng.random())\n"
SCRIPT = '#!/bin/sh\necho "$PREFIX" "$(($3 % 50 + $8))"\n'
SLEEPER = """#!/bin/bash
length=$(awk -v run="$3 $6 $8" 'BEGIN {
  split(run, part, " "); srand((part[1] + part[2] * 1e9 + part[3] * 7919 + DRAW) % 2147483647)
  printf "%.4f", MEAN * exp(sqrt(-2 * log(1 - rand())) * cos(6.283185 * rand()) - 0.5) }')
began=$EPOCHREALTIME
sleep "$length"
echo "$began $EPOCHREALTIME" >> spans
echo "$PREFIX" "$(($3 % 50 + $8))"
"""
EXPERIMENT = """
name: overhead
seed: 1
problem: opaque
classes: {{only: {{files: instances, train: 20, test: 1}}}}
budget: {{cpu_seconds: 10}}
tuning: {{runs: {runs}, tuner: {tuner}}}
algorithms: {{idle: {{{solver}, space: parameters.txt, restart: false}}}}
"""
SOLVERS = {
    "function": "solver: idle.py:solve",
    "command": 'command: [./idle, "0", "0", "{seed}", "{instance}", "{parameters}"]',
}
SCENARIO = """
library(irace)
idle <- function(experiment, scenario) list(cost = experiment$configuration$a + runif(1))
scenario <- list(parameters = readParameters("parameters.txt"), maxExperiments = {runs}, seed = 1,
  instances = list.files("instances", full.names = TRUE)[1:20], parallel = {workers},
  targetRunner = {runner}, quiet = TRUE)
invisible(irace(scenario))
log <- read_logfile("irace.Rdata")
cat(log$state$experiment_log[, .N], file = "runs")
"""


def tune(rscript, kind, runs, workers, script=SCRIPT, tuner="iterated-race"):
    """Returns what it spent, its number of runs, and the spans that the script logged."""
    runner = "idle" if kind == "function" else '"./idle"'
    files = {f"instances/{n}": str(n) for n in range(21)} | {
        "parameters.txt": PARAMETERS,
        "idle.py": FUNCTION,
        "idle": script,
        "experiment.yaml": EXPERIMENT.format(runs=runs, solver=SOLVERS[kind], tuner=tuner),
        "tune.R": SCENARIO.format(runs=runs, workers=workers, runner=runner),
    }
    with scratch(files) as folder:
        if rscript:
            spent = measure([rscript, "tune.R"], folder, PREFIX="")
            runs = int((folder / "runs").read_text())
        else:
            spent = run(folder, "tune", "--cores", str(workers), PREFIX="cost")
        spans = folder / "spans"
        return spent, runs, np.loadtxt(spans) if spans.exists() else None


def script_alone():
    def cpu_seconds():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    with scratch({"idle": SCRIPT}) as folder:
        quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
        before = cpu_seconds()
        for _ in range(2000):
            os.waitpid(
                os.posix_spawn(folder / "idle", list("012345678"), os.environ, file_actions=quiet),
                0,
            )
        return (cpu_seconds() - before) / 2000


def per_run(rscript, kind, workers, large):
    def once():
        (low, few, _), (high, many, _) = (tune(rscript, kind, n, workers) for n in (300, large))
        return (high.cpu_seconds - low.cpu_seconds) / (many - few)

    return 1000 * (median(once() for _ in range(3)) - (script_alone() if kind == "command" else 0))


def overhead_rows(rscript):
    for kind, workers, large in [
        ("function", 1, 10_000),
        ("command", 1, 5000),
        ("command", 8, 1000),
    ]:
        ours = per_run(None, kind, workers, large)
        theirs = per_run(rscript, kind, workers, large) if rscript else np.nan
        yield kind, str(workers), f"{ours:.2f}", f"{theirs:.2f}", f"{theirs / ours:.1f}×"


def busy_rows(rscript):
    def share(peer, workers, runs, mean, draw):
        script = SLEEPER.replace("MEAN", str(mean)).replace("DRAW", str(draw))
        spans = tune(peer, "command", runs, workers, script, "model-race")[2]
        return np.diff(spans).sum() / (workers * np.ptp(spans))

    for workers, runs, mean, draws in [(8, 1000, 0.1, 5), (32, 5000, 0.2, 2)]:
        ours = [share(None, workers, runs, mean, draw) for draw in range(draws)]
        theirs = f"{share(rscript, workers, runs, mean, 0):.0%}" if rscript and workers == 8 else ""
        spread = f"{np.mean(ours):.0%} ({min(ours):.0%} to {max(ours):.0%}, {draws} tunings)"
        yield str(workers), str(runs), f"{mean * 1000:.0f}", spread, theirs


def memory_rows():
    """The supervising worker's memory, as its solver sees it at the first run and at the last."""
    from deadheat.core.plugins import Plugin
    from deadheat.core.runs import Budget
    from deadheat.running.contract import Request, Rules
    from deadheat.running.kinds.python import PythonSolver
    from deadheat.running.pool import Pool
    from deadheat.store.layout import Layout

    source = (
        "import psutil\ndef solve(instance, params, rng, run):\n    me = psutil.Process()\n"
        "    run.report(sum(p.memory_info().rss for p in me.parents()[:2]) if params else 0)\n"
    )
    with scratch({"idle.py": source}) as folder:
        solver, seen = PythonSolver(Plugin(folder / "idle.py", "solve", folder), False), []
        with Pool(Rules("opaque"), [solver], Layout(folder / "results" / "memory").site, 1) as pool:
            for number in range(1, 100_001):
                look = {"look": 1} if number in (1000, 100_000) else {}
                pool.submit(
                    Request(0, look, "none", number, Budget("cpu_seconds", 1)),
                    lambda result: seen.append(result.cost),
                )
            while pool.pending:
                pool.collect()
    yield "worker and its solver's process", *(f"{each / 2**20:.1f}" for each in seen if each)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rscript", default=shutil.which("Rscript"), help="one that has irace")
    parser.add_argument("--only", choices=["overhead", "busy", "memory"])
    arguments = parser.parse_args()
    tables = {
        "overhead": (
            ["Solver", "Workers", "deadheat, ms", "irace, ms", "Lead"],
            overhead_rows(arguments.rscript),
        ),
        "busy": (
            ["Workers", "Allowance", "Mean run, ms", "deadheat", "irace"],
            busy_rows(arguments.rscript),
        ),
        "memory": (["MB", "After 1,000 runs", "After 100,000"], memory_rows()),
    }
    for name, table in tables.items():
        if arguments.only in (None, name):
            print_table(*table)


if __name__ == "__main__":
    main()
