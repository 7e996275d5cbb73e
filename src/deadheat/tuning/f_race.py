"""The tuner `f-race` (Birattari, Stützle, Paquete and Varrentrapp, 2002)."""

import numpy as np

from deadheat.stats.errors import Floats
from deadheat.stats.significance.friedman import friedman
from deadheat.tuning.race import ALPHA, RandomRace, Verdict


class FRace(RandomRace):
    """A race that drops candidates by their ranks."""

    runs_each = 10

    def judge(self, instances: list[int], costs: Floats) -> Verdict:
        return friedman_verdict(costs)


def friedman_verdict(costs: Floats) -> Verdict:
    """Friedman's test and, if it finds a difference, Conover's comparison with the best."""
    test = friedman(costs)
    gap = test.critical_difference(ALPHA) if test.p_value < ALPHA else np.inf
    return test.rank_sums, test.rank_sums <= test.rank_sums.min() + gap
