"""The loop that runs any tuner: it keeps it to its allowance, and keeps the queue of runs full.

A tuner hears of its rounds in the order that it asked for them, and at moments that depend on
nothing but their number. So a tuning has the same outcome on one worker and on many.
"""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from deadheat.core.runs import Configuration
from deadheat.tuning.edges import at_edge
from deadheat.tuning.proposals import Proposals, check_interface
from deadheat.tuning.task import Observation, ObservedTrials, Task, Trial, Tuner
from deadheat.tuning.untuned import Untuned

MAX_IDLE_ROUNDS = 10_000

Submit = Callable[[Trial, float], Callable[[], Observation]]
"""Queues a trial with its cap, first in, first out, and returns a function that waits for it.

The cap is infinite, or an effort in the budget's unit, below the cutoff, at which to stop the run.
"""


@dataclass(frozen=True)
class Tuning:
    """The record of a finished tuning.

    `trials` are (round, trial, observation) as submitted.
    `incumbents` are (runs spent, configuration).
    """

    configuration: Configuration
    at_edge: tuple[str, ...]
    trials: list[tuple[int, Trial, Observation]]
    incumbents: list[tuple[int, Configuration]]


def tune(make_tuner: Callable[[Task], Tuner], task: Task, submit: Submit) -> Tuning:
    """Runs a tuner on a task until its allowance is spent, or it asks for no more."""
    tuner = make_tuner(task) if task.space.free and task.allowance else Untuned(task)
    check_interface(tuner)
    proposals, ledger = Proposals(task), _Ledger(task.allowance, submit)
    lookahead = getattr(tuner, "lookahead", 0)
    incumbents: list[tuple[int, Configuration]] = []

    def note_best() -> Configuration:
        best = proposals.configuration(tuner.best())
        if not incumbents or best is not incumbents[-1][1]:
            incumbents.append((len(ledger.trials), best))
        return best

    while True:
        while len(ledger.in_flight) <= lookahead and ledger.is_open:
            proposed = tuner.ask(ledger.runs_left)
            if not (trials := proposals.round(proposed)):
                break
            ledger.start(trials)
        if not ledger.in_flight:
            break
        tuner.tell(_as_wanted(tuner, ledger.finish()))
        note_best()
    chosen = note_best()
    edges = at_edge(task.space, chosen) if ledger.trials else ()
    return Tuning(chosen, edges, ledger.trials, incumbents)


def _as_wanted(tuner: Tuner, results: ObservedTrials) -> Any:
    if getattr(tuner, "wants_observations", False):
        return results
    return [(trial, observation.cost) for trial, observation in results]


class _Ledger:
    """The account of a tuning's runs. A repeated trial gets its earlier result, free of charge."""

    def __init__(self, allowance: int, submit: Submit) -> None:
        self.runs_left = allowance
        self.submit = submit
        self.in_flight: deque[list[tuple[Trial, int]]] = deque()
        self.trials: list[tuple[int, Trial, Observation]] = []
        self.places: dict[tuple[int, int, int], int] = {}
        self.waiting: deque[tuple[int, Callable[[], Observation]]] = deque()
        self.rounds = self.idle_rounds = 0

    @property
    def is_open(self) -> bool:
        """A tuner that only repeats itself would otherwise never end."""
        return self.runs_left > 0 and self.idle_rounds < MAX_IDLE_ROUNDS

    def start(self, trials: list[Trial]) -> None:
        runs_before, started = self.runs_left, []
        for trial in trials:
            key = (id(trial.configuration), trial.instance, trial.seed)
            if key not in self.places:
                if not self.runs_left:
                    continue
                self.runs_left -= 1
                self.places[key] = len(self.places)
                self.waiting.append((self.rounds, self.submit(trial, math.inf)))
            started.append((trial, self.places[key]))
        self.in_flight.append(started)
        self.rounds += self.runs_left < runs_before
        self.idle_rounds = 0 if self.runs_left < runs_before else self.idle_rounds + 1

    def finish(self) -> ObservedTrials:
        results = []
        for trial, place in self.in_flight.popleft():
            if place == len(self.trials):
                number, wait = self.waiting.popleft()
                self.trials.append((number, trial, wait()))
            # A copy, so that a tuner that mutates its results cannot rewrite the record.
            own = Trial(trial.configuration.copy(), trial.instance, trial.seed)
            results.append((own, self.trials[place][2]))
        return results
