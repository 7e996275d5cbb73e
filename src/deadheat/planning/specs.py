"""What each stage's job is told. A job reads its spec, never the experiment file."""

from dataclasses import dataclass, field
from pathlib import Path

from deadheat.core.errors import DeadheatError
from deadheat.core.measures import Analysis
from deadheat.core.runs import Allowance, Configuration
from deadheat.experiment.budgets import BudgetRule
from deadheat.experiment.code import Code
from deadheat.experiment.instances import Drawn, TestSet, TrainingSet
from deadheat.experiment.model import Algorithm, Experiment, InstanceClass
from deadheat.experiment.variation import varied
from deadheat.planning import keys
from deadheat.running.contract import Rules
from deadheat.store.layout import Layout
from deadheat.store.tested_on import Version
from deadheat.store.tunings import read_choice

FIRST_RUNS = 8
"""If this many test runs of a user's solver all fail, the experiment stops."""


@dataclass(frozen=True)
class Context:
    """What all jobs of an experiment share. `homes` are all the results folders that it has been
    run into, this one first."""

    homes: tuple[Layout, ...]
    rules: Rules
    problem_code: Code

    @property
    def layout(self) -> Layout:
        return self.homes[0]


@dataclass(frozen=True)
class Spec:
    """One job's orders. `subject` names it in messages, and `key` names what it writes."""

    context: Context
    key: str
    subject: str

    @property
    def layout(self) -> Layout:
        return self.context.layout


@dataclass(frozen=True)
class InstancesSpec(Spec):
    """Generate a set of instances."""

    drawn: Drawn


@dataclass(frozen=True)
class SplitSpec(Spec):
    """Check the sets before any solver runs."""

    classes: tuple[InstanceClass, ...]
    analysis: Analysis
    pilot: bool


@dataclass(frozen=True)
class Repeat:
    """One independent tuning of an algorithm. Its `journal` key omits the allowance, so a longer
    tuning reuses its runs."""

    seed: int
    key: str
    journal: str


@dataclass(frozen=True)
class TuneSpec(Spec):
    """Tune one algorithm on one class, once for each repeat."""

    algorithm: Algorithm
    train: TrainingSet
    budget: BudgetRule
    allowance: Allowance
    analysis: Analysis
    repeats: tuple[Repeat, ...]


@dataclass(frozen=True)
class Entrant:
    """An algorithm as it is tested: with the choices of its `tunings`, or as it was given.

    A study's setting has `changes`, which replace those values.
    """

    algorithm: Algorithm
    tunings: tuple[Path, ...] = ()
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

    def version(self, repeats: int, rule: BudgetRule) -> Version:
        code = keys.of_budgeted(self.algorithm, rule)
        return Version.of(
            self.algorithm.name, code, self.configurations(repeats), bool(self.changes)
        )

    def _configurations(self, repeats: int) -> list[Configuration]:
        start = self.algorithm.start[0] if self.algorithm.start else {}
        usual = [read_choice(path).configuration for path in self.tunings] or [start] * repeats
        if not self.changes:
            return usual
        return [varied(self.algorithm.space, start | each, self.changes) for each in usual]


@dataclass(frozen=True)
class TestSpec(Spec):
    """Run some entrants on a block of instances."""

    class_name: str
    entrants: tuple[Entrant, ...]
    test: TestSet
    budget: BudgetRule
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
    """All contests on one class. In a study's, the algorithm as it is compared comes first."""

    comparison: Contest
    studies: tuple[Contest, ...]

    @property
    def contests(self) -> tuple[Contest, ...]:
        return self.comparison, *self.studies

    @property
    def tunings(self) -> list[tuple[str, str]]:
        """Each one's algorithm and key, once."""
        named = (
            (entrant.algorithm.name, repeat.key)
            for contest in self.contests
            for entrant, repeats in zip(contest.entrants, contest.tunings, strict=True)
            for repeat in repeats
        )
        return list(dict.fromkeys(named))


@dataclass(frozen=True)
class ChoicesSpec(Spec):
    """Publish what the tunings chose."""

    experiment: Experiment
    results: tuple[ClassResults, ...]


@dataclass(frozen=True)
class StatisticsSpec(ChoicesSpec):
    """Analyse all runs."""

    @property
    def tested(self) -> list[tuple[InstanceClass, ClassResults]]:
        pairs = zip(self.experiment.classes, self.results, strict=True)
        return [(each, results) for each, results in pairs if len(each.test.members)]


@dataclass(frozen=True)
class ReportSpec(StatisticsSpec):
    """Publish the analysis with the key `statistics`."""

    statistics: str


@dataclass(frozen=True)
class Job:
    """A spec in the graph of jobs. `name` is in its files' names, `needs` are the outputs that it
    waits for, and `runs` is how many solver runs it makes at most."""

    stage: str
    name: str
    spec: Spec
    output: Path
    needs: tuple[Path, ...]
    runs: int = 0

    def file(self, suffix: str) -> Path:
        return self.spec.layout.job_file(self.stage, self.name, suffix)
