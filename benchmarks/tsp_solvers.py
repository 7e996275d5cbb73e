"""How short the tours of the built-in TSP solvers are, beside a peer's, and how they scale.

    python benchmarks/tsp_solvers.py TSPLIB_FOLDER \\
        [--peer './acotsp -i {instance} --mmas -l 3 -r 1 -t {seconds} --seed {seed} --quiet']

Solvers use their defaults, which were chosen on generated instances, and their time includes
listing each city's candidates. Figures are the mean per cent above the optimum, with its standard
error over the seeds.

Quality. The peer gets --seconds of CPU time for each 1000 cities, rounded to whole seconds, and
`mmas` and `ils` get half as much. What the peer takes beyond its limit is shown, and gives us no
more. Its length is the least number that it prints after the word "best". The last column is
`ils` after one second, read from the same runs.

Scale. Each solver runs once on uniform instances, for 0.2 s at 200 cities and 3 s at 86,000.
Lengths are over 0.7124 √(nA), which the optimum for n cities in an area A approaches from above.
"""

import argparse
import math
import re
import resource
import shlex
import statistics
import subprocess
from pathlib import Path

import numpy as np
from qap_solvers import print_table

from deadheat.core.runs import Budget
from deadheat.problems.catalog import PROBLEMS
from deadheat.problems.tsp.instance import TspInstance
from deadheat.solvers.catalog import SOLVERS
from deadheat.solvers.search import prepare

TSP = PROBLEMS["tsp"]
OPTIMA = {
    "att532": 27686,
    "rat783": 8806,
    "dsj1000": 18660188,
    "pr1002": 259045,
    "pcb1173": 56892,
    "fl1400": 20127,
    "pr2392": 378032,
    "pcb3038": 137694,
}
SECONDS_AT_SIZE = {200: 0.2, 86_000: 3.0}
SIDE = 10**6


def run_peer(command, path, seconds, seed):
    """The length of its tour, and the CPU seconds that it took."""
    words = [w.format(instance=path, seconds=seconds, seed=seed) for w in shlex.split(command)]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output = subprocess.run(words, check=True, capture_output=True, text=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    taken = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return min(map(int, re.findall(r"\bbest (\d+)", output.stdout, re.IGNORECASE))), taken


def traces(name, instance, seconds, seeds):
    search = prepare("tsp", name, instance)
    outcomes = [search({}, seed, Budget("cpu_seconds", seconds)) for seed in seeds]
    assert all(TSP.evaluate(instance, o.solution) == o.trace.cost[-1] for o in outcomes)
    return [outcome.trace for outcome in outcomes]


def length_at(trace, seconds):
    return trace.cost[np.searchsorted(trace.seconds, seconds, side="right") - 1]


def excess(lengths, optimum):
    gaps = [100 * (length / optimum - 1) for length in lengths]
    return f"{statistics.mean(gaps):.2f} ± {statistics.stdev(gaps) / math.sqrt(len(gaps)):.2f}"


def quality_row(name, options):
    path, optimum = options.folder / f"{name}.tsp", OPTIMA[name]
    instance, seeds = TSP.read(path), range(1, options.seeds + 1)
    seconds = max(round(options.seconds * instance.size / 1000), 1)
    peer = ["", ""]
    if options.peer:
        runs = [run_peer(options.peer, path, seconds, seed) for seed in seeds]
        lengths, taken = zip(*runs, strict=True)
        peer = [f"{statistics.mean(taken):.1f}", excess(lengths, optimum)]
    mmas = traces("mmas", instance, seconds / 2, seeds)
    ils = traces("ils", instance, max(seconds / 2, 1), seeds)
    ours = (mmas, seconds / 2), (ils, seconds / 2), (ils, 1)
    gaps = [excess([length_at(trace, limit) for trace in runs], optimum) for runs, limit in ours]
    return [name, *peer, f"{seconds / 2:g}", *gaps]


def scale_row(name):
    row = [name]
    for size, seconds in SECONDS_AT_SIZE.items():
        instance = TspInstance("EUC_2D", np.random.default_rng(size).integers(0, SIDE, (size, 2)))
        search = prepare("tsp", name, instance)
        outcome = search({}, 1, Budget("cpu_seconds", seconds))
        estimate = 0.7124 * SIDE * math.sqrt(size)
        row += [
            f"{outcome.trace.cost[-1] / estimate:.3f}",
            f"{search.iterations / outcome.cpu_seconds:,.0f}",
            f"{outcome.work / outcome.cpu_seconds / 1e6:.0f}",
        ]
    return row


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, help="where TSPLIB's .tsp files are")
    parser.add_argument("--peer", metavar="COMMAND")
    parser.add_argument("--seconds", type=float, default=2, help="the peer's, for 1000 cities")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--instances", nargs="*", default=list(OPTIMA), choices=OPTIMA)
    solvers = [name for name, solver in SOLVERS.items() if "tsp" in solver.problems]
    parser.add_argument("--solvers", nargs="*", default=solvers, choices=solvers, help="for Scale")
    options = parser.parse_args()
    if options.seeds < 2:
        parser.error(f"--seeds is {options.seeds}, and a standard error needs at least 2.")

    print_table(
        "Instance | Peer's seconds | Peer, % | Our seconds | mmas, % | ils, % | ils in 1 s, %",
        (quality_row(name, options) for name in options.instances),
    )
    columns = (f"Length, {size:,} | Iterations/s | Million work/s" for size in SECONDS_AT_SIZE)
    print_table(" | ".join(["Solver", *columns]), map(scale_row, options.solvers))


if __name__ == "__main__":
    main()
