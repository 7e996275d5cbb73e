"""The share of a cluster that is busy while tuning, simulated: python -m benchmarks.cluster

4 algorithms × 2 classes × 5 repeats × 1000 runs of a minute. The jobs come from the real plan, and
their widths and nodes from the real placement. Each job's runs are queued and awaited as the real
default tuner does it, on the scenario `nested`, and it thinks in no time.

The scheduler is a model: the cluster is otherwise empty, nodes have 4 GB a core, and jobs are tried
in a random order, each on the first node with room. A job takes 30 s to start, and one that turns
back is queued again after 60 s. The share is the runs' time over all cores × the time until the
last job ends. A pair is unfair if its two tunings are rivals and had unlike CPUs.
"""

import contextlib
import heapq
import itertools
import random
import shutil
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np

from benchmarks.tuning import synthetic
from benchmarks.tuning.regret import print_row
from benchmarks.tuning.workers import busy_share, record
from deadheat.planning import resources
from deadheat.planning.placement import Node, Partition, Placement
from deadheat.planning.plan import Plan
from deadheat.resolving.load import load_mapping
from deadheat.store.cpu_models import CpuModels
from deadheat.tuning.catalog import DEFAULT_TUNER

START, REQUEUE, DRAWS = 30, 60, 5
STUDY = {
    "name": "study",
    "seed": 1,
    "problem": "qap",
    "classes": {
        name: {"generator": "uniform", "settings": {"size": size}, "train": 50, "test": 50}
        for name, size in (("small", 50), ("large", 100))
    },
    "budget": {"cpu_seconds": 60},
    "tuning": {"runs": 1000, "repeats": 5},
    "algorithms": {name: {"solver": name} for name in ("annealing", "tabu", "ils", "ea")},
}
CLUSTERS = {
    "25 × 40": [(25, 40, "", "A")],
    "20 × 50": [(20, 50, "", "A")],
    "10 × 100": [(10, 100, "", "A")],
    "8 × 125": [(8, 125, "", "A")],
    "31 × 32": [(31, 32, "", "A")],
    "21 × 48": [(21, 48, "", "A")],
    "16 × 64": [(16, 64, "", "A")],
    "8 × 128": [(8, 128, "", "A")],
    "10 × 48 and 4 × 128, of two models": [(10, 48, "", "A"), (4, 128, "", "B")],
    "20 × 50, of two models that features name": [(10, 50, "a", "A"), (10, 50, "b", "B")],
    "20 × 50, of two models that look alike": [(10, 50, "", "A"), (10, 50, "", "B")],
}
"""How many nodes there are of each kind, with their cores, features and CPU model."""


def nodes_of(kinds):
    """Each node's CPU model."""
    return {
        Node(f"{model}{number}", cores, 4096 * cores, features): model
        for many, cores, features, model in kinds
        for number in range(many)
    }


def simulate(jobs, nodes, seconds_of, seed):
    """Gives the time at which the last job ends, each job's width and CPU model, and how often each
    turned back. `seconds_of(job, threads)` is how long a job's runs take."""
    placement = Placement(jobs, Partition("all", tuple(nodes), most_jobs=100))
    shutil.rmtree((layout := jobs[0].spec.layout).cpu_models, ignore_errors=True)
    models, turns, had = CpuModels(layout), Counter(), {}

    def submitted(job):
        allowed = placement.nodes(job, models, turns[job.name])
        return job, allowed, placement.threads(job, allowed)

    queue = [submitted(job) for job in random.Random(seed).sample(jobs, len(jobs))]
    free = {node: np.array([node.cores, node.megabytes]) for node in nodes}
    now, events, order = 0, [], itertools.count()
    while queue or events:
        for waiting in list(queue):
            job, allowed, threads = waiting
            needs = np.array([threads, resources.megabytes(job, threads, 1)])
            if node := next((each for each in allowed if (free[each] >= needs).all()), None):
                queue.remove(waiting)
                free[node] -= needs
                if models.claim(job.rivals, node.name, nodes[node]) == nodes[node]:
                    had[job.name] = threads, nodes[node]
                    length, again = START + seconds_of(job, threads), None
                else:
                    length, again = REQUEUE, job
                    turns[job.name] += 1
                heapq.heappush(events, (now + length, next(order), node, needs, again))
        now, _, node, needs, again = heapq.heappop(events)
        free[node] += needs
        queue += [submitted(again)] if again else []
    return now, had, turns


def unfair_pairs(jobs, had):
    pairs = itertools.combinations(jobs, 2)
    return sum(a.rivals == b.rivals and had[a.name][1] != had[b.name][1] for a, b in pairs)


def main():
    plan = Plan(load_mapping(STUDY))
    jobs = [plan.jobs[path] for path in plan.outputs("tune")]
    events = {}
    for job in jobs:
        (repeat,) = job.spec.repeats
        training = synthetic.HELD_OUT["nested"].training(repeat.seed, job.runs)
        events[repeat.seed] = events.get(repeat.seed) or record(DEFAULT_TUNER, *training)[0]

    def seconds_of(job, threads):
        lengths = np.full(job.runs, job.spec.budget.usual.amount)
        share = busy_share(events[job.spec.repeats[0].seed], lengths, threads)
        return lengths.sum() / (threads * share)

    print_row(
        "Nodes × cores", "Cores", "Threads a job", "Minutes", "Busy", "Turned back", "Unfair pairs"
    )
    print_row("---", *["---:"] * 6)
    for name, kinds in CLUSTERS.items():
        nodes = nodes_of(kinds)
        draws = [simulate(jobs, nodes, seconds_of, seed) for seed in range(DRAWS)]
        cores, seconds = sum(node.cores for node in nodes), np.mean([each[0] for each in draws])
        widths = sorted({threads for _, had, _ in draws for threads, _ in had.values()})
        print_row(
            name, str(cores), ", ".join(map(str, widths)), f"{seconds / 60:.0f}",
            f"{sum(job.runs for job in jobs) * 60 / (cores * seconds):.0%}",
            f"{np.mean([turns.total() for *_, turns in draws]):.0f}",
            str(sum(unfair_pairs(jobs, had) for _, had, _ in draws)),
        )  # fmt: skip


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(Path(folder)):
        main()
