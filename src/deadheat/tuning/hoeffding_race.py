"""The tuner `hoeffding-race` (Maron and Moore, 1994)."""

import math

from deadheat.stats.errors import Floats
from deadheat.tuning.race import ALPHA, RandomRace, Verdict
from deadheat.tuning.scoring import finite_errors_of


class HoeffdingRace(RandomRace):
    """A race on Hoeffding's bound for the mean error, with the range of the survivors' runs."""

    runs_each = 30

    def judge(self, instances: list[int], costs: Floats) -> Verdict:
        errors = finite_errors_of(self.task, instances, costs)
        means = errors.mean(axis=0)
        span = errors.max() - errors.min()
        radius = span * math.sqrt(math.log(2 / ALPHA) / (2 * len(errors)))
        return means, means - radius <= means.min() + radius
