"""The tuner `none`: the algorithm's first starting configuration, and no runs."""

import numpy as np

from deadheat.core.runs import Configuration
from deadheat.tuning.sampling import sample
from deadheat.tuning.task import ObservedTrials, Task, Trial


class Untuned:
    """A tuner that takes the start; with none, the middle of the space, or else a random point."""

    def __init__(self, task: Task) -> None:
        self.task = task

    def ask(self, runs_left: int) -> list[Trial]:
        return []

    def tell(self, results: ObservedTrials) -> None:
        """It asks for nothing, so there is nothing to learn."""

    def best(self) -> Configuration:
        space = self.task.space
        if self.task.start:
            return self.task.start[0]
        middle = space.decode([0.5] * len(space.free))
        return sample(space, np.random.default_rng(self.task.seed)) if middle is None else middle
