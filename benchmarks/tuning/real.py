"""Scenarios that tune a built-in solver on generated QAP instances, under a `work` budget."""

import tempfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from deadheat.core.measures import ReferenceCosts
from deadheat.core.runs import Budget
from deadheat.problems.catalog import PROBLEMS
from deadheat.solvers.catalog import built_in

QAP = PROBLEMS["qap"]
POOL, TRAINING, UNSEEN = 120, 40, 100
TEST_RUNS = 3
REFERENCE_WORK = 30


@dataclass(frozen=True)
class Real:
    solver: str
    generator: str
    size: int
    work: float
    error = "uniform"
    unit = "gap, %"

    @property
    def space(self):
        return built_in("qap", self.solver).space

    def training(self, seed):
        """The reference costs of a training set from the pool, and the cost of a run on it."""
        chosen = np.random.default_rng(seed).choice(POOL, TRAINING, replace=False).tolist()
        reference_costs = [
            ReferenceCosts(random_cost=QAP.random_cost(self._instances[i])) for i in chosen
        ]
        return tuple(reference_costs), lambda values, i, seed: self._cost(values, chosen[i], seed)

    def score(self, configuration):
        """The mean gap on unseen instances, in % above a search 30 times as long."""
        gaps = [
            self._cost(configuration, POOL + i, TEST_RUNS * i + run + 1) / reference - 1
            for i, reference in enumerate(self._references)
            for run in range(TEST_RUNS)
        ]
        return 100 * float(np.mean(gaps))

    def _cost(self, configuration, instance, seed):
        return _final_cost(self._searches[instance], configuration, seed, self.work)

    @cached_property
    def _instances(self):
        with tempfile.TemporaryDirectory() as folder:
            paths = [Path(folder, f"{number}.dat") for number in range(POOL + UNSEEN)]
            for number, path in enumerate(paths):
                QAP.generators[self.generator](path, np.random.default_rng(number), size=self.size)
            return [QAP.read(path) for path in paths]

    @cached_property
    def _searches(self):
        return [_prepare(self.solver, instance) for instance in self._instances]

    @cached_property
    def _references(self):
        solver = "tabu" if self.generator == "uniform" else "mmas"
        searches = (_prepare(solver, instance) for instance in self._instances[POOL:])
        return [_final_cost(search, {}, 1, REFERENCE_WORK * self.work) for search in searches]


def _prepare(solver, instance):
    from deadheat.solvers.search import prepare  # numba would count in overhead.py's memory

    return prepare("qap", solver, instance)


def _final_cost(search, configuration, seed, work):
    return search(configuration, seed, Budget("work", work)).trace.cost[-1]


DEVELOPMENT = {
    "annealing-uniform": Real("annealing", "uniform", 30, 2e5),
    "mmas-uniform": Real("mmas", "uniform", 20, 2e5),
}
HELD_OUT = {
    "annealing-structured": Real("annealing", "structured", 30, 2e5),
    "mmas-structured": Real("mmas", "structured", 30, 2e5),
    "tabu-structured": Real("tabu", "structured", 25, 2e5),
}
