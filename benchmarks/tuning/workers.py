"""The share of time that workers are busy, simulated: python -m benchmarks.tuning.workers

Runs have log-normal lengths and go, first in, first out, to the first free worker. The clock is
virtual and tuners think in no time, so no figure depends on the machine. The share is the sum of
the runs' lengths over workers × the time at which the last run ends, on the scenario `nested`.
"""

import heapq
import pkgutil

import numpy as np

from benchmarks.tuning.regret import print_row, submitter, task_of
from benchmarks.tuning.synthetic import HELD_OUT
from deadheat.tuning.catalog import TUNERS
from deadheat.tuning.loop import tune

CASES = {1000: 8, 5000: 32}
SIGMAS = 0.5, 1.0
DRAWS = 20


def record(tuner, allowance):
    """What the loop did, in order: None for each run queued, and the number of each awaited."""
    task, cost = task_of(HELD_OUT["nested"], allowance, seed=1)
    events, numbers = [], iter(range(allowance))

    def submit(trial, cap):
        number = next(numbers)
        events.append(None)
        return lambda: events.append(number) or submitter(cost)(trial, cap)()

    tune(pkgutil.resolve_name(TUNERS[tuner]), task, submit)
    return events


def busy_share(events, workers, sigma, rng):
    lengths = rng.lognormal(0, sigma, events.count(None))
    now, free_at, ends = 0, [0] * workers, []
    for awaited in events:
        if awaited is None:
            ends.append(max(now, free_at[0]) + lengths[len(ends)])
            heapq.heapreplace(free_at, ends[-1])
        else:
            now = max(now, ends[awaited])
    return lengths.sum() / (workers * now)


def main():
    headings = [f"{w} workers, {runs} runs, σ = {s}" for runs, w in CASES.items() for s in SIGMAS]
    print_row("Tuner", *headings)
    print_row("---", *["---:"] * len(headings))
    rng = np.random.default_rng(1)
    for tuner in (name for name in TUNERS if name != "none"):
        shares = []
        for allowance, workers in CASES.items():
            events = record(tuner, allowance)
            shares += [[busy_share(events, workers, s, rng) for _ in range(DRAWS)] for s in SIGMAS]
        print_row(tuner, *(f"{share:.0%}" for share in np.mean(shares, axis=1)))


if __name__ == "__main__":
    main()
