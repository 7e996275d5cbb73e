"""The share of time that workers are busy, simulated: python -m benchmarks.tuning.workers

Runs go, first in, first out, to the first free worker. The clock is virtual and tuners think in no
time, so no figure depends on the machine. The share is the sum of the runs' lengths over workers ×
the time at which the last run ends, on the scenario `nested`. For cost, lengths are log-normal.
For time they are the efforts, with and without a start, at one and five times the allowance.
"""

import heapq
import pkgutil
from dataclasses import replace

import numpy as np

from benchmarks.tuning import synthetic, timed
from benchmarks.tuning.regret import print_row
from deadheat.tuning.catalog import TUNERS
from deadheat.tuning.loop import tune

CASES = {1000: 8, 5000: 32}
SIGMAS = 0.5, 1.0
DRAWS, SEEDS = 20, 3


def record(tuner, task, run):
    """What the loop did, in order, and the runs' efforts.

    An event is None for a run that is queued, and the number of one that is awaited.
    """
    events, efforts = [], []

    def submit(trial, cap):
        number, observation = len(efforts), run(*trial, cap)
        efforts.append(observation.effort)
        events.append(None)
        return lambda: events.append(number) or observation

    tune(pkgutil.resolve_name(TUNERS[tuner]), task, submit)
    return events, np.array(efforts)


def busy_share(events, lengths, workers):
    now, free_at, ends = 0, [0] * workers, []
    for awaited in events:
        if awaited is None:
            ends.append(max(now, free_at[0]) + lengths[len(ends)])
            heapq.heapreplace(free_at, ends[-1])
        else:
            now = max(now, ends[awaited])
    return lengths.sum() / (workers * now)


def for_cost():
    headings = [f"{w} workers, {runs} runs, σ = {s}" for runs, w in CASES.items() for s in SIGMAS]
    print_row("Tuner", *headings)
    print_row("---", *["---:"] * len(headings))
    rng = np.random.default_rng(1)
    for tuner in (name for name in TUNERS if name != "none"):
        shares = []
        for runs, workers in CASES.items():
            events, _ = record(tuner, *synthetic.HELD_OUT["nested"].training(1, runs))
            for sigma in SIGMAS:
                draws = rng.lognormal(0, sigma, (DRAWS, runs))
                shares.append(np.mean([busy_share(events, each, workers) for each in draws]))
        print_row(tuner, *(f"{share:.0%}" for share in shares))


def for_time():
    print_row("Cutoff", "Allowance, cutoffs", "8 workers, no start", "8 workers, with a start")
    print_row("---", *["---:"] * 3)
    for cutoff in ("tight", "loose"):
        scenario = timed.HELD_OUT[f"nested-{cutoff}"]
        for multiple in (1, 5):
            shares = []
            for start in ((), (scenario.start,)):
                trainings = (scenario.training(seed + 1, multiple) for seed in range(SEEDS))
                records = (record("model-race", replace(t, start=start), r) for t, r in trainings)
                shares.append(np.mean([busy_share(*each, workers=8) for each in records]))
            print_row(cutoff, str(multiple * scenario.cutoffs), *(f"{s:.0%}" for s in shares))


if __name__ == "__main__":
    for_time()
    print()
    for_cost()
