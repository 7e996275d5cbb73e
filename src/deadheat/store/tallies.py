"""A job's tally: a small file that says how far it has come, wherever it runs."""

import re
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Self

from deadheat.core.runs import Configuration, Status
from deadheat.store.layout import read_cached, write_json
from deadheat.store.records import RunRecord

BEAT_SECONDS = 15
"""A living process writes its file at least this often."""
SILENCE_SECONDS = 6 * BEAT_SECONDS
"""Then it is taken for dead. A shared file system may show a file a minute late."""
_MOST_CAUSES = 20


class Failure(NamedTuple):
    """Some runs that failed alike, and the first of them. `last_line` is of its output."""

    algorithm: str
    status: str
    reason: str
    instance: str
    run_id: str
    last_line: str
    runs: int = 1

    @property
    def cause(self) -> tuple[str, str, str]:
        return self.algorithm, self.status, re.sub(r"[\d.]+", "#", self.reason)


@dataclass
class Count:
    """The runs that a job has made since it `began`, and those that it found in a journal.

    Under an allowance of effort, a run counts as its share of a whole budget. `best` has each
    tuning's choice so far, by its key. `seen_at` is 0 once the job has ended. `names` are those
    that the job's algorithms had when it ran.
    """

    made: float = 0.0
    found: float = 0.0
    failures: list[Failure] = field(default_factory=list)
    best: dict[str, Configuration] = field(default_factory=dict)
    began: float = 0.0
    seen_at: float = 0.0
    names: Sequence[str] = ()

    @property
    def is_running(self) -> bool:
        return time.time() - self.seen_at < SILENCE_SECONDS


class Tally:
    """Keeps a `Count`, which a thread writes out within a second of any change."""

    def __init__(self, path: Path, names: Sequence[str] = ()) -> None:
        self._path, self._count = path, Count(began=time.time(), names=names)
        self._failures: dict[object, Failure] = {}
        self._has_news, self._ended = False, threading.Event()
        self._thread = threading.Thread(target=self._keep_writing, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._ended.set()
        self._thread.join()
        self._write(seen_at=0)

    def made(self, runs: float = 1) -> None:
        self._count.made += runs
        self._has_news = True

    def found(self, runs: float = 1) -> None:
        self._count.found += runs
        self._has_news = True

    def note_best(self, tuning: str, configuration: Configuration) -> None:
        self._count.best = self._count.best | {tuning: dict(configuration)}
        self._has_news = True

    def note_if_failed(self, algorithm: str, instance: str, record: RunRecord) -> None:
        if (result := record.result).status is Status.OK:
            return
        last_line = result.output.strip().rpartition("\n")[2].strip()[:200]
        new = Failure(algorithm, result.status, result.reason, instance, record.run_id, last_line)
        if new.cause not in self._failures and len(self._failures) >= _MOST_CAUSES:
            new = new._replace(reason="further causes", last_line="")
        known = self._failures.get(new.cause)
        self._failures[new.cause] = known._replace(runs=known.runs + 1) if known else new
        self._count.failures, self._has_news = list(self._failures.values()), True

    def _keep_writing(self) -> None:
        while not self._ended.wait(1):
            if self._has_news or time.time() > self._count.seen_at + BEAT_SECONDS:
                self._write(seen_at=time.time())

    def _write(self, seen_at: float) -> None:
        self._has_news, self._count.seen_at = False, seen_at
        with suppress(OSError):  # the journal tells of a full disk
            write_json(self._path, vars(self._count))


def read_count(path: Path) -> Count:
    """A job's count, which is empty if it has not begun."""
    try:
        count = Count(**read_cached(path))
        count.failures = [Failure(*each) for each in count.failures]
    except TypeError:
        return Count()
    return count


def uncount_failures(path: Path) -> None:
    if (count := read_count(path)).failures:
        left = count.made + count.found - sum(each.runs for each in count.failures)
        write_json(path, vars(Count(found=max(left, 0), began=count.began)))
