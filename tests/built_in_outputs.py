"""The seeded output of every built-in solver, generator and tuner, as a digest.

A change to the cases here changes the digests too, though no built-in behaves differently.
"""

import hashlib
import math
import random
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from deadheat.core.measures import ReferenceCosts, Statistic
from deadheat.core.parameters import Choices, Range
from deadheat.core.runs import Budget
from deadheat.core.seeds import digest
from deadheat.problems.catalog import PROBLEMS
from deadheat.solvers.catalog import SOLVERS, built_in
from deadheat.solvers.search import prepare
from tests.solvers import instances
from tests.tuning import toys


def built_ins() -> list[str]:
    """The catalogs' names, as `version_of` joins them."""
    return [
        *(f"solver {p} {s}" for p in PROBLEMS for s in SOLVERS if p in SOLVERS[s].problems),
        *(f"generator {p} {g}" for p in PROBLEMS for g in PROBLEMS[p].generators),
        *(f"tuner {name}" for name in toys.SPENDERS),
    ]


def output_of(built_in_name: str) -> str:
    kind, *name = built_in_name.split()
    outputs = {"solver": _runs, "generator": _files, "tuner": _tunings}[kind]
    return digest(list(outputs(*name)))


# The small ones reach the restarts, and the last of a list may need 64-bit deltas.
# All have types that the conformance test compiles for.
INSTANCES = {
    "qap": [
        instances.random_instance(7),
        instances.random_instance(27),
        instances.random_instance(19, symmetric="flow"),
        instances.random_instance(19, symmetric="distance"),
        instances.random_instance(13, low=-(10**6), high=10**6),
    ],
    "tsp": [
        instances.cities(9),
        instances.cities(150),
        instances.one_way_roads(40),
        *(instances.cities(30, side=90, metric=metric) for metric in ("CEIL_2D", "ATT", "MAN_2D")),
    ],
    "maxsat": [
        instances.clauses(12),
        instances.clauses(120),
        instances.clauses(60, heaviest=999, hard_share=0.03, scale=100),
        instances.clauses(30, heaviest=2**43),
    ],
    "nk": [instances.landscape(10), instances.landscape(90), instances.landscape(20, high=2**46)],
    "trap": [instances.traps(12), instances.traps(80)],
}
_SAMPLED = 8


def configurations(problem: str, solver: str) -> list[dict]:
    """The defaults, then a Latin hypercube, which has every choice of every parameter."""
    space = built_in(problem, solver).space
    columns = []
    for parameter in space.free:
        rng = random.Random(parameter.name)
        places = sorted(range(_SAMPLED), key=lambda _: rng.random())
        columns.append([(place + 0.5) / _SAMPLED for place in places])
    return [{}, *(space.decode(point) for point in zip(*columns, strict=True))]


def _runs(problem: str, solver: str) -> Iterator[object]:
    for instance in INSTANCES[problem]:
        search = prepare(problem, solver, instance)
        for seed, configuration in enumerate(configurations(problem, solver), start=1):
            run = search(configuration, seed, Budget("work", 1e6 if configuration else 5e6))
            solution = None if run.solution is None else run.solution.tolist()
            # The iterations show a change that comes after the last improvement.
            yield run.trace.cost, run.trace.work, solution, run.work, search.iterations


_CLAUSES = [
    {"variables": 30},
    *({"variables": 12, "k": k} for k in (2, 4, 5, 6, 7)),
    {"variables": 20, "clauses": 50, "k": 9, "largest_weight": 9},
    {"variables": 200, "ratio": 2.5},
]
_NK = [{"size": 12}, {"size": 60}, {"size": 9, "k": 0}, {"size": 9, "k": 8, "largest": 7}]
_TRAPS = [{"size": 20}, {"blocks": 6, "k": 3}]
SETTINGS = {
    "qap uniform": [{"size": 12}, {"size": 31, "largest": 9, "symmetric": False}],
    "qap structured": [{"size": 12}, {"size": 31, "clusters": 2, "spread": 0.2, "sparsity": 0.1}],
    "qap planted": [{"size": 16}, {"size": 31, "largest": 99}],
    "tsp uniform": [{"size": 12}, {"size": 500}],
    "tsp clustered": [{"size": 12}, {"size": 500}, {"size": 60, "clusters": 7}],
    "maxsat uniform": _CLAUSES,
    "maxsat planted": [*_CLAUSES, {"variables": 30, "q": 0.3}],
    "nk adjacent": _NK,
    "nk random": _NK,
    "trap adjacent": _TRAPS,
    "trap random": _TRAPS,
}


def _files(problem: str, generator: str) -> Iterator[object]:
    generate = PROBLEMS[problem].generators[generator]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "instance" + PROBLEMS[problem].suffix)
        for seed, settings in enumerate(SETTINGS[f"{problem} {generator}"]):
            optimum = generate(path, np.random.default_rng(seed), **settings)
            content = hashlib.sha256(path.read_bytes()).hexdigest()
            yield content, None if optimum is None else float(optimum)


_MIXED = toys.space_of(
    "x > 0.9 and kind == 'c'",
    when={"depth": "kind != 'a'"},
    x=Range(0, 1, digits=2),
    kind=Choices(("a", "b", "c")),
    depth=Range(1, 30, integer=True, log=True),
    level=Choices((1, 2, 4), ordered=True),
)


def _cost(trial) -> float:
    """Whole numbers, so that there are ties. Instances differ in scale, and some runs fail."""
    values, luck = trial.configuration, toys.luck(trial)
    if values["x"] > 0.8 and luck.random() < 0.3:
        return math.inf
    gap = abs(values["x"] - 0.3) + values.get("depth", 9) / 100 + 0.1 * (values.get("level") == 1)
    return float(round((20 + 5 * trial.instance) * (1 + gap + 0.4 * luck.random())))


def _tunings(tuner: str) -> Iterator[object]:
    start = ({"x": 0.5, "kind": "a", "level": 2},)
    known = (ReferenceCosts(20, proven=True, random_cost=150, worst_cost=300),) * 6
    tasks = [
        toys.task_of(_MIXED, 300, start=start),
        toys.task_of(toys.THREE_POINTS, 90, seed=2),
        replace(toys.task_of(_MIXED, 80, seed=3), error=None, instances=(ReferenceCosts(),) * 4),
        replace(
            toys.task_of(_MIXED, 120, seed=4, statistic=Statistic("quantile", 0.5)),
            error=None,
            instances=known,
        ),
        replace(
            toys.task_of(_MIXED, 80, seed=5, statistic=Statistic("below", 0.3)),
            error="differential",
            instances=known,
        ),
    ]
    for task in tasks:
        tuning = toys.tuned(tuner, task, _cost)
        asked = [(number, t.configuration, t.instance, t.seed) for number, t, _ in tuning.trials]
        yield asked, tuning.configuration, tuning.incumbents
