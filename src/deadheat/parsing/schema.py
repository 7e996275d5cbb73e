"""The keys of the experiment file. The manual's tables are made from their docstrings."""

from typing import Annotated, Any, Literal

from pydantic import (
    BaseModel,
    ConfigDict,
    Discriminator,
    Field,
    Tag,
    ValidationInfo,
    field_validator,
)

from deadheat.core.errors import DeadheatError
from deadheat.core.expressions import read_value
from deadheat.core.measures import ErrorKind
from deadheat.core.runs import Objective
from deadheat.parsing.scalars import Error, Number, Scalar, Text, Whole, Word, is_percentage

MAX_INSTANCES = 100_000
MAX_TUNING_RUNS = 10_000_000


def check_label(name: str) -> None:
    if not (name.strip() and name.isprintable() and len(name) <= 100):
        raise DeadheatError("a name needs 1 to 100 printable characters. Rename it.")


def _shape(given: Any) -> str:
    if isinstance(given, dict):
        return "<mapping>"
    return "<list>" if isinstance(given, list) else "<scalar>"


def _shape_or_count(given: Any) -> str:
    is_number = isinstance(given, str) and type(read_value(given)) in (int, float)
    return "<count>" if is_number else _shape(given)


_SCALAR, _LIST, _MAPPING = Tag("<scalar>"), Tag("<list>"), Tag("<mapping>")
_BY_SHAPE = Discriminator(_shape)


