"""An experiment once its file has been read and checked. Its names are in no run's id."""

from dataclasses import dataclass, replace
from pathlib import Path

from deadheat.core.errors import DeadheatError
from deadheat.core.measures import Analysis
from deadheat.core.plugins import Plugin
from deadheat.core.provenance import StudyDescription
from deadheat.core.runs import Configuration
from deadheat.core.space import Space
from deadheat.experiment.budgets import BudgetRule
from deadheat.experiment.code import Code
from deadheat.experiment.instances import Drawn, Given, TestSet, TrainingSet
from deadheat.running.contract import Rules, Solver


@dataclass(frozen=True)
class TunerChoice:
    """The tuner that an algorithm has. `maker` is a built-in's `module:attribute`, or the user's
    own."""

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
    """A sweep of one parameter, or a sample of the whole space."""

    description: StudyDescription
    algorithm: Algorithm
    settings: tuple[Setting, ...]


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
    ordered: bool = False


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
    tuning_runs: int
    repeats: int
    test_runs: int
    draw: int
    analysis: Analysis
    pilot: bool = False

    @property
    def can_be_piloted(self) -> bool:
        return all(len(each.train.members) for each in self.classes)

    def as_pilot(self) -> "Experiment":
        for each in self.classes:
            if not len(each.train.members):
                raise DeadheatError(
                    f"{self.file}: classes.{each.name}: a pilot runs on training instances, but "
                    "`train` is 0. Give it some."
                )
        classes = tuple(replace(each, test=TestSet(each.train.members)) for each in self.classes)
        return replace(self, classes=classes, draw=1, pilot=True)

    def sets_of(self, each: InstanceClass) -> dict[str, Given | Drawn]:
        return {"train": each.train.members} | ({} if self.pilot else {"test": each.test.members})

    @property
    def planned_test_runs(self) -> int:
        return len(self.algorithms) * self._runs_of_each

    @property
    def planned_study_runs(self) -> int:
        """Without their tunings."""
        return sum(len(study.settings) for study in self.studies) * self._runs_of_each

    @property
    def _runs_of_each(self) -> int:
        return sum(len(each.test.members) for each in self.classes) * self.repeats * self.test_runs
