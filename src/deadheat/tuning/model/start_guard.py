"""The last stage of `model-race`, which keeps it from ending worse than its start."""

import math
from collections import deque
from dataclasses import replace
from itertools import islice
from typing import Protocol

from deadheat.core.runs import Configuration
from deadheat.tuning.duel import ENOUGH_BLOCKS, Duel, judge_duel
from deadheat.tuning.sampling import Block, block_limit, fresh_blocks
from deadheat.tuning.scoring import costs_of, whole_blocks
from deadheat.tuning.task import (
    AnyTrial,
    CappedTrial,
    Observation,
    ObservedTrials,
    Progress,
    Task,
    Tuner,
    note_progress,
)

DUEL_SHARE = 0.2
DUEL_ROUNDS = 6
FIRST_CAP = 1 / 200  # of the allowance


class Search(Tuner, Protocol):
    """A tuner that can name the two sides of a duel."""

    def duellists(self) -> tuple[Configuration, Configuration | None]:
        """The best start, and the best configuration that is no start, if there is one."""


class StartGuard:
    """A tuner that ends a search with a duel of its choice against the start.

    A search can be misled, as by ranks that hide a few very bad runs. The duel goes by the
    experiment's statistic itself. If the start is soon far behind, the search gets the rest.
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
        self.runs: dict[Block, list[Observation]] = {}
        self.to_finish: list[Block] = []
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
        elif len(self.in_flight) < 2 or len(self.runs) >= ENOUGH_BLOCKS:  # it may end early
            trials += self._duel_round(self.pair, runs_left)
        if trials:
            self.in_flight.append(self.pair is not None and not self.is_dismissed)
        return trials

    def tell(self, results: ObservedTrials) -> None:
        if not self.in_flight.popleft():
            self.search.tell(results)
        elif self.pair and not self.is_dismissed:
            for (trial, _), runs in zip(results[::2], whole_blocks(results, 2)[1], strict=False):
                block = Block(trial.instance, trial.seed)
                self.runs[block] = runs
                if any(run.capped for run in runs):
                    self.to_finish.append(block)
            self._judge(*self.pair)

    def best(self) -> Configuration:
        if self.duel is None:
            return self.search.best()
        if self.is_dismissed:
            return self.search.duellists()[1] or self.duel.challenger
        return self.duel.winner

    def _judge(self, start: Configuration, challenger: Configuration) -> None:
        if table := list(self.runs.values()):
            instances = [block.instance for block in self.runs]
            self.duel = judge_duel(self.task, start, challenger, instances, costs_of(table))
            self.is_dismissed = self.duel.is_settled and not any(run.capped for _, run in table)

    def _duel_round(self, pair: tuple[Configuration, ...], runs_left: int) -> list[CappedTrial]:
        """The duel's next trials.

        A run is first capped, so that many fit into what is left of an allowance of effort. If it
        reaches the cap it is made again in full, for it may be a timeout.
        """
        runs = min(runs_left, DUEL_SHARE * self.progress.runs / DUEL_ROUNDS)
        count = min(math.ceil(runs / 2), self.blocks_left)
        self.blocks_left -= count
        first_cap = FIRST_CAP * (self.task.effort_allowance or math.inf)
        caps = dict.fromkeys(self.to_finish, math.inf)
        caps |= dict.fromkeys(islice(self.blocks, count), first_cap)
        self.to_finish = []
        return [CappedTrial(each, *block, cap) for block, cap in caps.items() for each in pair]
