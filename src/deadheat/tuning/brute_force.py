"""The tuner `brute-force`: the baseline of Birattari, Zlochin and Dorigo (2006)."""

import math
from itertools import islice

import numpy as np

from deadheat.core.runs import Configuration
from deadheat.tuning.sampling import block_limit, fill_at_random, fresh_blocks
from deadheat.tuning.scoring import costs_of, order_of, whole_blocks
from deadheat.tuning.task import ObservedTrials, Task, Trial


class BruteForce:
    """A tuner that runs about 2√allowance random candidates on the same blocks.

    Runs that do not divide go to the leaders.
    """

    wants_observations = may_run_out = True

    def __init__(self, task: Task) -> None:
        self.task = task
        size = min(task.allowance, math.ceil(2 * task.allowance**0.5))
        rng = np.random.default_rng(task.seed)
        self.ranking = fill_at_random(task.space, task.start, size, rng)[: task.allowance]
        self.blocks = fresh_blocks(task)
        self.instances: list[int] = []
        self.costs = np.empty((0, len(self.ranking)))

    def ask(self, runs_left: int) -> list[Trial]:
        if len(self.ranking) == 1 and not self.instances:
            return []
        self.ranking = self.ranking[:runs_left]
        count = min(runs_left // len(self.ranking), block_limit(self.task) - len(self.instances))
        return [
            Trial(each, *block) for block in islice(self.blocks, count) for each in self.ranking
        ]

    def tell(self, results: ObservedTrials) -> None:
        size = len(self.ranking)
        instances, table = whole_blocks(results, size)
        if instances:
            self.instances += instances
            costs = np.vstack([self.costs[:, :size], costs_of(table)])
            order = order_of(self.task, self.instances, costs)
            self.ranking, self.costs = [self.ranking[i] for i in order], costs[:, order]

    def best(self) -> Configuration:
        return self.ranking[0]
