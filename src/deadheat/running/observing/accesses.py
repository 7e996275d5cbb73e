"""One run's use of files: what it reads is its input, and what it writes is its own."""

import os
import stat
import tempfile
from collections.abc import Container
from functools import lru_cache
from pathlib import Path

from deadheat.core.errors import DeadheatError
from deadheat.core.files import Signature, sha256_of, signature_of
from deadheat.core.used_files import UsedFile, is_users, is_utility, source_of
from deadheat.running.observing.reservations import Reservations

_ACCELERATORS = ("/dev/nvidia", "/dev/kfd")
_OWN_FOLDER = 'in "{scratch}" or, in Python, in a folder from `tempfile`'


class Hidden(Exception):
    """The file is another run's, so this run is told that there is none."""


class OwnPart(Exception):
    """Other runs have appended to the file too, so this one is shown only what it added."""

    def __init__(self, content: bytes, otherwise: DeadheatError) -> None:
        self.content, self.otherwise = content, otherwise


class Accesses:
    """What one run has done so far.

    `known` has the files that were inputs of earlier runs, `instance` the paths of this one's, and
    `imported` the hashes of the files that the solver's import wrote.
    """

    def __init__(
        self,
        reservations: Reservations,
        known: Container[UsedFile],
        instance: list[str],
        imported: dict[str, str],
    ) -> None:
        self._reservations, self._known = reservations, known
        self._instance, self._imported = instance, imported
        self.overlooked: list[str] = []
        """Folders that concern nobody else."""
        self.inputs: dict[str, UsedFile] = {}
        self.links: set[str] = set()
        """Those to folders, which it followed."""
        self.hidden = ""
        """A file that it looked for, which another run had left for good."""
        self.server, self.serves = "", False
        self.is_privileged = False
        self._writable: list[str] = []
        self._own_from: dict[str, int | None] = {}
        """By file that it appends to: where its part starts, or None after a part of the user's."""

    def execute(self, path: str, is_bare: bool) -> None:
        if not os.path.isfile(path):
            return
        self.is_privileged |= bool(Path(path).stat().st_mode & stat.S_ISUID)
        if not is_utility(path):
            self._read(path, on_path=is_bare)
            if (interpreter := _interpreter(path, signature_of(path))) and interpreter != path:
                self.execute(interpreter, is_bare=False)

    def follow(self, path: str) -> None:
        is_link = path.count("/") > 1 and is_users(f"{path}/") and Path(path).is_symlink()
        if is_link and Path(path).is_dir() and not _is_within(path, self.overlooked):
            if self._reservations.is_written(path):
                self._reservations.read_back(path)
            elif not _is_within(path, self._instance):
                self.links.add(path)

    def read(self, path: str, may_write: bool = False) -> None:
        if path.startswith(_ACCELERATORS):
            self.server = "a graphics card"
        if is_users(path := source_of(path)):
            self._read(path, may_write=may_write)

    def write(self, path: str, reads_too: bool = False, is_all_by_runs: bool = True) -> None:
        if not self._concerns_others(path):
            return
        if path in self.inputs and self.inputs.pop(path).signature:
            raise _rewritten(path)
        if self.server == f"the pipe {path}":  # both ends are its own
            self.server = ""
        self._own_from.pop(path, None)
        self._reservations.write(path, is_all_by_runs)
        if reads_too or Path(path).is_fifo():
            self._reservations.read_back(path)

    def append(self, path: str) -> None:
        if Path(path).is_fifo():
            self.write(path)
        if not self._concerns_others(path) or self._reservations.is_written(path):
            return
        note = self._reservations.peek(path)
        is_all_by_runs = note.is_all_by_runs if note else not _size(path)
        self.write(path, is_all_by_runs=is_all_by_runs)
        if size := _size(path):
            self._own_from[path] = size if is_all_by_runs else None

    def make_folder(self, path: str) -> None:
        """A run has a folder that it makes to itself until it ends, since it may delete it."""
        if not is_users(f"{path}/") or _is_within(path, self.overlooked):
            return
        note = self._reservations.peek(path)
        if note.is_in_use if note else not os.path.lexists(path):
            self._reservations.take(path)
            self._reservations.write(path)

    def keep_written(self) -> None:
        for path in filter(os.path.isfile, self._reservations.written()):
            self._imported[path] = sha256_of(Path(path))

    def remove(self, path: str) -> None:
        if self._concerns_others(path):
            self.write(path, reads_too=True)

    def check_inputs(self) -> None:
        """At the run's end. An input that changed under it is told of as it is now."""
        for path, used in self.inputs.items():
            if "-packages/" not in path and (now := signature_of(path)) != used.signature:
                if path in self._writable:
                    raise _rewritten(path)
                self.inputs[path] = used._replace(signature=now) if used in self._known else used

    def _read(self, path: str, on_path: bool = False, may_write: bool = False) -> None:
        if path in self.inputs or _is_within(path, self.overlooked + self._instance):
            return
        if self._reservations.is_written(path):
            self._read_back(path, may_write)
            return
        if path in self._imported and os.path.isfile(path):
            self._reservations.take(path)  # another worker may be importing it
            if sha256_of(Path(path)) != self._imported[path]:
                raise _rewritten(path)
            return
        used = UsedFile(path, signature_of(path), on_path)
        if used not in self._known and not self._is_input(path, used.signature, may_write):
            return
        self.inputs[path] = used
        self._writable += [path] * may_write

    def _read_back(self, path: str, may_write: bool) -> None:
        self._reservations.read_back(path)
        if path not in self._own_from:
            return
        if may_write or (start := self._own_from[path]) is None:
            raise _rewritten(path)
        with Path(path).open("rb") as file:
            file.seek(start)
            raise OwnPart(file.read(), _rewritten(path))

    def _is_input(self, path: str, signature: Signature, may_write: bool) -> bool:
        if signature and not os.path.isfile(path):
            if Path(path).is_fifo():
                self.write(path)
                self.server = f"the pipe {path}"
            return False
        if leftover := self._reservations.leftover(path):
            if may_write:
                raise _rewritten(path)
            self.hidden = self.hidden if leftover.is_read_back else path
            raise Hidden
        return bool(signature) or path.rpartition("/")[0] != tempfile.gettempdir()

    def _concerns_others(self, path: str) -> bool:
        if not is_users(path) or _is_within(path, self.overlooked):
            return False
        if _is_within(path, self._instance):
            raise DeadheatError(
                f"it writes to {path}, and so would change its instance for every later run. Have "
                f"it work on a copy, {_OWN_FOLDER}."
            )
        file = Path(path)
        return file.is_file() or file.is_symlink() or file.is_fifo() or not file.exists()


def _is_within(path: str, places: list[str]) -> bool:
    return any(path == each or path.startswith(f"{each}/") for each in places)


def _size(path: str) -> int:
    return (signature_of(path) or (0,))[0]


@lru_cache(maxsize=256)
def _interpreter(script: str, _: Signature) -> str:
    """The kernel opens it, which no call shows."""
    with Path(script).open("rb") as file:
        line = file.readline(256)
    named = os.fsdecode((line[2:].split() or [b""])[0]) if line.startswith(b"#!") else ""
    return named if named.startswith("/") else ""


def _rewritten(path: str) -> DeadheatError:
    return DeadheatError(
        f"it reads {path} and then changes it, so each run would start from what another left. "
        f"Give each run a file of its own, {_OWN_FOLDER}, and delete that one if an earlier run "
        "made it."
    )
