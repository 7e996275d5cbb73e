"""The racing loop: run the survivors on one more block, and drop those that a rule rejects.

Maron and Moore (1994); Birattari, Stützle, Paquete and Varrentrapp (2002).
"""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray

from deadheat.core.runs import Configuration
from deadheat.stats.errors import Floats
from deadheat.tuning.sampling import Block, Key, block_limit, fill_at_random, fresh_blocks, key_of
from deadheat.tuning.task import ObservedTrials, Task, Trial

FIRST_TEST = 5
ALPHA = 0.05
MAX_OLD_BLOCKS = 200

Verdict = tuple[Floats, NDArray[np.bool_]]
"""For each survivor a score, of which less is better, and whether it may go on."""


@dataclass(frozen=True)
class RaceTerms:
    """The terms of one race. Its first `elites` configurations come from the race before.

    It ends once `runs` are spent, `finalists` are left, or `patience` tests in a row drop nobody.
    """

    configurations: list[Configuration]
    runs: int
    elites: int = 0
    finalists: int = 1
    patience: float = np.inf


class Racing(ABC):
    """A tuner that holds races until its allowance is spent. Subclasses enter and judge them."""

    lookahead = 1
    wants_observations = may_run_out = True

    def __init__(self, task: Task) -> None:
        self.task = task
        self.rng = np.random.default_rng(task.seed)
        self.fresh = fresh_blocks(task)
        self.race = _Race(self.enter([], task.allowance), self.fresh, 0, task.allowance)
        self.entered: set[Key] = set()

    @abstractmethod
    def enter(self, ranking: list[Configuration], runs_left: int) -> RaceTerms:
        """The next race, given the survivors of the last, best first."""

    @abstractmethod
    def judge(self, instances: list[int], costs: Floats) -> Verdict:
        """`costs` has a row for each block, and a column for each of two or more survivors."""

    def ask(self, runs_left: int) -> list[Trial]:
        blocks_used = len(self.race.blocks) + len(self.race.in_flight)
        if blocks_used == block_limit(self.task) or self.race.is_over(runs_left):
            if self.race.in_flight:
                return []
            terms = self.enter(self.race.ranking(), runs_left)
            if len(terms.configurations) == 1 or self._has_run_out(terms):
                return []
            # New blocks come first, so that elites cannot live on old luck alone. Their number
            # grows, or a small space would spend its time replaying old blocks for each new one.
            order = self.rng.permutation(len(self.race.blocks))[:MAX_OLD_BLOCKS]
            old = [self.race.blocks[i] for i in order]
            new = list(islice(self.fresh, max(1, len(old) // 5)))
            blocks = _distinct(chain(new, old, self.fresh))
            self.race = _Race(terms, blocks, len({*new, *old}), runs_left)
        return self.race.next_round()

    def tell(self, results: ObservedTrials) -> None:
        race = self.race
        race.record(results)
        is_due = len(race.blocks) >= min(FIRST_TEST, block_limit(self.task))
        if len(race.alive) > 1 and (is_due or not race.terms.elites):
            instances = [block.instance for block in race.blocks]
            race.apply(*self.judge(instances, race.costs))

    def best(self) -> Configuration:
        race = self.race
        return race.terms.configurations[0 if race.shelters_elites else race.alive[0]]

    def _has_run_out(self, terms: RaceTerms) -> bool:
        """Whether a race of a deterministic solver has no newcomer, and so may only repeat runs."""
        if not self.task.deterministic:
            return False
        self.entered.update(map(key_of, self.race.terms.configurations))
        return self.entered.issuperset(map(key_of, terms.configurations))


def _distinct(blocks: Iterator[Block]) -> Iterator[Block]:
    seen = set()
    for block in blocks:
        if block not in seen:
            seen.add(block)
            yield block


class RandomRace(Racing):
    """A tuner that races random candidates, one for every `runs_each` runs of the allowance.

    If it is decided early, its winner meets fresh challengers with the runs that are left.
    """

    runs_each: int

    def enter(self, ranking: list[Configuration], runs_left: int) -> RaceTerms:
        size = len(ranking) + max(1 if ranking else 2, runs_left // self.runs_each)
        entered = fill_at_random(self.task.space, ranking or self.task.start, size, self.rng)
        return RaceTerms(entered, runs_left, len(ranking))


class _Race:
    """One race in progress. `alive` is kept best first, and `costs` has a column for each."""

    def __init__(
        self, terms: RaceTerms, blocks: Iterator[Block], known: int, runs_left: int
    ) -> None:
        self.terms = terms
        self.upcoming = blocks
        self.known = known
        self.last_run = runs_left - terms.runs
        self.alive = list(range(len(terms.configurations)))
        self.blocks: list[Block] = []
        self.costs: Floats = np.empty((0, len(self.alive)))
        self.in_flight: deque[tuple[Block, list[int]]] = deque()
        self.quiet_tests = 0

    @property
    def shelters_elites(self) -> bool:
        """No elite is dropped or overtaken before the newcomers have seen all its blocks."""
        return len(self.blocks) < self.known

    def is_over(self, runs_left: int) -> bool:
        if len(self.terms.configurations) == 1:
            return True
        if len(self.blocks) + len(self.in_flight) < max(self.known, FIRST_TEST):
            return False
        return (
            len(self.alive) <= self.terms.finalists
            or self.quiet_tests >= self.terms.patience
            or runs_left - len(self.alive) < self.last_run > 0
        )

    def ranking(self) -> list[Configuration]:
        return [self.terms.configurations[index] for index in self.alive]

    def next_round(self) -> list[Trial]:
        block = next(self.upcoming)
        self.in_flight.append((block, self.alive))
        return [Trial(configuration, *block) for configuration in self.ranking()]

    def record(self, results: ObservedTrials) -> None:
        block, runners = self.in_flight.popleft()
        if len(results) < len(runners) and self.blocks:
            return  # the allowance ended within this block
        cost_of = {index: run.cost for index, (_, run) in zip(runners, results, strict=False)}
        self.alive = self.alive[: len(results)]
        row = [cost_of[index] for index in self.alive]
        self.costs = np.vstack([self.costs[:, : len(row)], row])
        self.blocks.append(block)

    def apply(self, scores: Floats, passed: NDArray[np.bool_]) -> None:
        order = np.argsort(scores, kind="stable").tolist()
        if len(self.blocks) >= FIRST_TEST:
            sheltered = self.terms.elites if self.shelters_elites else 0
            order = [i for i in order if passed[i] or self.alive[i] < sheltered]
            is_quiet = len(order) == len(self.alive) and not self.shelters_elites
            self.quiet_tests = self.quiet_tests + 1 if is_quiet else 0
        self.alive = [self.alive[i] for i in order]
        self.costs = self.costs[:, order]
