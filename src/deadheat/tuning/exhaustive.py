"""What a built-in tuner does once it has run out of new runs of a deterministic solver."""

from collections import defaultdict

import numpy as np

from deadheat.core.runs import Configuration
from deadheat.tuning.sampling import Key, fill_at_random, key_of
from deadheat.tuning.scoring import order_of
from deadheat.tuning.task import (
    AnyTrial,
    ObservedTrials,
    Progress,
    Task,
    Trial,
    Tuner,
    note_progress,
)

MAX_NEWCOMERS = 100


class ThenExhaustive:
    """A tuner that follows `first`, and then runs random configurations on every instance.

    One takes over only if it is better on the whole training set. It ends when none is left.
    """

    wants_observations = True

    def __init__(self, task: Task, first: Tuner) -> None:
        self.task, self.first = task, first
        self.lookahead = getattr(first, "lookahead", 0)
        self.rng = np.random.default_rng([task.seed, 0])
        self.champion: Configuration | None = None
        self.entered: list[Configuration] = []
        self.in_flight = 0

    @property
    def duel(self) -> object:
        return getattr(self.first, "duel", None)

    def note_progress(self, progress: Progress) -> None:
        note_progress(self.first, progress)

    def ask(self, runs_left: int) -> list[AnyTrial]:
        trials = list(self.first.ask(runs_left)) if self.champion is None else []
        if not trials and not self.in_flight:
            trials += self._challenge(runs_left)
        self.in_flight += bool(trials)
        return trials

    def tell(self, results: ObservedTrials) -> None:
        self.in_flight -= 1
        if self.champion is None:
            self.first.tell(results)
            return
        costs: dict[Key, list[float]] = defaultdict(list)
        for trial, run in results:
            costs[key_of(trial.configuration)].append(run.cost)
        instances = list(range(len(self.task.instances)))
        complete = [key for key, own in costs.items() if len(own) == len(instances)]
        if key_of(self.champion) in complete:
            order = order_of(self.task, instances, np.array([costs[key] for key in complete]).T)
            self.champion = dict(complete[order[0]])

    def best(self) -> Configuration:
        return self.first.best() if self.champion is None else self.champion

    def _challenge(self, runs_left: int) -> list[Trial]:
        self.champion, instances = self.best(), range(len(self.task.instances))
        known = self.entered or [self.champion]
        count = min(MAX_NEWCOMERS, max(1, runs_left // len(instances)))
        self.entered = fill_at_random(self.task.space, known, len(known) + count, self.rng)
        newcomers = self.entered[len(known) :]
        entrants = [self.champion, *newcomers] if newcomers else []
        return [Trial(each, instance, 1) for each in entrants for instance in instances]
