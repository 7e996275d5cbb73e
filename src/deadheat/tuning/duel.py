"""A duel: a search's choice against the starting configuration, on fresh blocks that both run."""

from dataclasses import dataclass, replace

import numpy as np

from deadheat.core.measures import Statistic
from deadheat.core.runs import Configuration
from deadheat.stats.errors import Floats, as_loss, statistics_of
from deadheat.tuning.scoring import errors_of, finite_errors_of
from deadheat.tuning.task import Task

TO_REPLACE, TO_BEAT, TO_END_EARLY = 0.3, 2.0, 3.0  # leads, in standard errors
ENOUGH_BLOCKS = 8
_RESAMPLES = 200


@dataclass(frozen=True)
class Duel:
    """The standing of a duel: each side's statistic of the error, on `blocks` training blocks.

    `lead` is by how much the challenger is better, and `standard_error` is that of the lead.
    `statistic` is the experiment's, or the mean where that cannot tell the two apart at all.
    """

    start: Configuration
    challenger: Configuration
    blocks: int
    statistic: Statistic
    start_value: float
    challenger_value: float
    lead: float
    standard_error: float

    @property
    def winner(self) -> Configuration:
        return self.challenger if self.lead > TO_REPLACE * self.standard_error else self.start

    @property
    def is_clear_win(self) -> bool:
        return self._leads_by(TO_BEAT)

    @property
    def is_settled(self) -> bool:
        return self._leads_by(TO_END_EARLY)

    def _leads_by(self, standard_errors: float) -> bool:
        return self.blocks >= ENOUGH_BLOCKS and self.lead > standard_errors * self.standard_error


def judge_duel(
    task: Task, start: Configuration, challenger: Configuration, instances: list[int], costs: Floats
) -> Duel:
    """The standing after `costs`, whose rows are blocks: the start's cost and the challenger's."""
    statistic = task.statistic
    measure = errors_of if statistic.kind == "below" else finite_errors_of
    errors = measure(task, instances, costs).T
    values = statistics_of(errors, statistic)
    draws = np.random.default_rng(task.seed).integers(len(costs), size=(_RESAMPLES, len(costs)))
    leads = np.subtract(*statistics_of(errors[:, draws], statistic))
    lead = as_loss(float(values[0] - values[1]), statistic.kind)
    if statistic.kind != "mean" and not lead and not leads.any():
        return judge_duel(replace(task, statistic=Statistic()), start, challenger, instances, costs)
    start_value, value = values.tolist()
    return Duel(
        start, challenger, len(costs), statistic, start_value, value, lead, float(leads.std())
    )
