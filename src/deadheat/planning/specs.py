"""What each stage's job is told. A job reads its spec, never the experiment file."""

from dataclasses import dataclass, field
from pathlib import Path

from deadheat.core.errors import DeadheatError
from deadheat.core.measures import Analysis
from deadheat.core.runs import Allowance, Configuration
from deadheat.core.seeds import digest
from deadheat.core.space import varied
from deadheat.experiment.budgets import BudgetRule
from deadheat.experiment.code import Code
from deadheat.experiment.instances import Drawn, TestSet, TrainingSet
from deadheat.experiment.model import Algorithm, Experiment, InstanceClass
from deadheat.planning import keys
from deadheat.running.contract import Rules
from deadheat.store.ablations import read_step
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
    number: int = 0
    """From 1, or 0 where there is only one."""


@dataclass(frozen=True)
class TuneSpec(Spec):
    """Tune one algorithm on one class, once for each of some repeats."""

    algorithm: Algorithm
    train: TrainingSet
    budget: BudgetRule
    allowance: Allowance
    analysis: Analysis
    repeats: tuple[Repeat, ...]

    @property
    def allowance_in_budgets(self) -> float:
        """An allowance of effort need not be a whole number of them, nor as much as one."""
        return self.allowance.amount / (
            1 if self.allowance.unit == "runs" else self.budget.usual.amount
        )

    @property
    def names(self) -> tuple[str, ...]:
        return (self.algorithm.name,)

    def label(self, repeat: Repeat) -> str:
        return self.subject + f", repeat {repeat.number}" * bool(repeat.number)


@dataclass(frozen=True)
class AblationSpec(TuneSpec):
    """Find the path from the start to the choices of `tunings`. Its one repeat has its seed and
    journal, and its allowance is the most runs that it may need."""

    tunings: tuple[Path, ...]
    blocks: int

    @property
    def path(self) -> Path:
        return self.layout.ablation(self.key)


@dataclass(frozen=True)
class Entrant:
    """An algorithm as it is tested: with the choices of its `tunings`, or as it was given.

    A study's setting has `changes`, which replace those values. An ablation's has a `step`: the
    file of its path, and a place in it.
    """

    algorithm: Algorithm
    tunings: tuple[Path, ...] = ()
    changes: Configuration = field(default_factory=dict)
    step: tuple[Path, int] | None = None

    def configurations(self, repeats: int) -> list[Configuration]:
        """One for each repeat, or none if there is an `obstacle` or the path has ended."""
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
        is_studied = bool(self.changes or self.step)
        name, solver = self.algorithm.name, digest(self.algorithm.written_as)
        return Version.of(name, code, self.configurations(repeats), is_studied, solver)

    def _configurations(self, repeats: int) -> list[Configuration]:
        if self.step:
            return read_step(*self.step)[1]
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
    on_trial: tuple[int, ...] = ()
    """The entrants that stop the experiment if all their first runs here fail."""
    is_study: bool = False
    """Its first entrant is then the algorithm as it is compared, whose runs are test runs."""

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(entrant.algorithm.name for entrant in self.entrants)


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
    rivals: str = ""
    """A key that it shares with the tunings that must have the same CPU model, if any must."""
    is_remote: bool = False

    @property
    def subject(self) -> str:
        spec = self.spec
        if isinstance(spec, TuneSpec) and len(spec.repeats) == 1:
            return spec.label(spec.repeats[0])
        return spec.subject

    @property
    def is_study(self) -> bool:
        return self.stage == "ablation" or (isinstance(self.spec, TestSpec) and self.spec.is_study)

    @property
    def own_runs(self) -> int:
        """At most, without those that a study takes over from the comparison."""
        if isinstance(self.spec, TestSpec) and self.spec.is_study:
            return self.runs - self.runs // len(self.spec.entrants)
        return self.runs

    @property
    def imports_users_code(self) -> bool:
        """In the job's own process, which must then be seen to load all of that code's modules."""
        if isinstance(spec := self.spec, InstancesSpec):
            plugins = spec.context.rules.problem, spec.drawn.stream.generator
            return not all(isinstance(each, str) for each in plugins)
        tuner = spec.algorithm.tuner if isinstance(spec, TuneSpec) else None
        return tuner is not None and not isinstance(tuner.maker, str)

    def file(self, suffix: str) -> Path:
        return self.spec.layout.job_file(self.stage, self.name, suffix)
