"""A tuner of your own: scipy's differential evolution over the unit cube of the space.

scipy wants to call the objective itself, while a tuner is asked for runs and told their costs. So
each `ask` has scipy breed one generation from the survivors, and only notes what it would try.
"""

import numpy as np
from scipy.optimize import differential_evolution

from deadheat.tuning.sampling import fill_at_random, fresh_blocks
from deadheat.tuning.task import Trial

POPULATION = 12


class DifferentialEvolution:
    def __init__(self, task):
        self.space = task.space
        self.rng = np.random.default_rng(task.seed)
        self.blocks = fresh_blocks(task)
        self.parents = fill_at_random(task.space, task.start, POPULATION, self.rng)

    def ask(self, runs_left):
        """Parents run again beside their children, so that all are compared on the same blocks."""
        children = [self.space.decode(point) for point in self.breed()]
        self.entrants = self.parents + [child for child in children if child is not None]
        self.shared = [next(self.blocks) for _ in range(3)]
        trials = [Trial(each, *block) for block in self.shared for each in self.entrants]
        return trials[:runs_left]

    def tell(self, results):
        if len(results) == len(self.shared) * len(self.entrants):
            costs = np.reshape([cost for _, cost in results], (len(self.shared), -1))
            beaten_by = (costs[:, :, None] > costs[:, None, :]).sum(axis=(0, 2))
            self.parents = [self.entrants[i] for i in beaten_by.argsort(kind="stable")[:POPULATION]]

    def best(self):
        return self.parents[0]

    def breed(self):
        points = np.resize(
            [self.space.encode(parent) for parent in self.parents],
            (POPULATION, len(self.space.free)),
        )
        points = np.where(np.isnan(points), self.rng.random(points.shape), points)
        tried = []

        def note(generation):
            tried.append(generation.T.tolist())
            return np.arange(POPULATION, dtype=float)  # the parents are sorted, best first

        differential_evolution(
            note,
            bounds=[(0, 1)] * points.shape[1],
            init=points,
            maxiter=1,
            polish=False,
            vectorized=True,
            updating="deferred",
            rng=self.rng,
        )
        return tried[-1]
