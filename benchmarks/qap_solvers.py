"""How fast the built-in QAP solvers are, and how closely they keep a budget.

    python benchmarks/qap_solvers.py [--peer 'tabu=./rots -m {iterations} {instance}']

Instances come from the `uniform` generator, symmetric or not, and solvers use their defaults.

Rates. Iterations per CPU second, the median of three runs that include the search's own set-up.
An iteration is a move for tabu, a tried move for annealing, an ant for fant, and five ants for
mmas. The baseline is textbook_qap.py, compiled with numba, which takes the very same steps. A peer
is any program that can be told how many {iterations} to make, or how many {solutions} to build;
what it takes for a single iteration is subtracted as start-up.

Quality. Textbook robust tabu search runs for about --seconds, and `tabu` gets a tenth of the CPU
time that it took, on other seeds. The figures are the mean per cent above the best cost seen.

Budgets. The excess of CPU time over ten runs of each solver: by the search's own clock, and by the
thread's clock read around the whole call, which adds Python's share.
"""

import argparse
import resource
import shlex
import statistics
import subprocess
import tempfile
import time
from functools import cache, partial
from pathlib import Path

import numba
import numpy as np
import textbook_qap

from deadheat.core.runs import Budget
from deadheat.problems.catalog import PROBLEMS
from deadheat.solvers.catalog import built_in
from deadheat.solvers.search import prepare

QAP = PROBLEMS["qap"]
SEEDS = range(1, 4)
QUALITY_SEEDS = range(1, 9)


def make_instance(folder, size, symmetric):
    path = folder / f"{size}-{'symmetric' if symmetric else 'asymmetric'}.dat"
    QAP.generators["uniform"](path, np.random.default_rng(size), size=size, symmetric=symmetric)
    return path


@cache
def compiled_textbook(name):
    return numba.njit(textbook_qap.SOLVERS[name])


def run_textbook(name, instance, iterations, seed=1):
    """The CPU seconds that it took, and its best cost."""
    arguments = textbook_qap.arguments(
        name, instance, seed, iterations, built_in("qap", name).defaults
    )
    started = time.thread_time()
    costs = compiled_textbook(name)(**arguments)
    return time.thread_time() - started, costs[-1]


def run_peer(command, name, path, iterations):
    solutions = iterations * built_in("qap", name).defaults.get("ants", 1)
    words = [
        word.format(instance=path, iterations=iterations, solutions=solutions)
        for word in shlex.split(command)
    ]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(words, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def iterations_for(seconds_of, seconds):
    """About as many iterations as fill `seconds`, and the cost of starting."""
    seconds_of(1)  # compiles, or brings the program into memory
    start_up, iterations = seconds_of(1), 2
    while (taken := seconds_of(iterations) - start_up) < seconds / 8:
        iterations *= 2
    return max(2, round(iterations * seconds / taken)), start_up


def rate_of(seconds_of, seconds):
    iterations, start_up = iterations_for(seconds_of, seconds)
    return statistics.median((iterations - 1) / (seconds_of(iterations) - start_up) for _ in SEEDS)


def textbook_seconds(name, instance):
    return lambda iterations: run_textbook(name, instance, iterations)[0]


def rate_row(name, path, seconds, peer):
    instance = QAP.read(path)
    search, rates, work_rates = prepare("qap", name, instance), [], []
    for seed in SEEDS:
        outcome = search({}, seed, Budget("cpu_seconds", seconds))
        rates.append(search.iterations / outcome.cpu_seconds)
        work_rates.append(outcome.work / outcome.cpu_seconds)
    rate = statistics.median(rates)
    row = [name, path.stem, f"{rate:,.0f}", f"{statistics.median(work_rates) / 1e6:.0f}"]
    others = [textbook_seconds(name, instance)]
    if peer:
        others.append(partial(run_peer, peer, name, path))
    for other in (rate_of(seconds_of, seconds) for seconds_of in others):
        row += [f"{other:,.0f}", f"{rate / other:.1f}×"]
    return row if peer else [*row, "", ""]


def quality_row(path, seconds):
    instance = QAP.read(path)
    search = prepare("qap", "tabu", instance)
    iterations, _ = iterations_for(textbook_seconds("tabu", instance), seconds)
    costs = []
    for seed in QUALITY_SEEDS:
        taken, cost = run_textbook("tabu", instance, iterations, seed)
        outcome = search({}, 1000 + seed, Budget("cpu_seconds", taken / 10))
        costs.append((cost, outcome.trace.cost[-1]))
    gaps = 100 * (np.array(costs) / np.min(costs) - 1)
    errors = gaps.std(axis=0, ddof=1) / np.sqrt(len(gaps))
    return [path.stem, *(f"{m:.2f} ± {e:.2f}" for m, e in zip(gaps.mean(0), errors, strict=True))]


def budget_row(path, budget):
    searches, calls = [], []
    for name in textbook_qap.SOLVERS:
        search = prepare("qap", name, QAP.read(path))
        for seed in range(10):
            started = time.thread_time()
            outcome = search({}, seed, Budget("cpu_seconds", budget))
            calls.append(time.thread_time() - started - budget)
            searches.append(outcome.cpu_seconds - budget)
    allowed = max(0.02 * budget, 0.0002)
    figures = (budget, allowed, max(searches), statistics.median(calls), max(calls))
    return [path.stem, *(f"{1000 * figure:.3f}" for figure in figures)]


def print_table(header, rows):
    print(f"| {header} |\n" + "|---" * (header.count("|") + 1) + "|")
    for row in rows:
        print("| " + " | ".join(row) + " |", flush=True)
    print()


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--seconds", type=float, default=0.4, help="CPU time of a timed run")
    parser.add_argument("--sizes", type=int, nargs="+", default=[26, 50, 100])
    parser.add_argument(
        "--solvers", nargs="+", default=list(textbook_qap.SOLVERS), choices=textbook_qap.SOLVERS
    )
    parser.add_argument("--peer", action="append", default=[], metavar="SOLVER=COMMAND")
    options = parser.parse_args()
    peers = dict(peer.partition("=")[::2] for peer in options.peer)
    if unknown := peers.keys() - textbook_qap.SOLVERS.keys():
        parser.error(
            f"--peer names {min(unknown)!r}. Use one of: {', '.join(textbook_qap.SOLVERS)}."
        )

    with tempfile.TemporaryDirectory() as name:
        folder, seconds = Path(name), options.seconds
        paths = [make_instance(folder, n, kind) for kind in (True, False) for n in options.sizes]
        print_table(
            "Solver | Instance | Iterations/s | Million work/s | Textbook | Lead | Peer | Lead",
            (rate_row(s, path, seconds, peers.get(s)) for s in options.solvers for path in paths),
        )
        print_table(
            "Instance | Textbook tabu, % above best (± s.e.) | tabu in a tenth of the time",
            (quality_row(path, seconds) for path in paths),
        )
        paths = [make_instance(folder, size, False) for size in (26, 256)]
        print_table(
            "Instance | Budget, ms | Allowed excess | Search, max | Call, median | Call, max",
            (budget_row(path, budget) for path in paths for budget in (0.0002, 0.002, 0.02)),
        )


if __name__ == "__main__":
    main()
