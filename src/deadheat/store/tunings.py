"""A finished tuning on disk: a line each for its choice, its race and every failed run."""

import json
from dataclasses import dataclass, field
from pathlib import Path

from deadheat.core.files import write_file
from deadheat.core.runs import Configuration
from deadheat.store.records import RunRecord, decode, encode


@dataclass(frozen=True)
class Choice:
    """What a tuning chose and what it spent. `number` is the configuration's in the race."""

    configuration: Configuration
    number: int
    at_edge: list[str]
    runs: int
    cpu_seconds: float
    work: float = 0.0
    elapsed_seconds: float = 0.0
    effort: float = 0.0
    start_outcome: str = ""


@dataclass(frozen=True)
class Race:
    """A tuning's runs in order, as columns, and the tuner's choice after so many runs.

    Configurations are numbered in the order of their first run, and instances by their place in
    the training set.
    """

    round: list[int]
    configuration: list[int]
    instance: list[int]
    cost: list[float]
    status: list[str]
    incumbents: list[tuple[int, int]]
    capped: list[int] = field(default_factory=list)
    """The places of the runs that were stopped at a cap. Their costs are lower bounds."""
    configurations: list[Configuration] = field(default_factory=list)
    """By their numbers, which start at 1."""
    final_cost: list[float] = field(default_factory=list)
    """Under the integral objective, where `cost` is the mean over the run."""


@dataclass(frozen=True)
class TuningRecord:
    """All that is kept of one tuning besides its journal."""

    choice: Choice
    race: Race
    failures: list[RunRecord] = field(default_factory=list)


def write_tuning(path: Path, tuning: TuningRecord) -> None:
    head = [json.dumps(vars(part)).encode() + b"\n" for part in (tuning.choice, tuning.race)]
    write_file(path, b"".join([*head, *map(encode, tuning.failures)]))


def read_choice(path: Path) -> Choice:
    with path.open("rb") as file:
        return Choice(**json.loads(file.readline()))


def read_tuning(path: Path) -> TuningRecord:
    choice, race, *failures = path.read_bytes().splitlines()
    records = list(filter(None, map(decode, failures)))
    return TuningRecord(Choice(**json.loads(choice)), Race(**json.loads(race)), records)


def is_whole(path: Path) -> bool:
    try:
        tuning = read_tuning(path)
    except (OSError, ValueError, TypeError):
        return False
    return len(tuning.failures) == sum(status != "ok" for status in tuning.race.status)
