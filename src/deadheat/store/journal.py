"""Finished runs, a line each, written as they finish so that none is paid for twice."""

import fcntl
import json
import os
from array import array
from base64 import b64decode, b64encode
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, Self

from deadheat.core.files import write_file
from deadheat.core.runs import Budget, Configuration, Status
from deadheat.running.contract import Result

_to_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class Entry(NamedTuple):
    """`instance` is its content's digest, and `cpu` the model that the run was timed on."""

    run_id: str
    configuration: Configuration
    instance: str
    seed: int
    cpu: str
    wall_seconds: float | None
    result: Result


class Journal:
    """Holds the file's lock while open. A second job waits, and then finds the runs done.

    A run that timed out under another backstop than `budget`'s is not among the `earlier` ones.
    """

    def __init__(self, path: Path, budget: Budget) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self._file = path.open("a+b")
        fcntl.flock(self._file, fcntl.LOCK_EX)
        self._file.seek(0)
        content = self._file.read()
        if content and not content.endswith(b"\n"):  # cut short by a kill or a full disk
            os.truncate(self._file.fileno(), content.rfind(b"\n") + 1)
        self.earlier = [
            entry
            for entry in _parse(content)
            if entry.result.status is not Status.TIMEOUT
            or entry.wall_seconds == budget.wall_seconds
        ]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def append(self, entry: Entry) -> None:
        status, (costs, seconds, work), *rest = entry.result.as_plain()
        line = (*entry[:-1], status, b64encode(array("d", costs + seconds + work)).decode(), *rest)
        self._file.write(_to_json(line).encode() + b"\n")
        self._file.flush()

    def close(self) -> None:
        self._file.close()


def find_entry(path: Path, run_id: str) -> Entry | None:
    content = path.read_bytes()
    if (start := content.rfind(f'["{run_id}",'.encode())) < 0:
        return None
    return next(_parse(content[start : content.find(b"\n", start) + 1]), None)


def drop_failures(path: Path, dry_run: bool) -> int:
    """Returns how many there were."""
    with path.open("rb") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        lines = file.readlines()
        kept = [line for line in lines if any(e.result.status is Status.OK for e in _parse(line))]
        if len(kept) < len(lines) and not dry_run:
            write_file(path, b"".join(kept))
    return len(lines) - len(kept)


def _parse(content: bytes) -> Iterator[Entry]:
    for line in content.split(b"\n")[:-1]:
        try:
            run_id, configuration, instance, seed, cpu, wall, status, packed, *rest = json.loads(
                line
            )
            numbers = array("d", b64decode(packed)).tolist()
            count = len(numbers) // 3
            trace = numbers[:count], numbers[count : 2 * count], numbers[2 * count :]
            result = Result.from_plain((status, trace, *rest))
        except (ValueError, TypeError):  # a power cut leaves holes; that run is made again
            continue
        yield Entry(run_id, configuration, instance, seed, cpu, wall, result)
