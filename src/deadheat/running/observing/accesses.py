"""One run's use of files: what it reads is its input, and what it writes is its own."""

import os
import re
import stat
import tempfile
from collections.abc import Container
from pathlib import Path

from deadheat.core.errors import DeadheatError
from deadheat.core.files import Signature, signature_of
from deadheat.core.used_files import UsedFile, is_users, source_of
from deadheat.running.observing.reservations import Reservations

_SYSTEM_PROGRAMS = ("/bin/", "/usr/bin/", "/sbin/", "/usr/sbin/")
_UTILITIES = re.compile(
    r".*/(\[|[gm]?awk|basename|(ba|da|z)?sh|bc|bzip2|z?cat|chmod|cp|cut|date|dirname|echo|e?grep"
    r"|env|expr|false|find|g(un)?zip|head|hostname|id|kill|ldconfig|ln|ls|mkdir|mktemp|mv|nice|nohup"
    r"|printf|ps|pwd|readlink|realpath|rm|rmdir|sed|seq|sleep|sort|stdbuf|tail|taskset|tee|test"
    r"|time|timeout|touch|tr|true|uname|uniq|wc|which|xargs|xz)"
)
"""The system's upgrades would void every wrapper's runs for the sake of these."""
_ACCELERATORS = ("/dev/nvidia", "/dev/kfd")


class Hidden(Exception):
    """The file is another run's, so this run is told that there is none."""


class Accesses:
    """What one run has done so far. `known` has the files that were inputs of earlier runs, and
    `overlooked` the files and folders that concern nobody else."""

    def __init__(
        self, reservations: Reservations, known: Container[UsedFile], overlooked: list[str]
    ) -> None:
        self._reservations, self._known, self.overlooked = reservations, known, overlooked
        self.inputs: dict[str, UsedFile] = {}
        self.hidden = ""
        """A file that it looked for, which another run had left for good."""
        self.server, self.serves = "", False
        self.is_privileged = False
        self._writable: list[str] = []

    def execute(self, path: str, is_bare: bool) -> None:
        if not os.path.isfile(path):
            return
        self.is_privileged |= bool(Path(path).stat().st_mode & stat.S_ISUID)
        if not (path.startswith(_SYSTEM_PROGRAMS) and _UTILITIES.fullmatch(path)):
            self._read(path, on_path=is_bare)

    def read(self, path: str, may_write: bool = False) -> None:
        if path.startswith(_ACCELERATORS):
            self.server = "a graphics card"
        if is_users(path := source_of(path)):
            self._read(path, may_write=may_write)

    def write(self, path: str, reads_too: bool = False) -> None:
        if not self._concerns_others(path):
            return
        if path in self.inputs and self.inputs.pop(path).signature:
            raise _rewritten(path)
        self._reservations.write(path)
        if reads_too:
            self._reservations.read_back(path)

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
        if path in self.inputs or self._is_overlooked(path):
            return
        if self._reservations.is_written(path):
            self._reservations.read_back(path)
            return
        used = UsedFile(path, signature_of(path), on_path)
        if used not in self._known and not self._is_input(path, used.signature, may_write):
            return
        self.inputs[path] = used
        self._writable += [path] * may_write

    def _is_input(self, path: str, signature: Signature, may_write: bool) -> bool:
        if signature and not os.path.isfile(path):
            self.server = f"the pipe {path}" if Path(path).is_fifo() else self.server
            return False
        if leftover := self._reservations.leftover(path):
            if may_write:
                raise _rewritten(path)
            self.hidden = self.hidden if leftover.is_read_back else path
            raise Hidden
        return bool(signature) or path.rpartition("/")[0] != tempfile.gettempdir()

    def _concerns_others(self, path: str) -> bool:
        if not is_users(path) or self._is_overlooked(path):
            return False
        return os.path.isfile(path) or not os.path.exists(path)  # noqa: PTH110

    def _is_overlooked(self, path: str) -> bool:
        return any(path == each or path.startswith(f"{each}/") for each in self.overlooked)


def _rewritten(path: str) -> DeadheatError:
    return DeadheatError(
        f"it reads {path} and then changes it, so each run would start from what another left. "
        f"Have it keep nothing between runs: delete that file if an earlier run made it, or name "
        f'it "{{scratch}}/{Path(path).name}".'
    )
