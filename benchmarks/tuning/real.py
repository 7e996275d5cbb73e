"""Scenarios that tune a real solver for the cost that it reaches with a fixed amount of work."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from benchmarks.tuning.solvers import BuiltIn, Evolution, Pyvrp
from deadheat.core.measures import ReferenceCosts, Statistic
from deadheat.core.runs import Status
from deadheat.tuning.task import Observation, Task

POOL, TRAINING, UNSEEN = 120, 40, 100
TEST_RUNS = 3


def training_set(seed):
    return np.random.default_rng(seed).choice(POOL, TRAINING, replace=False).tolist()


def unseen_blocks(runs):
    return [(POOL + i, runs * i + run + 1) for i in range(UNSEEN) for run in range(runs)]


@dataclass(frozen=True)
class Real:
    """Gaps are to the defaults of `judge`, or of the solver itself, given `longer` × the work."""

    solver: object
    work: float
    judge: object = None
    longer: int = 30
    unit = "gap, %"

    @property
    def start(self):
        return self.solver.start

    def training(self, seed, allowance):
        """A task on a training set from the pool, and a function that makes a run of it."""
        chosen, random_cost = training_set(seed), getattr(self.solver, "random_cost", None)
        references = tuple(
            ReferenceCosts(random_cost=random_cost and random_cost(i)) for i in chosen
        )

        def run(configuration, instance, run_seed, cap):
            cost = self.solver.cost(configuration, chosen[instance], run_seed, self.work)
            return Observation(cost, self.work, Status.OK)

        return Task(self.solver.space, (), references, allowance, seed, None, Statistic()), run

    def score(self, configuration):
        """The mean gap on unseen instances, in %."""
        gaps = [
            self.solver.cost(configuration, instance, seed, self.work) / self._references[instance]
            for instance, seed in unseen_blocks(TEST_RUNS)
        ]
        return 100 * (float(np.mean(gaps)) - 1)

    error = score

    @cached_property
    def _references(self):
        judge, work = self.judge or self.solver, self.longer * self.work
        return {i: judge.cost(judge.start, i, 1, work) for i, _ in unseen_blocks(1)}


def _qap(solver, generator, size):
    judge = BuiltIn("qap", "tabu" if generator == "uniform" else "mmas", generator, size=size)
    return Real(BuiltIn("qap", solver, generator, size=size), 2e5, judge)


DEVELOPMENT = {
    "annealing-uniform": _qap("annealing", "uniform", 30),
    "mmas-uniform": _qap("mmas", "uniform", 20),
    "ils-structured": _qap("ils", "structured", 25),
    "pyvrp-short": Real(Pyvrp(clients=30, capacity=40), 25_000, longer=10),
}
HELD_OUT = {
    "annealing-structured": _qap("annealing", "structured", 30),
    "mmas-structured": _qap("mmas", "structured", 30),
    "tabu-structured": _qap("tabu", "structured", 25),
    "pyvrp-long": Real(Pyvrp(clients=40, capacity=130), 25_000, longer=10),
    "scipy-evolution": Real(Evolution(), 320, longer=10),
}
