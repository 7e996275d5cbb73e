"""The tuner `f-race` (Birattari, Stützle, Paquete and Varrentrapp, 2002)."""

import numpy as np
from scipy.special import stdtrit

from deadheat.stats.errors import Floats
from deadheat.stats.significance.friedman import friedman
from deadheat.tuning.race import ALPHA, RandomRace, Verdict
from deadheat.tuning.scoring import finite_errors_of, loss_of
from deadheat.tuning.task import Task


class FRace(RandomRace):
    """A race that drops candidates by a test on their ranks, or on their times."""

    runs_each = 10

    def judge(self, instances: list[int], costs: Floats) -> Verdict:
        return race_verdict(self.task, instances, costs)


def race_verdict(task: Task, instances: list[int], costs: Floats) -> Verdict:
    """By ranks, except for times: ranks would not see the penalty for a timeout."""
    if task.objective == "time":
        return paired_verdict(task, finite_errors_of(task, instances, costs))
    return friedman_verdict(costs)


def paired_verdict(task: Task, times: Floats) -> Verdict:
    """The best by the statistic, and a paired t test of each other against it, on log times."""
    losses = np.array([loss_of(task, own) for own in times.T])
    if (blocks := len(times)) < 2:
        return losses, np.ones(len(losses), dtype=bool)
    logs = np.log(times + 1e-7 * max(task.cutoffs))
    behind = logs - logs[:, [losses.argmin()]]
    width = stdtrit(blocks - 1, 1 - ALPHA / 2) * behind.std(axis=0, ddof=1) / blocks**0.5
    return losses, behind.mean(axis=0) <= width


def friedman_verdict(costs: Floats) -> Verdict:
    """Friedman's test and, if it finds a difference, Conover's comparison with the best."""
    test = friedman(costs)
    gap = test.critical_difference(ALPHA) if test.p_value < ALPHA else np.inf
    return test.rank_sums, test.rank_sums <= test.rank_sums.min() + gap
