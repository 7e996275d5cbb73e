"""Every solver on every problem, small and large: python -m benchmarks.every_pair [PROBLEM...]

Each runs with its defaults on one generated instance: three runs of 0.05 CPU seconds if it is
small, and one of a second if it is large. A cell gives the mean uniform error in percent, against
the best cost of any run in its column, and then the nanoseconds that a unit of work took. The last
row is the furthest that any run went past its budget.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.commands import print_table
from deadheat.core.runs import Budget
from deadheat.problems.catalog import PROBLEMS
from deadheat.solvers.catalog import SOLVERS
from deadheat.solvers.search import prepare

CLASSES = {
    "qap": ("structured", "size", (35, 300), {}),
    "tsp": ("clustered", "size", (300, 30_000), {}),
    "maxsat": ("uniform", "variables", (300, 30_000), {"ratio": 6, "largest_weight": 50}),
    "nk": ("random", "size", (300, 30_000), {"k": 5}),
    "trap": ("random", "size", (300, 30_000), {"k": 5}),
}
SECONDS_AND_RUNS = (0.05, 3), (1.0, 1)


def generated(problem, size):
    generator, key, _, settings = CLASSES[problem]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"instance{PROBLEMS[problem].suffix}")
        rng = np.random.default_rng(2027)
        PROBLEMS[problem].generators[generator](path, rng, **{key: size}, **settings)
        return PROBLEMS[problem].read(path)


def column(problem, size, seconds, runs):
    instance, outcomes = generated(problem, size), {}
    for name in (name for name, solver in SOLVERS.items() if problem in solver.problems):
        search = prepare(problem, name, instance)
        outcomes[name] = [search({}, seed, Budget("cpu_seconds", seconds)) for seed in range(runs)]
    every = [outcome for own in outcomes.values() for outcome in own]
    best = min(outcome.trace.cost[-1] for outcome in every)
    scale = PROBLEMS[problem].random_cost(instance) - best

    def cell(own):
        error = np.mean([outcome.trace.cost[-1] - best for outcome in own]) / scale
        nanoseconds = 1e9 * sum(o.cpu_seconds for o in own) / sum(o.work for o in own)
        return f"{100 * error:.2f} ({nanoseconds:.1f})"

    overrun = max(outcome.cpu_seconds for outcome in every) - seconds
    cells = {f"`{name}`": cell(own) for name, own in outcomes.items()}
    return cells | {"Overrun, ms": f"{1000 * overrun:.2f}"}


if __name__ == "__main__":
    columns = {
        f"{problem} {size:,}": column(problem, size, *effort)
        for problem in sys.argv[1:] or CLASSES
        for size, effort in zip(CLASSES[problem][2], SECONDS_AND_RUNS, strict=True)
    }
    labels = [*(f"`{name}`" for name in SOLVERS), "Overrun, ms"]
    rows = ([label, *(each.get(label, "") for each in columns.values())] for label in labels)
    print_table(["Solver", *columns], rows)
