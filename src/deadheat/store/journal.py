"""Finished runs, a line each, written as they finish so that none is paid for twice."""

import fcntl
import os
import re
from pathlib import Path
from typing import IO, Self

from deadheat.core.files import locked, write_file
from deadheat.core.runs import Status
from deadheat.store.records import RunRecord, decode, encode


class Journal:
    """A file of runs, locked while it is open. A second job waits, and then finds the runs done.

    A run that timed out under another backstop than `wall_seconds` is not among the `earlier` ones.
    """

    def __init__(self, path: Path, wall_seconds: float | None) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self._file = path.open("a+b")
        fcntl.flock(self._file, fcntl.LOCK_EX)
        self.earlier = [
            record
            for record in filter(None, map(decode, whole_lines(self._file)))
            if record.result.status is not Status.TIMEOUT or record.wall_seconds == wall_seconds
        ]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def append(self, record: RunRecord) -> None:
        self._file.write(encode(record))
        self._file.flush()

    def close(self) -> None:
        self._file.close()


def whole_lines(file: IO[bytes], start: int = 0) -> list[bytes]:
    """Those of a locked file. A last line that a kill or a full disk cut short is removed."""
    file.seek(start)
    *lines, torn = file.read().split(b"\n")
    if torn:
        os.truncate(file.fileno(), file.seek(-len(torn), os.SEEK_END))
    return lines


def find_run(path: Path, run_id: str) -> RunRecord | None:
    content = path.read_bytes()
    if (start := content.rfind(f'{{"run_id":"{run_id}",'.encode())) < 0:
        return None
    return decode(content[start : content.find(b"\n", start) + 1])


def cpu_models_in(path: Path) -> list[str]:
    """Those that made its runs, in order."""
    content = path.read_bytes() if path.exists() else b""
    named = dict.fromkeys(re.findall(rb'"cpu_model":"([^"\\]*)"', content))
    return [model.decode(errors="replace") for model in named]


def drop_failures(path: Path, dry_run: bool) -> int:
    """Returns how many there were."""
    with locked(path):
        lines = path.read_bytes().splitlines(keepends=True)
        kept = [line for line in lines if (r := decode(line)) and r.result.status is Status.OK]
        if len(kept) < len(lines) and not dry_run:
            write_file(path, b"".join(kept))
    return len(lines) - len(kept)
