"""A tuner's own CPU time per run, and its peak memory: python -m benchmarks.tuning.overhead

Each tuning has a fresh process with one BLAS thread. The time is that of the whole loop, without
imports and without the time spent on working out runs. The memory is the whole process's. Give
SCENARIO:TUNER:ALLOWANCE for other rows, with an allowance as in regret.py.
"""

import multiprocessing
import os
import resource
import sys
import time

from benchmarks.tuning.regret import SCENARIOS, print_row, tuned

ROWS = [
    "nested:iterated-race:1000",
    *(f"nested:model-race:{runs}" for runs in (500, 1000, 5000, 50_000)),
    *(f"{name}:model-race:1000" for name in ("wide-74", "wide-323")),
    *(f"{name}-loose:model-race:1" for name in ("nested", "wide-74", "wide-323")),
]


def measure(name, tuner, allowance):
    scenario = next(half[name] for half in SCENARIOS.values() if name in half)
    task, run = scenario.training(1, allowance)
    in_runs = 0

    def timed_run(*arguments):
        nonlocal in_runs
        in_runs -= time.process_time()
        observation = run(*arguments)
        in_runs += time.process_time()
        return observation

    start = time.process_time()
    runs = len(tuned(tuner, task, timed_run).trials)
    own = time.process_time() - start - in_runs
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return str(len(task.space.free)), str(runs), f"{1000 * own / runs:.2f}", f"{megabytes:.0f}"


def main():
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
    print_row("Scenario", "Tuner", "Parameters", "Runs", "CPU per run, ms", "Peak memory, MB")
    print_row("---", "---", *["---:"] * 4)
    for name, tuner, allowance in (row.split(":") for row in sys.argv[1:] or ROWS):
        with multiprocessing.get_context("spawn").Pool(1) as fresh:
            print_row(name, tuner, *fresh.apply(measure, (name, tuner, int(allowance))))


if __name__ == "__main__":
    main()
