"""Adaptive capping: when to stop a run that is much slower than the best configuration's."""

import math

import numpy as np

from deadheat.tuning.model.times import TimeBelief

FIRST_CAP, GROWTH = 1 / 400, 2.0
ENOUGH_SOLVED, BLIND_ROUNDS = 2, 6
FIRST_SLACK, LAST_SLACK = 1.5, 3.0  # in standard deviations of log time
LARGEST_BLOCK = 0.04  # of the allowance


class Caps:
    """The cap on each instance, from the rounds that a belief has been told of and no others.

    Until a few runs have solved, nothing is known of the time scale. The cap then starts at a
    small share of the allowance, and grows with each round.
    """

    def __init__(self, belief: TimeBelief) -> None:
        self.belief = belief
        self.cutoffs = np.array(belief.task.cutoffs)
        self.allowance = belief.task.effort_allowance or math.inf

    @property
    def is_blind(self) -> bool:
        solved = int(np.count_nonzero(~self.belief.is_censored))
        return solved < ENOUGH_SOLVED and self.belief.rounds < BLIND_ROUNDS

    def for_round(self, size: int, progress: float) -> list[float]:
        """The cap on each instance, for a round of `size` configurations.

        Caps lengthen as the tuning goes on, and the slow runs of good configurations matter.
        Under an allowance in runs a cap buys no further run, so it is generous from the start.
        """
        belief, slack = self.belief, FIRST_SLACK + (LAST_SLACK - FIRST_SLACK) * progress
        slack = slack if self.allowance < math.inf else LAST_SLACK
        if self.is_blind:
            return [self.allowance * FIRST_CAP * GROWTH**belief.rounds] * len(self.cutoffs)
        levels, instances = belief.levels, belief.instance_of_block
        visits = np.bincount(instances, minlength=len(self.cutoffs))
        means = np.bincount(instances, levels, len(visits)) / visits.clip(1)
        total = levels.var() + 1 / len(levels)
        repeats = len(levels) - np.count_nonzero(visits)
        within = (((levels - means[instances]) ** 2).sum() + total / 2) / (repeats + 2)
        between = max(total - within, total / 10)
        trust = visits * between / (visits * between + within)
        sd = np.sqrt(belief.kernel.noise + within + (1 - trust) * between)
        latest = belief.losses[belief.round_of_row == belief.rounds - 1]
        usual = np.quantile(latest, 0.25) + levels.mean()
        own = usual + trust * (means - levels.mean()) + slack * sd
        # One block, as of an instance that nothing solves, must not use up the allowance.
        most = np.maximum(2 * self.cutoffs * np.exp(usual), LARGEST_BLOCK * self.allowance / size)
        return list(np.minimum(self.cutoffs * np.exp(own), most).tolist())
