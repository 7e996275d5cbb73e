"""What each stage's job is told. A job reads its spec, never the experiment file."""

from dataclasses import dataclass, field
from pathlib import Path

from deadheat.core.errors import DeadheatError
from deadheat.core.measures import ErrorKind, Statistic
from deadheat.core.runs import Configuration
from deadheat.experiment.instances import Drawn, TestSet, TrainingSet
from deadheat.experiment.model import Algorithm, Experiment, InstanceClass
from deadheat.experiment.variation import varied
from deadheat.running.contract import Rules
from deadheat.store.layout import Layout, read_json

FIRST_RUNS = 8
"""If this many test runs of a user's solver all fail, the experiment stops."""


@dataclass(frozen=True)
class Spec:
    """`subject` names the job in messages."""

    layout: Layout
    output: Path
    subject: str


@dataclass(frozen=True)
class InstancesSpec(Spec):
    rules: Rules
    drawn: Drawn


@dataclass(frozen=True)
class SplitSpec(Spec):
    classes: tuple[InstanceClass, ...]
    error: ErrorKind | None
    maximize: bool
    pilot: bool


@dataclass(frozen=True)
class Repeat:
    """`journal` leaves out what only lengthens or scores a tuning, so that its runs are reused."""

    seed: int
    digest: str
    journal: str


@dataclass(frozen=True)
class TuneSpec(Spec):
    rules: Rules
    algorithm: Algorithm
    train: TrainingSet
    allowance: int
    error: ErrorKind | None
    statistic: Statistic
    repeats: tuple[Repeat, ...]


@dataclass(frozen=True)
class Entrant:
    """`tuned` is the tune stage's output, or None for an algorithm that runs as it was given.

    A study's setting has `changes`, which replace those values.
    """

    algorithm: Algorithm
    tuned: Path | None
    changes: Configuration = field(default_factory=dict)

    def configurations(self, repeats: int) -> list[Configuration]:
        """One for each repeat, or none if there is an `obstacle`."""
        try:
            return self._configurations(repeats)
        except DeadheatError:
            return []

    @property
    def obstacle(self) -> str:
        """Why the space does not allow `changes` beside some repeat's tuned values."""
        try:
            self._configurations(1)
        except DeadheatError as error:
            return str(error)
        return ""

    def _configurations(self, repeats: int) -> list[Configuration]:
        start = self.algorithm.start[0] if self.algorithm.start else {}
        usual = read_json(self.tuned) if self.tuned else [start] * repeats
        if not self.changes:
            return list(usual)
        return [varied(self.algorithm.space, start | each, self.changes) for each in usual]


@dataclass(frozen=True)
class TestSpec(Spec):
    rules: Rules
    entrants: tuple[Entrant, ...]
    test: TestSet
    seed: int
    repeats: int
    runs: int
    pilot: bool


@dataclass(frozen=True)
class Contest:
    """Who runs on one class, each one's tunings (none if untuned), and the shards of their runs."""

    entrants: tuple[Entrant, ...]
    tunings: tuple[tuple[Repeat, ...], ...]
    shards: tuple[Path, ...]


@dataclass(frozen=True)
class ClassResults:
    """In a study's contest, the algorithm as it is compared comes first, and then each setting."""

    comparison: Contest
    studies: tuple[Contest, ...]

    @property
    def contests(self) -> tuple[Contest, ...]:
        return self.comparison, *self.studies

    @property
    def tunings(self) -> list[tuple[str, str]]:
        """Each one's algorithm and digest, once."""
        named = (
            (entrant.algorithm.name, repeat.digest)
            for contest in self.contests
            for entrant, repeats in zip(contest.entrants, contest.tunings, strict=True)
            for repeat in repeats
        )
        return list(dict.fromkeys(named))


@dataclass(frozen=True)
class StatisticsSpec(Spec):
    experiment: Experiment
    results: tuple[ClassResults, ...]


@dataclass(frozen=True)
class ReportSpec(StatisticsSpec):
    statistics: Path
    digest: str


@dataclass(frozen=True)
class Job:
    """`runs` is how many solver runs it makes at most."""

    stage: str
    digest: str
    spec: Spec
    needs: tuple[Path, ...]
    runs: int = 0
