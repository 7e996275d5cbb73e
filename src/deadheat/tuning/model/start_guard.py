"""The last stage of `model-race`, which keeps it from ending worse than its start."""

import math
from collections import deque
from dataclasses import replace
from itertools import islice
from typing import Protocol

import numpy as np

from deadheat.core.runs import Configuration
from deadheat.tuning.duel import Duel, judge_duel
from deadheat.tuning.sampling import block_limit, fresh_blocks
from deadheat.tuning.scoring import costs_of, whole_blocks
from deadheat.tuning.task import (
    AnyTrial,
    ObservedTrials,
    Progress,
    Task,
    Trial,
    Tuner,
    note_progress,
)

DUEL_SHARE = 0.2
DUEL_ROUNDS = 6


class Search(Tuner, Protocol):
    """A tuner that can name the two sides of a duel."""

    def duellists(self) -> tuple[Configuration, Configuration | None]:
        """The best start, and the best configuration that is no start, if there is one."""


class StartGuard:
    """A tuner that ends a search with a duel of its choice against the start.

    A search can be misled, as by ranks that hide a few very bad runs. The duel goes by the
    experiment's statistic itself, with no caps.
    If the start is soon far behind, the search gets the rest.
    """

    wants_observations = may_run_out = True

    def __init__(self, task: Task, search: Search) -> None:
        self.task, self.search = task, search
        self.lookahead = getattr(search, "lookahead", 0)
        self.blocks = fresh_blocks(replace(task, seed=task.seed + 1))
        self.blocks_left = block_limit(task)
        self.progress = Progress(0, task.allowance)
        self.in_flight: deque[bool] = deque()  # whether each round belongs to the duel
        self.pair: tuple[Configuration, Configuration] | None = None
        self.instances: list[int] = []
        self.costs: list[list[float]] = []
        self.duel: Duel | None = None
        self.is_dismissed = False

    def note_progress(self, progress: Progress) -> None:
        self.progress, own = progress, 1 - DUEL_SHARE
        note_progress(self.search, Progress(min(1, progress.share / own), own * progress.runs))

    def ask(self, runs_left: int) -> list[AnyTrial]:
        trials: list[AnyTrial] = []
        if self.is_dismissed:
            trials += self.search.ask(runs_left)
        elif self.pair is None:
            spare = runs_left - min(round(DUEL_SHARE * self.progress.runs), 2 * self.blocks_left)
            if spare >= max(2, self.progress.runs / 100):
                trials += self.search.ask(spare)
            if not trials and not self.in_flight:
                start, challenger = self.search.duellists()
                self.pair = None if challenger is None else (start, challenger)
                self.is_dismissed = challenger is None
                return self.ask(runs_left)
        elif len(self.in_flight) < 2:
            trials += self._duel_round(self.pair, runs_left)
        if trials:
            self.in_flight.append(self.pair is not None and not self.is_dismissed)
        return trials

    def tell(self, results: ObservedTrials) -> None:
        if not self.in_flight.popleft():
            self.search.tell(results)
        elif self.pair and not self.is_dismissed:
            instances, table = whole_blocks(results, 2)
            self.instances += instances
            self.costs += costs_of(table).tolist()
            if self.costs:
                self.duel = judge_duel(self.task, *self.pair, self.instances, np.array(self.costs))
                self.is_dismissed = self.duel.is_settled

    def best(self) -> Configuration:
        if self.duel is None:
            return self.search.best()
        if self.is_dismissed:
            return self.search.duellists()[1] or self.duel.challenger
        return self.duel.winner

    def _duel_round(self, pair: tuple[Configuration, ...], runs_left: int) -> list[Trial]:
        runs = min(runs_left, DUEL_SHARE * self.progress.runs / DUEL_ROUNDS)
        count = min(math.ceil(runs / 2), self.blocks_left)
        self.blocks_left -= count
        return [Trial(each, *block) for block in islice(self.blocks, count) for each in pair]