class Entry(BaseModel):
    """A mapping of the file, in which unknown keys are errors."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class ParameterEntry(Entry):
    """One parameter of a space."""

    range: tuple[Scalar, Scalar] | None = None
    """The least and the greatest value. An end may be an expression of other parameters."""
    integer: bool | None = None
    """Whether the range is of whole numbers."""
    log: bool | None = None
    """Whether the range is searched on a log scale."""
    step: Number | None = None
    """Keeps only the least value and those a multiple of this above it, 10,000 at most."""
    choices: list[Scalar] | None = None
    """Values with no order."""
    levels: list[Scalar] | None = None
    """Values in order."""
    when: Text | None = None
    """An expression. Where it does not hold, the parameter is inactive, and is not passed."""


class BudgetEntry(Entry):
    """What each run may spend."""

    cpu_seconds: Scalar | None = None
    """What each run of every algorithm may spend: a number, or an
    [expression](protocols.md#budgets-by-size).
    Give this, or one of the next two."""
    elapsed_seconds: Scalar | None = None
    """The same by the [wall clock](protocols.md#threads-and-the-wall-clock)."""
    work: Scalar | None = None
    """The same in counted steps. The whole experiment then repeats bit for bit, times aside."""
    threads: Annotated[Whole, Field(ge=1, le=4096)] | None = None
    """The cores that each run has. Without it, 1."""
    memory_mb: Annotated[Number, Field(gt=0)] | None = None
    """Ends a run that [uses more](command-solvers.md#limits)."""
    wall_seconds: Annotated[Number, Field(gt=0)] | None = None
    """Ends a run that hangs, in place of the [usual limit](command-solvers.md#limits)."""


_Value = Annotated[
    Annotated[Scalar, _SCALAR] | Annotated[dict[str, Scalar], Field(min_length=1), _MAPPING],
    _BY_SHAPE,
]
_Values = Annotated[
    Annotated[list[_Value], Field(min_length=1, max_length=MAX_INSTANCES), _LIST]
    | Annotated[
        dict[str, Annotated[list[Scalar], Field(min_length=1)]], Field(min_length=1), _MAPPING
    ],
    _BY_SHAPE,
]


class InstanceList(Entry):
    """Instances that no path or glob names: one of an irace list, values, and folders."""

    instances: _Values | None = None
    """Values, or a mapping of lists for all their combinations."""
    folders: Text | None = None
    """A glob of folders."""
    list: Text | None = None
    """An irace list of instances."""
    folder: Text | None = None
    """The folder that its entries are relative to."""


_Paths = Annotated[Text, _SCALAR] | Annotated[list[Text], _LIST] | Annotated[InstanceList, _MAPPING]
_Code = Annotated[Whole, Field(ge=0, le=255)]
_Count = Annotated[Whole, Field(ge=0, le=MAX_INSTANCES), Tag("<count>")]
_Setting = Annotated[Annotated[Scalar, _SCALAR] | Annotated[ParameterEntry, _MAPPING], _BY_SHAPE]


class ClassEntry(Entry):
    """One class of instances."""

    generator: Text | None = None
    """One of the [problem's generators](problems.md), or [`file.py:name`](own-problems.md)."""
    settings: dict[str, _Setting] = {}
    """The generator's settings: each a value, or a range or choices drawn for each instance."""
    suffix: Annotated[Text, Field(pattern=r"^(\.\w+)+$")] | None = None
    """The ending of generated files, if not the problem's own or `.txt`."""
    files: Annotated[_Paths, _BY_SHAPE] | None = None
    """Instances to split into `train` and `test`."""
    instances: _Values | None = None
    """The same for [instances that are no files](protocols.md#instances-that-are-not-files),
    which are listed here."""
    folders: Text | None = None
    """The same for a glob of folders, each of which is one instance."""
    split: Literal["random", "ordered"] | None = None
    """`random`, by the seed, or [`ordered`](life-cycle.md): the earlier files are for training."""
    train: Annotated[_Count | _Paths, Discriminator(_shape_or_count)] = 0
    """How many training instances, or which files. None are needed if nothing is tuned."""
    test: Annotated[_Count | _Paths, Discriminator(_shape_or_count)] = 0
    """How many test instances, or which files.
    With none, the class is [only tuned](protocols.md#tuning-alone)."""
    tuned_on: Text | None = None
    """The class whose
    [tunings it is tested with](protocols.md#tuning-on-small-instances-and-short-runs)."""
    budget: BudgetEntry | None = None
    """Replaces the experiment's `budget` in this class."""
    references: Text | None = None
    """A [table](log-formats.md#references) of `instance` and `best_known`, or `LB` and `UB`."""
    published: Text | None = None
    """A table of [other papers' results](paper.md#the-table-by-instance): `instance`, and a column
    for each method."""
    published_columns: list[Text] = []
    """The columns of that table to show, by name or by a pattern such as `"* best"`."""
    url: Text | None = None
    """The address of an [archive](#public-instances) that holds the files."""
    sha256: Text | None = None
    """That archive's checksum."""


class TuningEntry(Entry):
    """How the algorithms are tuned."""

    runs: Annotated[Whole, Field(ge=0, le=MAX_TUNING_RUNS)] = 0
    """The allowance: runs for each algorithm, class and repeat. Give this or one of the next three,
    if anything is tuned."""
    cpu_seconds: Annotated[Number, Field(gt=0, le=1e12)] | None = None
    """The allowance as [effort](time.md#tuning), in the budget's unit."""
    elapsed_seconds: Annotated[Number, Field(gt=0, le=1e12)] | None = None
    """The same, summed over its runs."""
    work: Annotated[Whole, Field(ge=1)] | None = None
    """The same."""
    capping: bool = True
    """Under `objective: time`, whether `model-race` may stop a run that is too slow to matter."""
    budget: BudgetEntry | None = None
    """The budget of [tuning runs](protocols.md#tuning-on-small-instances-and-short-runs),
    if not the class's."""
    repeats: Annotated[Whole, Field(ge=1, le=1000)] = 1
    """Independent tunings, each with its own test runs.
    The [stronger claims](report.md#the-three-claims) need 5."""
    tuner: Text | None = None
    """One of the [tuners](tuners.md), or `file.py:name`. Without it, `model-race`."""


class TestingEntry(Entry):
    """How they are tested."""

    runs: Annotated[Whole, Field(ge=1, le=1_000_000)] = 5
    """Runs for each algorithm, repeat and test instance. All algorithms get the same seeds."""
    draw: Annotated[Whole, Field(ge=1)] = 1
    """Raise it for a [fresh test set](life-cycle.md)."""


class StatisticEntry(Entry):
    """A statistic that has a level."""

    quantile: Annotated[Number, Field(gt=0, lt=1)] | None = None
    """This quantile of the error."""
    below: Annotated[Number, Field(ge=0)] | None = None
    """The chance of an error below this."""


class AnalysisEntry(Entry):
    """How the runs are judged."""

    error: ErrorKind | None = None
    """`uniform`, `differential`, `relative` or `absolute`.
    Without it, [the best that is defined](method.md)."""
    statistic: Annotated[
        Annotated[Literal["mean", "median"], _SCALAR] | Annotated[StatisticEntry, _MAPPING],
        _BY_SHAPE,
    ] = "mean"
    """`mean`, `median`, or one of the two below."""
    alpha: Annotated[Number, Field(ge=1e-4, le=0.5)] = 0.05
    """The chance of any false winner in a class's table."""
    speed_factor: Annotated[Number, Field(ge=1)] = 2.0
    """The slow-down that a robust win survives."""
    margin: Error | None = None
    """The largest difference of errors that counts as a dead heat, such as `0.002` or `0.2%`."""
    penalty: Annotated[Number, Field(ge=1, le=1e6)] = 10.0
    """Under `objective: time`, an unsolved run counts as this many times its budget."""
    target: Error | None = None
    """Under `objective: time`, a run that reaches this error has solved its instance."""
    control: Text | None = None
    """An algorithm to [test against each other one](method.md#one-against-the-rest),
    in place of all pairs."""
    targets: Annotated[list[Error], Field(max_length=200)] = []
    """Up to 200 errors, for which the report gives [running times](anytime.md#targets).
    Two percent is `0.02` or `2%`."""


class SweepEntry(Entry):
    """A study of one parameter."""

    parameter: Text
    """The parameter to vary."""
    values: Annotated[list[Scalar], Field(min_length=2, max_length=50)]
    """From 2 to 50 values for it."""
    others: Literal["fixed", "retuned"] = "fixed"
    """The other parameters stay `fixed` at their tuned values, or are `retuned` for each value."""


class RobustnessEntry(Entry):
    """A study of the whole space."""

    configurations: Annotated[Whole, Field(ge=2, le=1000)]
    """How many to sample from the space, from 2 to 1000."""


class AlgorithmEntry(Entry):
    """One algorithm."""

    solver: Text | None = None
    """A [built-in solver](solvers.md), or [`file.py:function`](python-solvers.md)."""
    command: Annotated[list[Word], Field(min_length=1)] | None = None
    """A [program](command-solvers.md) and its arguments."""
    target_runner: (
        Annotated[
            Annotated[Text, _SCALAR] | Annotated[list[Word], Field(min_length=1), _LIST], _BY_SHAPE
        ]
        | None
    ) = None
    """[irace's target-runner](irace.md)."""
    directory: Text | None = None
    """Where the program runs, if not in the experiment file's folder."""
    pattern: Text | None = None
    """A regular expression that finds `cost`, `work` and `solution` in the program's lines."""
    sources: list[Text] = []
    """Files, folders or globs that decide its runs in a way that
    [cannot be seen](caching.md#what-a-solvers-runs-follow)."""
    exit_codes: (
        Annotated[Annotated[list[_Code], _LIST] | Annotated[dict[_Code, Text], _MAPPING], _BY_SHAPE]
        | None
    ) = None
    """The exit codes that are no crash: a list, or a mapping to
    [the answers that they stand for](time.md)."""
    parallel: bool | None = None
    """`false` makes its runs one at a time, for a solver that shares
    more than [files](command-solvers.md#the-files-that-it-writes)."""
    deterministic: bool = False
    """Its runs do not depend on the seed, so none is made twice."""
    restart: bool | None = None
    """`false` lets a solver of your own end early without being started again."""
    space: Annotated[
        Annotated[Text, _SCALAR] | Annotated[dict[str, ParameterEntry], _MAPPING], _BY_SHAPE
    ] = {}
    """[Parameters](#spaces) to tune, or the path of [a file of them](#spaces-in-files).
    For a built-in, it narrows the solver's own."""
    digits: Annotated[Whole, Field(ge=1, le=15)] | None = None
    """The decimals of real values."""
    fixed: dict[str, Scalar] = {}
    """Parameters with one value."""
    forbidden: Annotated[Annotated[Text, _SCALAR] | Annotated[list[Text], _LIST], _BY_SHAPE] = []
    """Expressions that no configuration may meet, or the path of irace's file of them."""
    start: Annotated[
        Annotated[Text, _SCALAR] | Annotated[list[dict[str, Scalar]], _LIST], _BY_SHAPE
    ] = []
    """Configurations to try first, or the path of irace's file of them.
    The defaults of a built-in or of a space's file fill their gaps, and are tried too."""
    tuner: Text | None = None
    """Replaces `tuning.tuner`; the report then makes a weaker claim.
    `none` runs the first of `start`, or else the defaults."""
    sweep: SweepEntry | None = None
    """A [study of one parameter](parameter-studies.md)."""
    robustness: RobustnessEntry | None = None
    """A [study of the error over the whole space](parameter-studies.md)."""
    ablation: bool = False
    """A [path from the start to the tuned values](parameter-studies.md#ablation)."""


class ExperimentFile(Entry):
    """The whole file."""

    name: Text
    """The folder under `results/`."""
    seed: Whole
    """The source of all randomness."""
    problem: Text
    """[`qap`, `tsp`, `maxsat`, `nk` or `trap`](problems.md);
    [`opaque` or `file.py:name`](own-problems.md)."""
    maximize: bool = False
    """Higher values are better. You give and see your own values throughout."""
    objective: Objective = "cost"
    """`cost` at the budget, the [`time`](time.md) to solve, or the [`integral`](anytime.md) of the
    error over the run."""
    folder: Text | None = None
    """The folder that paths are relative to, if not the file's own."""
    classes: Annotated[dict[str, ClassEntry], Field(min_length=1, max_length=100)]
    """[Classes of instances](#classes), by name."""
    algorithms: Annotated[dict[str, AlgorithmEntry], Field(min_length=1, max_length=100)]
    """[Algorithms](#algorithms), by name."""
    budget: BudgetEntry
    tuning: TuningEntry = TuningEntry()
    testing: TestingEntry = TestingEntry()
    analysis: AnalysisEntry = AnalysisEntry()

    @field_validator("analysis", mode="before")
    @classmethod
    def _margin_has_the_objectives_unit(cls, given: Any, file: ValidationInfo) -> Any:
        margin = given.get("margin") if isinstance(given, dict) else None
        if file.data.get("objective") == "time" and is_percentage(margin):
            raise DeadheatError(
                f"analysis.margin: it is {margin}, but under `objective: time` it is a difference "
                "of times. Give it in the budget's unit."
            )
        return given
