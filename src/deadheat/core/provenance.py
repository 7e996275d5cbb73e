"""The record of how an experiment was run, which is saved as `protocol.json`."""

from dataclasses import dataclass, field
from typing import Literal

from deadheat.core.measures import Analysis
from deadheat.core.runs import Allowance, Budget, Configuration, Objective, SolverKind

FORMAT_VERSION = 2
PILOT_NOTICE = "Pilot on training instances: no evidence."

StudyKind = Literal["sweep", "robustness", "ablation"]
Stage = Literal["tuning", "test", "pilot", "study"]
Role = Literal["compared", "studied", "earlier", "left out", "studied earlier"]
Axis = Literal["linear", "log", "levels", "choices"]


@dataclass(frozen=True)
class AlgorithmDescription:
    """The record of one algorithm.

    `solver` is a built-in's name, `file.py:function`, or the command as written.

    `tuner` is "none" where nothing was tuned. `space` describes each parameter's domain, and
    `knowledge` has a phrase for each piece of domain knowledge: a narrowed range, a fixed value,
    a starting configuration. A target-runner's budget is measured but not enforced.
    """

    name: str
    kind: SolverKind
    solver: str
    tuner: str
    restart: bool
    space: dict[str, str]
    knowledge: tuple[str, ...]
    digest: str
    packages: dict[str, str] = field(default_factory=dict)
    """The version of each Python package that it was seen to load."""
    deterministic: bool = False


@dataclass(frozen=True)
class VersionDescription:
    """A version of an algorithm that has met `instances` of a class's test instances.

    A `studied` one is a setting of a parameter study. Those that are `earlier` or were `studied
    earlier` are no longer in the experiment, and have the names that they had then. One that
    is `left out` is gone too, but nothing has taken its place.
    `other_instances` are those that it has met and that no class tests on today. `code` stands for
    the solver's code and budget.
    """

    algorithm: str
    version: str
    role: Role
    instances: int
    other_instances: int = 0
    code: str = ""
    configurations: tuple[Configuration, ...] = ()


@dataclass(frozen=True)
class BudgetDescription:
    """A rule of budgets: its `expression`, if it has one, and the least and most that it gave."""

    expression: str
    least: float
    most: float
    threads: int = 1


@dataclass(frozen=True)
class ClassDescription:
    """The record of one class of instances.

    `source` is a phrase such as "drawn from the generator uniform (size from 25 to 40)".

    `copies` maps each file that was left out to the file whose content it repeats. An `ordered`
    class trains on its earlier files and tests on its later ones. A pilot has no `test` instances.
    `failed_in_studies` counts runs by algorithm, with those of a sweep's own tunings.
    """

    name: str
    source: str
    train: int
    test: int
    copies: dict[str, str]
    digest: str
    ordered: bool = False
    versions: tuple[VersionDescription, ...] = ()
    failed_in_studies: dict[str, int] = field(default_factory=dict)
    budget: BudgetDescription | None = None
    """None where it is the experiment's `budget`, the same on every instance."""
    tuning_budget: BudgetDescription | None = None
    """None where tuning runs had the class's budget."""
    tuned_on: str = ""
    """The class whose tunings it was tested with, if not its own."""
    files: str = ""
    """Its files or its generator, as the experiment file names them."""


@dataclass(frozen=True)
class StudyDescription:
    """The record of one parameter study: a sweep, a study of robustness, or an ablation.

    `settings` are a sweep's values as spelled, or the numbers of sampled configurations or of the
    steps that a path may have. The later fields concern a sweep. `retuned` says that the others
    were tuned for each value.
    """

    kind: StudyKind
    algorithm: str
    settings: tuple[str, ...]
    parameter: str = ""
    axis: Axis = "linear"
    retuned: bool = False


@dataclass(frozen=True)
class TuningDescription:
    """The record of one tuning: what it spent and what it chose.

    `command_line` repeats the chosen configuration when pasted into a shell.

    `at_edge` names the parameters whose value lies at an end of its range. `training_error` is the
    experiment's statistic over the chosen configuration's tuning runs, against the best cost that
    any of the report's runs found; None where nothing was tuned.
    """

    class_name: str
    algorithm: str
    repeat: int
    tuner: str
    seed: int
    runs: int
    failed: int
    cpu_seconds: float
    configuration: Configuration
    command_line: str
    at_edge: tuple[str, ...]
    training_error: float | None
    digest: str
    work: float = 0.0
    elapsed_seconds: float = 0.0
    effort: float = 0.0
    """What it was charged, in the budget's unit."""
    capped: int = 0
    training_runs: int = 0
    """Those that `training_error` rests on."""
    start_outcome: str = ""
    """`kept`, `beaten` on clear evidence, or `replaced` on less. Empty where it had no start."""
    cpu_model: str = ""
    """Those of its runs, where the speed of a CPU matters."""


@dataclass(frozen=True)
class Failure:
    """A run whose status is not `ok`, with the end of its output and the command to repeat it."""

    run_id: str
    stage: Stage
    class_name: str
    algorithm: str
    instance: str
    status: str
    reason: str
    output: str
    replay: str


@dataclass(frozen=True)
class Provenance:
    """The record of a whole experiment: its settings, classes, algorithms, tunings and failures."""

    name: str
    seed: int
    problem: str
    maximize: bool
    budget: Budget
    tuning_runs: int
    repeats: int
    test_runs: int
    analysis: Analysis
    classes: tuple[ClassDescription, ...]
    algorithms: tuple[AlgorithmDescription, ...]
    tunings: tuple[TuningDescription, ...]
    failures: tuple[Failure, ...]
    versions: dict[str, str]
    digest: str
    studies: tuple[StudyDescription, ...] = ()
    draw: int = 1
    pilot: bool = False
    objective: Objective = "cost"
    allowance: Allowance | None = None
    """Where it is one of effort. `tuning_runs` is then 0."""
    format_version: int = FORMAT_VERSION
