"""Whole experiments, through `deadheat run` on 2 cores: python -m benchmarks.pipeline [CASE...]

demo     config/config.yaml, with nothing compiled beforehand.
share    The solvers' share of the machine from the end of `split` to the end of `test`, with runs
         of 50 ms. Snakemake's own start-up, timed with nothing to do, is taken off.
scale    10 algorithms with 50 runs of 0.2 ms on 200 instances, and on 2000.
files    10 GB of instance files: the first plan, and one with nothing to do.
"""

import json
import os
import sys
import time
from pathlib import Path

import pandas as pd

from benchmarks.commands import print_table, run, scratch

DEMO = (Path(__file__).parents[1] / "config" / "config.yaml").read_text()
CORES = "--cores", "2"


def experiment(test, budget, algorithms, train=0, size=20, **more):
    only = {"generator": "uniform", "settings": {"size": size}, "train": train, "test": test}
    content = {"name": "timed", "seed": 1, "problem": "qap", "classes": {"only": only}}
    content |= {"budget": {"cpu_seconds": budget}, "algorithms": algorithms, **more}
    return {"experiment.yaml": json.dumps(content)}


def demo():
    with scratch({"experiment.yaml": DEMO}) as folder:
        cold = run(folder, *CORES, watch_memory=True, XDG_CACHE_HOME=str(folder / "cache"))
        idle = run(folder, *CORES)
    row = f"{cold.seconds:.0f}", f"{cold.total_mb:.0f}", f"{idle.seconds:.1f}"
    print_table(["Demo, s", "All processes, MB", "Nothing to do, s"], [row])


def share():
    def row(repeats):
        algorithms = {name: {"solver": name} for name in ("tabu", "annealing")}
        effort = {"tuning": {"runs": 500, "repeats": repeats}, "testing": {"runs": 10}}
        with scratch(experiment(30, 0.05, algorithms, train=20, size=40, **effort)) as folder:
            run(folder, "split", *CORES)
            start_up = run(folder, "split", *CORES).seconds
            seconds = run(folder, "test", *CORES).seconds - start_up
            run(folder, *CORES)
            tables = folder / "results" / "timed" / "tables"
            solvers = sum(
                pd.read_csv(tables / n).cpu_seconds.sum() for n in ("tuning.csv", "runs.csv")
            )
        return str(repeats), f"{seconds:.0f}", f"{solvers:.0f}", f"{solvers / (2 * seconds):.1%}"

    print_table(["Repeats", "Tuning and testing, s", "Solvers, CPU s", "Share"], map(row, (1, 5)))


def scale():
    def row(instances):
        tabu = {"solver": "tabu", "tuner": "none"}
        algorithms = {
            f"tenure {n}": tabu | {"start": [{"tenure": 0.1 * 1.6**n}]} for n in range(10)
        }
        with scratch(experiment(instances, 0.0002, algorithms, testing={"runs": 50})) as folder:
            plan, whole, idle = (run(folder, *words, *CORES) for words in (["-n"], [], []))
            jobs = len(list(folder.glob("results/timed/logs/*/*.log")))
            files = [path for path in folder.glob("results/**/*") if path.is_file()]
            megabytes = sum(path.stat().st_size for path in files) / 2**20
        counts = instances * 500, whole.seconds, whole.largest_mb, jobs, len(files), megabytes
        return *(f"{each:,.0f}" for each in counts), f"{plan.seconds:.1f}", f"{idle.seconds:.1f}"

    headings = "Test runs", "Seconds", "Largest process, MB", "Jobs", "Files", "Disk, MB"
    print_table([*headings, "Planning, s", "Nothing to do, s"], map(row, (200, 2000)))


def files():
    content = {"name": "timed", "seed": 1, "problem": "opaque", "budget": {"cpu_seconds": 1}}
    content["classes"] = {"only": {"test": "data"}}
    content["algorithms"] = {
        "echo": {"command": ["sh", "-c", "echo cost 1", "{instance}"], "restart": False}
    }
    with scratch(
        {"experiment.yaml": json.dumps(content)} | {f"data/{n}": str(n) for n in range(100)}
    ) as folder:
        for path in folder.glob("data/*"):
            os.truncate(path, 10**8)
        time.sleep(2)  # a file's date is trusted only once it has settled
        plan, _, idle = (run(folder, *words, *CORES) for words in (["-n"], [], []))
    print_table(
        ["First plan over 10 GB, s", "Nothing to do, s"],
        [(f"{plan.seconds:.1f}", f"{idle.seconds:.1f}")],
    )


if __name__ == "__main__":
    cases = {case.__name__: case for case in (demo, share, scale, files)}
    for name in sys.argv[1:] or cases:
        cases[name]()
