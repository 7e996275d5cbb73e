"""Locks on the files that runs write, shared by all workers and jobs.

Runs that only write a file share its lock. One that reads it back needs the lock to itself, from
its first write on. A run that cannot have a lock is ended, waits for it while holding no other, and
is made again, so no two runs wait for each other.
"""

import fcntl
import os
import random
import select
import struct
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from deadheat.core.files import signature_of
from deadheat.core.seeds import digest

MAX_FILES = 500
"""That one run holds. Each takes a descriptor."""

_LOCAL_FOLDERS = ("/tmp/", "/var/tmp/", "/dev/shm/")
_NOTE = struct.Struct("20s8s20s?")


class Taken(Exception):
    """Another run has the file that the argument names."""


class Note(NamedTuple):
    """A lock file's content: who wrote the file last, and how that run left it, once it ended."""

    experiment: bytes
    run: bytes
    left_as: bytes
    is_read_back: bool


@dataclass
class _Lock:
    """One lock that this run holds. `was_free` says that no other run held it then."""

    path: Path
    descriptor: int
    is_exclusive: bool
    was_free: bool
    is_written: bool = False
    is_read_back: bool = False

    def note(self) -> Note | None:
        content = os.pread(self.descriptor, _NOTE.size, 0)
        return Note(*_NOTE.unpack(content)) if len(content) == _NOTE.size else None


class Reservations:
    """The locks of one run of an `experiment`, as files in `folder`."""

    def __init__(self, folder: Path, experiment: str) -> None:
        self._folder, self._experiment = folder, _name_of(experiment)
        self._run = random.randbytes(8)
        self._locks: dict[str, _Lock] = {}

    def wait_for(self, names: Collection[str], lifeline: int) -> None:
        """Take all of them for this run alone, whether they name files or not."""
        pause = 0.001
        while True:
            with suppress(Taken):
                for name in sorted(names):
                    self.take(name)
                return
            self.release()
            if select.select([lifeline], [], [], pause * (1 + random.random()))[0]:
                raise SystemExit  # the job has gone
            pause = min(1.2 * pause, 0.5)

    def take(self, name: str) -> None:
        if name not in self._locks:
            self._locks[name] = self._lock(name, exclusive=True)

    def is_written(self, path: str) -> bool:
        return path in self._locks and self._locks[path].is_written

    def write(self, path: str) -> None:
        if self.is_written(path) or len(self._locks) >= MAX_FILES:
            return
        if path not in self._locks:
            self._locks[path] = self._lock(path, exclusive=False)
        lock = self._locks[path]
        lock.is_written = True
        lock.is_read_back = bool((note := lock.note()) and note.is_read_back)
        self._sign(lock, b"")

    def read_back(self, path: str) -> None:
        if (lock := self._locks.get(path)) is None:
            return
        lock.is_read_back = True
        if not lock.is_exclusive:
            lock.is_exclusive = lock.was_free and _try(lock.descriptor, fcntl.LOCK_EX)
            if not (lock.is_exclusive and (note := lock.note()) and note.run == self._run):
                raise Taken(path)

    def leftover(self, path: str) -> Note | None:
        """The note on a file that is as another run of this experiment left it."""
        if not (lock := self._locks.get(path)):
            if not self._file_of(path).exists():
                return None
            lock = self._lock(path, exclusive=True, patience=20)  # another reader may be looking
        note = lock.note()
        if path not in self._locks:
            os.close(lock.descriptor)
        if note and note.experiment == self._experiment and os.path.lexists(path):
            return note if note.left_as.strip(b"\0") in (b"", _state_of(path)) else None
        return None

    def release(self) -> None:
        for name, lock in self._locks.items():
            if not os.path.lexists(name) and _try(lock.descriptor, fcntl.LOCK_EX):
                lock.path.unlink(missing_ok=True)
            elif lock.is_written:
                self._sign(lock, _state_of(name))
            os.close(lock.descriptor)
        self._locks.clear()

    def _sign(self, lock: _Lock, left_as: bytes) -> None:
        note = _NOTE.pack(self._experiment, self._run, left_as, lock.is_read_back)
        os.pwrite(lock.descriptor, note, 0)

    def _lock(self, name: str, exclusive: bool, patience: int = 1) -> _Lock:
        path = self._file_of(name)
        self._folder.mkdir(parents=True, exist_ok=True)
        while True:
            lock = _Lock(path, os.open(path, os.O_RDWR | os.O_CREAT, 0o666), exclusive, False)
            lock.is_exclusive |= bool((note := lock.note()) and note.is_read_back)
            lock.was_free = _try(lock.descriptor, fcntl.LOCK_EX, patience)
            is_held = (
                lock.was_free if lock.is_exclusive else _try(lock.descriptor, fcntl.LOCK_SH, 20)
            )
            if is_held and os.fstat(lock.descriptor).st_nlink:
                return lock
            os.close(lock.descriptor)
            if not is_held:
                raise Taken(name)

    def _file_of(self, name: str) -> Path:
        folder, slash, last = name.rpartition("/")
        real = f"{os.path.realpath(folder)}/{last}" if slash else name
        return self._folder / digest(real, real.startswith(_LOCAL_FOLDERS) and os.uname().nodename)


def _try(descriptor: int, kind: int, patience: int = 1) -> bool:
    """Others hold a lock for a moment just to see whether it is free. `patience` outlasts that."""
    for attempt in range(patience):
        select.select([], [], [], 0.001 * attempt)
        with suppress(BlockingIOError):
            fcntl.flock(descriptor, kind | fcntl.LOCK_NB)
            return True
    return False


@cache
def _name_of(experiment: str) -> bytes:
    return digest(experiment).encode()


def _state_of(path: str) -> bytes:
    return digest(signature_of(path)).encode()
