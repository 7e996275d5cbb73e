"""Scenarios that tune for the work to solve, judged by PAR10.

Each comes with a tight cutoff and an allowance of 100 cutoffs, and with a loose one, ten times as
long, and an allowance of 20. The tight one is about 10 times the median work of a real solver's
defaults, which every tuner gets as its start; only the defaults of `pbil` mostly time out. For a
synthetic solver it is 30 times the optimum's, and there is no start.
"""

import math
import random
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from benchmarks.tuning import synthetic
from benchmarks.tuning.real import training_set, unseen_blocks
from benchmarks.tuning.solvers import BuiltIn, Cadical, Highs, Pyvrp, colouring, random_3sat
from deadheat.core.measures import ReferenceCosts, Statistic
from deadheat.core.runs import Status
from deadheat.tuning.task import Observation, Task

PENALTY = 10
TEST_RUNS = 5


@dataclass(frozen=True)
class Timed:
    """A real solver, with a cutoff and an allowance of `cutoffs` times that."""

    solver: object
    cutoff: float
    cutoffs: int
    unit = "PAR10 over the defaults'"
    is_started = True

    @property
    def start(self):
        return self.solver.start

    def training(self, seed, multiple):
        """A task with a multiple of the allowance, and a function that makes a run of it."""
        chosen, allowance = training_set(seed), round(multiple * self.cutoffs)
        task = Task(
            self.solver.space,
            (self.start,) if self.is_started else (),
            (ReferenceCosts(),) * len(chosen),
            allowance,
            seed,
            None,
            Statistic(),
            objective="time",
            effort_allowance=allowance * self.cutoff,
            cutoffs=(self.cutoff,) * len(chosen),
            penalty=PENALTY,
        )
        return task, lambda values, i, seed, cap: self._run(values, chosen[i], seed, cap)

    def score(self, configuration):
        return self.error(configuration) / self._unit

    def error(self, configuration):
        runs = [self._run(configuration, *block, math.inf) for block in unseen_blocks(TEST_RUNS)]
        return float(np.mean([run.cost for run in runs]))

    @cached_property
    def _unit(self):
        return self.error(self.start)

    def _run(self, configuration, instance, seed, cap):
        limit = min(cap, self.cutoff)
        if (work := self.solver.work(configuration, instance, seed, limit)) <= limit:
            return Observation(work, work, Status.OK)
        is_capped = cap < self.cutoff
        return Observation(cap if is_capped else PENALTY * limit, limit, Status.OK, is_capped)


class Simulated:
    """A solver whose log work is a landscape + the instance's hardness + noise of its own.

    The median random configuration is `slowdown` times slower than the optimum. The noise is
    log-normal or, as in local search, exponential.
    """

    LEAST, HARDNESS = 1000, 0.7

    def __init__(self, landscape, slowdown, exponential=False):
        self.landscape, self.slowdown, self.exponential = landscape, slowdown, exponential
        self.space = landscape.space

    @property
    def start(self):
        return self.landscape.start

    def work(self, configuration, instance, seed, limit):
        luck = random.Random(f"{sorted(configuration.items())}{instance} {seed}")
        return (
            self.median(configuration) * self._hardness(random.Random(instance)) * self._noise(luck)
        )

    def median(self, configuration):
        return self.LEAST * self.slowdown ** (self.landscape.score(configuration) / 100)

    @cached_property
    def factors(self):
        rng = random.Random(0)
        return np.array([self._hardness(rng) * self._noise(rng) for _ in range(100_000)])

    def _hardness(self, rng):
        return rng.lognormvariate(0, self.HARDNESS)

    def _noise(self, rng):
        return rng.expovariate(math.log(2)) if self.exponential else rng.lognormvariate(0, 0.5)


class SyntheticTimed(Timed):
    """A simulated solver, whose expected PAR10 is known."""

    unit = "PAR10 over the optimum's"
    is_started = False

    def error(self, configuration):
        return self._expected(self.solver.median(configuration))

    @cached_property
    def _unit(self):
        return self._expected(self.solver.LEAST)

    def _expected(self, median):
        work = median * self.solver.factors
        return float(np.where(work > self.cutoff, PENALTY * self.cutoff, work).mean())


def _both(name, solver, cutoff, kind=Timed):
    return {
        f"{name}-tight": kind(solver, cutoff, 100),
        f"{name}-loose": kind(solver, 10 * cutoff, 20),
    }


def _simulated(name, slowdown, exponential=False):
    solver = Simulated((synthetic.DEVELOPMENT | synthetic.HELD_OUT)[name], slowdown, exponential)
    return _both(name, solver, 30 * solver.LEAST, SyntheticTimed)


def _on_3sat(solver, variables):
    return BuiltIn("maxsat", solver, "planted", variables=variables, ratio=4.3, q=0.5)


DEVELOPMENT = {
    **_simulated("branches", 30),
    **_simulated("inert", 10, exponential=True),
    **_simulated("wide-74", 10),
    **_both("cadical-3sat", Cadical(random_3sat), 1500),
    **_both("highs", Highs(), 500),
    **_both("annealing-3sat", _on_3sat("annealing", 60), 1e5),
    **_both("ea-3sat", _on_3sat("ea", 40), 3e5),
}
HELD_OUT = {
    **_simulated("nested", 30, exponential=True),
    **_simulated("switches", 10),
    **_simulated("wide-323", 10),
    **_both("cadical-colouring", Cadical(colouring), 800),
    **_both("pyvrp", Pyvrp(clients=16, capacity=50), 1e5),
    **_both("tabu-3sat", _on_3sat("tabu", 60), 2e5),
    **_both("pbil-3sat", _on_3sat("pbil", 30), 3e5),
}
