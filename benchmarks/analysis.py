"""Time and memory of the statistics, beside the script that users write today.

    python -m benchmarks.analysis [--instances 500 5000]

The evidence is simulated: 8 algorithms, each a little worse than the one before, with 25 runs of
30 improvements on every instance. Nearly every pair has a winner, which is the slow case.

The script takes the best cost so far on the same 50 points with pandas, gives the mean curves,
and calls scipy's Mann-Whitney test once per pair on arrays of all instances and points. It is
timed as it is, and again with Taillard's check of the winner at half speed, which deadheat always
makes. It permutes nothing and gives no intervals. It is timed at the first size only.

Each measurement has a process of its own, with one BLAS thread. Seconds are wall-clock, without
imports and simulation. Memory is the process's peak, with the evidence in it.
"""

import argparse
import os
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import combinations
from multiprocessing import get_context

import numpy as np
from scipy.stats import mannwhitneyu

from benchmarks.simulated_runs import World
from deadheat.core.measures import Analysis
from deadheat.stats.analyse import analyse
from deadheat.stats.traces import POINTS

WORLD = World(algorithms=8, runs=25, improvements=30, interaction=0.1, gap=0.1)


def best_so_far(evidence, efforts):
    """[instance, algorithm, run, point]"""
    improvements = evidence.improvements
    point = np.searchsorted(efforts, improvements["cpu_seconds"])
    best = improvements["cost"].groupby([improvements["row"], point]).min().unstack()
    best = best.reindex(index=evidence.runs.index, columns=range(len(efforts)))
    costs = best.ffill(axis=1).fillna(np.inf).to_numpy()
    return costs.reshape(-1, WORLD.algorithms, WORLD.runs, len(efforts))


def script(evidence, half_speed):
    efforts = np.geomspace(evidence.budget / 1000, evidence.budget, POINTS)
    costs = best_so_far(evidence, efforts)
    slowed = best_so_far(evidence, efforts / 2) if half_speed else None
    results = [costs.mean(axis=(0, 2))]
    for a, b in combinations(range(WORLD.algorithms), 2):
        results.append(mannwhitneyu(costs[:, a], costs[:, b], axis=1, method="asymptotic"))
        if half_speed:
            results.append(mannwhitneyu(slowed[:, a], costs[:, b], axis=1, method="asymptotic"))
    return results


CONTENDERS = {
    "deadheat": partial(analyse, analysis=Analysis()),
    "pandas and scipy": partial(script, half_speed=False),
    "pandas and scipy, with half speed": partial(script, half_speed=True),
}


def measure(name, instances):
    evidence = replace(WORLD, instances=instances).evidence(seed=0)
    start = time.perf_counter()
    CONTENDERS[name](evidence)
    seconds = time.perf_counter() - start
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return f"| {name} | {len(evidence.runs):,} | {seconds:.2f} | {megabytes:,.0f} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--instances", type=int, nargs="+", default=[500, 5000])
    first, *larger = parser.parse_args().instances
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    print("| Statistics by | Runs | Seconds | Peak MB |\n| --- | ---: | ---: | ---: |")
    cases = [(name, first) for name in CONTENDERS] + [("deadheat", each) for each in larger]
    for case in cases:
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            print(pool.submit(measure, *case).result(), flush=True)


if __name__ == "__main__":
    main()
