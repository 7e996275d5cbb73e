"""An ablation's path on disk: a line for its steps, and one for each run that failed on the way.

A step is the parameters that it changed, and its configurations.
"""

import json
from collections.abc import Iterable
from pathlib import Path

from deadheat.core.files import write_file
from deadheat.core.runs import Configuration
from deadheat.store.records import RunRecord, decode, encode


def write_path(file: Path, steps: object, failures: Iterable[RunRecord]) -> None:
    write_file(file, b"".join([json.dumps(steps).encode(), b"\n", *map(encode, failures)]))


def read_step(file: Path, step: int) -> tuple[list[str], list[Configuration]]:
    """A step's changed parameters and its configurations. One past the path's end has neither."""
    with file.open("rb") as lines:
        steps = json.loads(lines.readline())
    parameters, configurations = steps[step] if step < len(steps) else ([], [])
    return parameters, configurations


def read_path_failures(file: Path) -> list[RunRecord]:
    return list(filter(None, map(decode, file.read_bytes().splitlines()[1:])))
