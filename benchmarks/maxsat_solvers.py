"""How fast walksat, tabu and annealing are on MAX-SAT, beside other programs.

    python benchmarks/maxsat_solvers.py --peer 'walksat=ubcsat -alg walksat -wp {noise}
        -i {instance} -cutoff {flips} -seed {seed} -r stats null -r out stdout best'

Instances are uniform 3-SAT with 4.6 clauses to a variable, which no run satisfies. Solvers use
their defaults. A peer is a command that makes a number of {flips} and prints its best cost last. It
may be told our {noise}, and our mean {tenure} in flips. A solver may have several peers.

The peer makes as many flips as fill --seconds, and what it takes for a single flip is subtracted as
reading and start-up. Our solver makes about as many iterations, and its set-up is not subtracted.
It then runs again for half the peer's CPU time. The two take turns, with three seeds. Rates are
medians, and costs are means.

An iteration of walksat or tabu is a flip. One of annealing is a tried flip, and most are refused,
so its rate is not like for like with a peer that flips at every step: there, compare the costs.
"""

import argparse
import resource
import shlex
import statistics
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from qap_solvers import iterations_for, print_table

from deadheat.core.runs import Budget
from deadheat.problems.catalog import PROBLEMS
from deadheat.solvers.catalog import built_in
from deadheat.solvers.search import prepare

MAXSAT = PROBLEMS["maxsat"]
SOLVERS = ("walksat", "tabu", "annealing")
SEEDS = range(1, 4)
SOLVED = "An instance is satisfiable, so runs end early. Try other --sizes."


def make_instance(folder, size):
    path = folder / f"{size}.cnf"
    MAXSAT.generators["uniform"](path, np.random.default_rng(size), variables=size, ratio=4.6)
    return path


def run_peer(command, **values):
    """The CPU seconds that it took, and its best cost."""
    words = [word.format(**values) for word in shlex.split(command)]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output = subprocess.run(words, check=True, capture_output=True, text=True).stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return seconds, float(output.split()[-1])


def work_for(search, iterations):
    """About the work budget in which a search makes so many iterations."""

    def made_in(work):
        if search({}, 0, Budget("work", work)).work < work:
            raise SystemExit(SOLVED)
        return search.iterations

    low, high = 0, 2**17
    while made_in(high) < iterations:
        low, high = high, 2 * high
    for _ in range(5):
        middle = (low + high) // 2
        low, high = (middle, high) if made_in(middle) < iterations else (low, middle)
    return high


def best_cost(outcome):
    return outcome.trace.cost[-1]


def row(name, command, number, path, seconds):
    instance = MAXSAT.read(path)
    search = prepare("maxsat", name, instance)
    settings = {
        "instance": path,
        "noise": built_in("maxsat", "walksat").defaults["noise"],
        "tenure": round(built_in("maxsat", "tabu").defaults["tenure"] * instance.size),
    }
    flips, start_up = iterations_for(
        lambda flips: run_peer(command, flips=flips, seed=0, **settings)[0], seconds
    )
    work, rates, costs = work_for(search, flips), [], []
    for seed in SEEDS:
        taken, peer_cost = run_peer(command, flips=flips, seed=seed, **settings)
        if peer_cost == 0:
            raise SystemExit(SOLVED)
        same = search({}, seed, Budget("work", work))
        rates.append((search.iterations / same.cpu_seconds, flips / (taken - start_up)))
        half = search({}, seed, Budget("cpu_seconds", (taken - start_up) / 2))
        costs.append((peer_cost, best_cost(same), best_cost(half)))
    ours, theirs = map(statistics.median, zip(*rates, strict=True))
    counts = (f"{count:,.0f}" for count in (instance.size, flips, ours, theirs))
    means = (f"{cost:,.1f}" for cost in np.mean(costs, axis=0))
    return [name, str(number), *counts, f"{ours / theirs:.1f}×", *means]


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--seconds", type=float, default=1.0, help="CPU time of a peer's run")
    parser.add_argument("--sizes", type=int, nargs="+", default=[250, 5000, 100_000])
    parser.add_argument("--peer", action="append", required=True, metavar="SOLVER=COMMAND")
    options = parser.parse_args()
    peers = [peer.partition("=")[::2] for peer in options.peer]
    for number, (name, command) in enumerate(peers, 1):
        if name not in SOLVERS:
            parser.error(f"--peer names {name!r}. Use one of: {', '.join(SOLVERS)}.")
        print(f"{number}. `{command}`")
    print()

    with tempfile.TemporaryDirectory() as folder:
        paths = [make_instance(Path(folder), size) for size in options.sizes]
        print_table(
            "Solver | Peer | Variables | Flips | Iterations/s | Peer's flips/s | Lead | "
            "Peer's cost | Cost in as many iterations | Cost in half the time",
            (
                row(name, command, number, path, options.seconds)
                for number, (name, command) in enumerate(peers, 1)
                for path in paths
            ),
        )


if __name__ == "__main__":
    main()
