"""An experiment once its file has been read and checked. Its names are in no run's id."""

from dataclasses import dataclass, replace
from pathlib import Path

from deadheat.core.errors import DeadheatError
from deadheat.core.measures import Analysis
from deadheat.core.plugins import Plugin
from deadheat.core.provenance import StudyDescription
from deadheat.core.runs import Allowance, Configuration
from deadheat.core.space import Space
from deadheat.experiment.budgets import BudgetRule
from deadheat.experiment.code import Code
from deadheat.experiment.instances import Drawn, Given, TestSet, TrainingSet
from deadheat.running.contract import Rules, Solver


@dataclass(frozen=True)
class TunerChoice:
    """An algorithm's tuner. `maker` is a built-in's `module:attribute`, or the user's own."""

    name: str
    maker: str | Plugin
    code: Code


@dataclass(frozen=True)
class Algorithm:
    """A solver with its space. `problem_key`, `settings` and `code` decide its runs' ids.

    Without a `tuner`, the first of `start` is the configuration.
    """

    name: str
    written_as: str
    solver: Solver
    problem_key: str
    settings: tuple[object, ...]
    code: Code
    space: Space
    start: tuple[Configuration, ...]
    tuner: TunerChoice | None
    knowledge: tuple[str, ...]
    deterministic: bool = False

    @property
    def is_users(self) -> bool:
        return self.solver.directory is not None


@dataclass(frozen=True)
class Setting:
    """One point of a study: values that replace those of `tuned_as`, once that has been tuned."""

    changes: Configuration
    tuned_as: Algorithm | None


@dataclass(frozen=True)
class Study:
    """A sweep of one parameter, a sample of the whole space, or an ablation.

    An ablation has no `settings`, since they are known only once its path is.
    """

    description: StudyDescription
    algorithm: Algorithm
    settings: tuple[Setting, ...]


@dataclass(frozen=True)
class Published:
    """Other papers' results, from the file at `path`: (instance, method, value) as it has them."""

    path: Path
    results: tuple[tuple[str, str, float], ...]


@dataclass(frozen=True)
class InstanceClass:
    """Instances that are tuned and tested on together.

    `copies` maps each file that was left out to the file whose content it repeats.
    An `ordered` class trains on its earlier files and tests on its later ones.
    """

    name: str
    origin: str
    train: TrainingSet
    test: TestSet
    copies: dict[str, str]
    budget: BudgetRule
    tuning_budget: BudgetRule
    ordered: bool = False
    tuned_on: str = ""
    """The class whose tunings it is tested with, if not its own."""
    published: Published | None = None
    files: str = ""
    """Its files or its generator as written. `origin` is for print, and names neither."""

    @property
    def sets(self) -> tuple[Given | Drawn, Given | Drawn]:
        """Its training instances, and its test instances."""
        return self.train.members, self.test.members


@dataclass(frozen=True)
class Experiment:
    """All that is to be run. In a `pilot`, training instances stand in for the test instances.

    The paths in its `file` are relative to `folder`.
    """

    name: str
    file: Path
    folder: Path
    seed: int
    problem: str
    problem_code: Code
    rules: Rules
    classes: tuple[InstanceClass, ...]
    algorithms: tuple[Algorithm, ...]
    studies: tuple[Study, ...]
    allowance: Allowance
    repeats: int
    test_runs: int
    draw: int
    analysis: Analysis
    pilot: bool = False

    @property
    def tested_classes(self) -> tuple[InstanceClass, ...]:
        return tuple(each for each in self.classes if len(each.test.members))

    def training_class(self, each: InstanceClass) -> InstanceClass:
        return next((other for other in self.classes if other.name == each.tuned_on), each)

    @property
    def can_be_piloted(self) -> bool:
        return not self._untrained

    def as_pilot(self) -> "Experiment":
        """The experiment tested on its training instances, less any class that has none."""
        if self._untrained:
            raise DeadheatError(
                f"{self.file}: classes.{self._untrained[0].name}: a pilot runs on training "
                "instances, but `train` is 0. Give it some."
            )
        trained = (each for each in self.classes if len(each.train.members))
        classes = tuple(replace(each, test=TestSet(each.train.members)) for each in trained)
        return replace(self, classes=classes, draw=1, pilot=True)

    @property
    def _untrained(self) -> list[InstanceClass]:
        return [each for each in self.classes if not (len(each.train.members) or each.tuned_on)]

    def sets_of(self, each: InstanceClass) -> dict[str, Given | Drawn]:
        return {"train": each.train.members} | ({} if self.pilot else {"test": each.test.members})

    def runs_on_an_instance(self, algorithm: Algorithm) -> int:
        return self.repeats * (1 if algorithm.deterministic else self.test_runs)

    @property
    def planned_test_runs(self) -> int:
        return self._test_instances * sum(map(self.runs_on_an_instance, self.algorithms))

    @property
    def planned_study_runs(self) -> int:
        """The test runs of all studies, without their tunings."""
        runs = (
            len(each.description.settings) * self.runs_on_an_instance(each.algorithm)
            for each in self.studies
        )
        return self._test_instances * sum(runs)

    @property
    def _test_instances(self) -> int:
        return sum(len(each.test.members) for each in self.classes)
