"""The account of a tuning's runs, which holds it to its allowance.

A run is made if the runs before it, in the order asked, spent less than the allowance. It is queued
as soon as that is certain, even if all those still running go on to their limits. So an allowance
of effort is passed by less than one cutoff, and no decision depends on which run ends first.
"""

import math
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from deadheat.tuning.task import Observation, ObservedTrials, Progress, Task, Trial

MAX_IDLE_ROUNDS = 10_000
UNMEASURED = 0.001
"""The share of its limit that a run is charged if it reports no effort, so that a tuning ends."""

Submit = Callable[[Trial, float], Callable[[], Observation]]
"""Queues a trial with its cap, first in, first out, and returns a function that waits for it.

The cap is infinite, or an effort in the budget's unit, below the cutoff, at which to stop the run.
"""


class _Queued(NamedTuple):
    """A run whose result has not been collected. `limit` is the most that it can be charged."""

    round: int
    trial: Trial
    limit: float
    wait: Callable[[], Observation]


class Ledger:
    """The runs of one tuning. A repeated trial gets its earlier result, free of charge.

    Under an allowance in runs, each is charged 1.
    """

    def __init__(self, task: Task, submit: Submit) -> None:
        self.task, self.submit = task, submit
        self.counts_runs = task.effort_allowance is None
        self.allowance = task.effort_allowance or task.allowance
        self.in_flight: deque[list[tuple[Trial, int]]] = deque()
        self.trials: list[tuple[int, Trial, Observation]] = []
        self.runs_told = 0
        self._places: dict[tuple[int, int, int], tuple[int, float]] = {}
        self._queued: deque[_Queued] = deque()
        self._spent = [0.0]  # after each run that has been collected
        self._reserved = 0.0
        self._rounds = self._idle_rounds = 0

    def is_open(self) -> bool:
        """Whether a new round could make a run. A tuner that only repeats itself is stopped."""
        return self._idle_rounds < MAX_IDLE_ROUNDS and self._has_room()

    def forecast(self) -> tuple[int, Progress]:
        """The runs left and the progress, if runs go on costing what they did of late."""
        pace = self._pace()
        spent = self._spent[-1] + sum(min(pace, run.limit) for run in self._queued)
        runs_left = max(1, int((self.allowance - spent) / pace))
        return runs_left, Progress(spent / self.allowance, self.allowance / pace)

    def start(self, trials: list[tuple[Trial, float]]) -> None:
        """Queues a round of trials with their caps, less those that the allowance cuts off."""
        runs_before = self._runs
        places = [(trial, self._place(trial, cap)) for trial, cap in trials]
        self.in_flight.append([(trial, place) for trial, place in places if place is not None])
        self._rounds += self._runs > runs_before
        self._idle_rounds = 0 if self._runs > runs_before else self._idle_rounds + 1

    def finish(self) -> ObservedTrials:
        """Waits for the oldest round."""
        results = []
        for trial, place in self.in_flight.popleft():
            self.runs_told = max(self.runs_told, place + 1)
            # A copy, so that a tuner that mutates its results cannot rewrite the record.
            own = Trial(trial.configuration.copy(), trial.instance, trial.seed)
            results.append((own, self._observation(place)))
        return results

    @property
    def _runs(self) -> int:
        return len(self.trials) + len(self._queued)

    def _place(self, trial: Trial, cap: float) -> int | None:
        """The number of the run that answers a trial, which is queued if no earlier one does."""
        trial = trial._replace(seed=1) if self.task.deterministic else trial
        key = id(trial.configuration), trial.instance, trial.seed
        if key in self._places:
            place, earlier_cap = self._places[key]
            if cap <= earlier_cap or not self._observation(place).capped:
                return place
        if not self._has_room():
            return None
        self._places[key] = self._runs, cap
        limit = 1 if self.counts_runs else min(cap, self.task.cutoffs[trial.instance])
        self._reserved += limit
        self._queued.append(_Queued(self._rounds, trial, limit, self.submit(trial, cap)))
        return self._runs - 1

    def _has_room(self) -> bool:
        while self._queued and self._spent[-1] + self._reserved >= self.allowance:
            self._collect()
        return self._spent[-1] < self.allowance

    def _observation(self, place: int) -> Observation:
        while len(self.trials) <= place:
            self._collect()
        return self.trials[place][2]

    def _collect(self) -> None:
        run = self._queued.popleft()
        observation = run.wait()
        self.trials.append((run.round, run.trial, observation))
        charge = 1 if self.counts_runs else observation.effort
        charge = charge if 0 < charge < math.inf else UNMEASURED * run.limit
        self._spent.append(self._spent[-1] + charge)
        self._reserved -= run.limit

    def _pace(self) -> float:
        """The mean charge of the later half of the runs: fewer could all be on easy instances.

        While runs are few, it leans towards the cutoff.
        """
        if self.counts_runs:
            return 1
        runs, cutoff = len(self.trials), max(self.task.cutoffs)
        recent = min(runs, max(50, runs // 2))
        mean = (self._spent[-1] - self._spent[-1 - recent]) / max(recent, 1)
        return mean + max(0, cutoff - mean) / (runs + 1) ** 2
