"""An experiment once its file has been read and checked. Labels are in no digest."""

from dataclasses import dataclass
from pathlib import Path

from deadheat.core.measures import Analysis
from deadheat.core.plugins import Plugin
from deadheat.core.runs import Configuration
from deadheat.core.space import Space
from deadheat.experiment.instances import TestSet, TrainingSet
from deadheat.experiment.sources import Sources
from deadheat.running.contract import Rules, Solver


@dataclass(frozen=True)
class Tuner:
    """`maker` is a built-in's `module:attribute`, or the user's own."""

    name: str
    maker: str | Plugin
    sources: Sources


@dataclass(frozen=True)
class Algorithm:
    """`run_digest` covers all that decides a run besides its configuration, instance and seed.

    Without a `tuner`, the first of `start` is the configuration.
    """

    name: str
    written_as: str
    solver: Solver
    sources: Sources
    run_digest: str
    space: Space
    start: tuple[Configuration, ...]
    tuner: Tuner | None
    knowledge: tuple[str, ...]


@dataclass(frozen=True)
class InstanceClass:
    """`copies` maps each file that was left out to the file whose content it repeats."""

    name: str
    origin: str
    train: TrainingSet
    test: TestSet
    copies: dict[str, str]


@dataclass(frozen=True)
class Experiment:
    name: str
    file: Path
    seed: int
    problem: str
    rules: Rules
    classes: tuple[InstanceClass, ...]
    algorithms: tuple[Algorithm, ...]
    tuning_runs: int
    repeats: int
    test_runs: int
    analysis: Analysis

    @property
    def planned_test_runs(self) -> int:
        instances = sum(len(each.test.members) for each in self.classes)
        return instances * len(self.algorithms) * self.repeats * self.test_runs
