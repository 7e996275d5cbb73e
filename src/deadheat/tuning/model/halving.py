"""Successive halving (Karnin, Koren and Somekh, 2013), for a space too small to need a model."""

import math

from deadheat.core.runs import Configuration
from deadheat.tuning.brute_force import BruteForce
from deadheat.tuning.task import ObservedTrials, Trial


class Halving(BruteForce):
    """A tuner with equal stages, after each of which the worse half by the statistic drops out."""

    def ask(self, runs_left: int) -> list[Trial]:
        size = len(self.ranking)
        stages = max(1, math.ceil(math.log2(size)))
        return super().ask(min(runs_left, max(size, runs_left // stages)))

    def tell(self, results: ObservedTrials) -> None:
        super().tell(results)
        self.ranking = self.ranking[: max(2, math.ceil(len(self.ranking) / 2))]

    def duellists(self) -> tuple[Configuration, Configuration | None]:
        starts = self.task.start
        start = next((each for each in self.ranking if each in starts), starts[0])
        return start, next((each for each in self.ranking if each not in starts), None)
