"""A tuner's own CPU time per run, and its peak memory: python -m benchmarks.tuning.overhead

Each tuning has a fresh process with one BLAS thread, and the scenario `nested` (11 parameters, 5 of
them conditional). The time is that of the whole loop, without imports and without the time spent
on working out costs. The memory is the whole process's. Give TUNER:ALLOWANCE for other rows.
"""

import multiprocessing
import os
import pkgutil
import resource
import sys
import time

from benchmarks.tuning.regret import print_row, submitter, task_of
from benchmarks.tuning.synthetic import HELD_OUT
from deadheat.tuning.catalog import TUNERS
from deadheat.tuning.loop import tune

ALLOWANCES = 1000, 5000, 50_000
ENTRANTS = [f"{tuner}:{runs}" for tuner in ("iterated-race", "model-race") for runs in ALLOWANCES]


def measure(tuner, allowance):
    task, cost = task_of(HELD_OUT["nested"], allowance, seed=1)
    make_tuner = pkgutil.resolve_name(TUNERS[tuner])
    start = time.process_time()
    tuning = tune(make_tuner, task, submitter(cost))
    middle = time.process_time()
    for _, trial, _ in tuning.trials:
        cost(*trial)
    own = (middle - start) - (time.process_time() - middle)
    return 1000 * own / allowance, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def main():
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
    print_row("Tuner", "Allowance", "CPU per run, ms", "Peak memory, MB")
    print_row("---", *["---:"] * 3)
    for tuner, allowance in (entrant.split(":") for entrant in sys.argv[1:] or ENTRANTS):
        with multiprocessing.get_context("spawn").Pool(1) as fresh:
            milliseconds, megabytes = fresh.apply(measure, (tuner, int(allowance)))
        print_row(tuner, allowance, f"{milliseconds:.3f}", f"{megabytes:.0f}")


if __name__ == "__main__":
    main()
