"""The tuner `brute-force`: the baseline of Birattari, Zlochin and Dorigo (2006)."""

import math
from itertools import islice

import numpy as np

from deadheat.core.runs import Configuration
from deadheat.tuning.sampling import fill_at_random, fresh_blocks
from deadheat.tuning.scoring import errors_of, finite_errors_of, loss_of
from deadheat.tuning.task import ObservedTrials, Task, Trial


class BruteForce:
    """A tuner that runs about 2√allowance random candidates on the same blocks.

    Runs that do not divide go to the leaders.
    """

    wants_observations = True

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
        blocks = list(islice(self.blocks, runs_left // len(self.ranking)))
        self.instances += [block.instance for block in blocks]
        return [Trial(each, *block) for block in blocks for each in self.ranking]

    def tell(self, results: ObservedTrials) -> None:
        size = len(self.ranking)
        latest = np.reshape([run.cost for _, run in results], (-1, size))
        costs = np.vstack([self.costs[:, :size], latest])
        errors = errors_of(self.task, self.instances, costs)
        losses = [loss_of(self.task, own) for own in errors.T]
        # Losses tie where no run is below the threshold, or where each candidate has a failure.
        means = finite_errors_of(self.task, self.instances, costs).mean(axis=0)
        order = np.lexsort([means, np.isinf(costs).sum(axis=0), losses])
        self.ranking, self.costs = [self.ranking[i] for i in order], costs[:, order]

    def best(self) -> Configuration:
        return self.ranking[0]
