"""The keys of the experiment file."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Discriminator, Field, Tag

from deadheat.core.expressions import read_value
from deadheat.core.measures import ErrorKind
from deadheat.experiment.reading.scalars import Number, Scalar, Text, Whole, Word

MAX_INSTANCES = 100_000
MAX_TUNING_RUNS = 10_000_000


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
    model_config = ConfigDict(extra="forbid", frozen=True)


class ParameterEntry(Entry):
    range: tuple[Scalar, Scalar] | None = None
    integer: bool | None = None
    log: bool | None = None
    choices: list[Scalar] | None = None
    levels: list[Scalar] | None = None
    when: Text | None = None


class InstanceList(Entry):
    list: Text
    folder: Text | None = None


_Paths = Annotated[Text, _SCALAR] | Annotated[list[Text], _LIST] | Annotated[InstanceList, _MAPPING]
_Count = Annotated[Whole, Field(ge=0, le=MAX_INSTANCES), Tag("<count>")]
_Setting = Annotated[Annotated[Scalar, _SCALAR] | Annotated[ParameterEntry, _MAPPING], _BY_SHAPE]


class ClassEntry(Entry):
    generator: Text | None = None
    settings: dict[str, _Setting] = {}
    suffix: Annotated[Text, Field(pattern=r"^(\.\w+)+$")] | None = None
    files: Annotated[_Paths, _BY_SHAPE] | None = None
    url: Text | None = None
    sha256: Text | None = None
    split: Literal["random", "ordered"] | None = None
    references: Text | None = None
    train: Annotated[_Count | _Paths, Discriminator(_shape_or_count)] = 0
    test: Annotated[_Count | _Paths, Discriminator(_shape_or_count)]


class BudgetEntry(Entry):
    cpu_seconds: Annotated[Number, Field(ge=1e-5, le=1e7)] | None = None
    work: Annotated[Whole, Field(ge=1, le=2**53)] | None = None
    memory_mb: Annotated[Number, Field(gt=0)] | None = None
    wall_seconds: Annotated[Number, Field(gt=0)] | None = None


class TuningEntry(Entry):
    runs: Annotated[Whole, Field(ge=0, le=MAX_TUNING_RUNS)] = 0
    repeats: Annotated[Whole, Field(ge=1, le=1000)] = 1
    tuner: Text | None = None


class TestingEntry(Entry):
    runs: Annotated[Whole, Field(ge=1, le=1_000_000)] = 5
    draw: Annotated[Whole, Field(ge=1)] = 1


class StatisticEntry(Entry):
    quantile: Annotated[Number, Field(gt=0, lt=1)] | None = None
    below: Annotated[Number, Field(ge=0)] | None = None


class AnalysisEntry(Entry):
    error: ErrorKind | None = None
    statistic: Annotated[
        Annotated[Literal["mean", "median"], _SCALAR] | Annotated[StatisticEntry, _MAPPING],
        _BY_SHAPE,
    ] = "mean"
    alpha: Annotated[Number, Field(ge=1e-4, le=0.5)] = 0.05
    speed_factor: Annotated[Number, Field(ge=1)] = 2.0
    margin: Annotated[Number, Field(ge=0)] | None = None


class SweepEntry(Entry):
    parameter: Text
    values: Annotated[list[Scalar], Field(min_length=2, max_length=50)]
    others: Literal["fixed", "retuned"] = "fixed"


class RobustnessEntry(Entry):
    configurations: Annotated[Whole, Field(ge=2, le=1000)]


class AlgorithmEntry(Entry):
    solver: Text | None = None
    command: Annotated[list[Word], Field(min_length=1)] | None = None
    target_runner: (
        Annotated[
            Annotated[Text, _SCALAR] | Annotated[list[Word], Field(min_length=1), _LIST], _BY_SHAPE
        ]
        | None
    ) = None
    directory: Text | None = None
    pattern: Text | None = None
    sources: list[Text] = []
    restart: bool | None = None
    space: Annotated[
        Annotated[Text, _SCALAR] | Annotated[dict[str, ParameterEntry], _MAPPING], _BY_SHAPE
    ] = {}
    digits: Annotated[Whole, Field(ge=1, le=15)] | None = None
    fixed: dict[str, Scalar] = {}
    forbidden: Annotated[Annotated[Text, _SCALAR] | Annotated[list[Text], _LIST], _BY_SHAPE] = []
    start: Annotated[
        Annotated[Text, _SCALAR] | Annotated[list[dict[str, Scalar]], _LIST], _BY_SHAPE
    ] = []
    tuner: Text | None = None
    sweep: SweepEntry | None = None
    robustness: RobustnessEntry | None = None


class ExperimentFile(Entry):
    name: Text
    seed: Whole
    problem: Text
    maximize: bool = False
    classes: Annotated[dict[str, ClassEntry], Field(min_length=1, max_length=100)]
    budget: BudgetEntry
    tuning: TuningEntry = TuningEntry()
    testing: TestingEntry = TestingEntry()
    analysis: AnalysisEntry = AnalysisEntry()
    algorithms: Annotated[dict[str, AlgorithmEntry], Field(min_length=1, max_length=100)]
