"""Files whose content a result depends on, and a guard against their changing under a job."""

import hashlib
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from deadheat.core.errors import DeadheatError
from deadheat.core.seeds import digest


def sha256_of(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise DeadheatError(f"{path}: cannot be read ({error.strerror}). Check the path.") from None


def signature_of(path: str | Path) -> tuple[int, ...]:
    """It changes with the content: unlike the modification time, ctime cannot be set back."""
    try:
        status = os.stat(path)  # noqa: PTH116  # called after every run
    except OSError:
        return ()
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


@dataclass(frozen=True)
class Sources:
    """Each file's path and sha256."""

    files: tuple[tuple[str, str], ...] = ()

    @classmethod
    def of(cls, paths: Iterable[Path]) -> "Sources":
        return cls(tuple((str(path), sha256_of(path)) for path in dict.fromkeys(paths)))

    @property
    def digest(self) -> str:
        """Of names and contents, so that it survives a move of the folder."""
        return digest([(Path(path).name, sha256) for path, sha256 in self.files])

    def __add__(self, other: "Sources") -> "Sources":
        return Sources(self.files + other.files)


class Guard:
    """Stops a job rather than file a result under a digest that no longer describes it."""

    def __init__(self) -> None:
        self._seen: dict[str, tuple[int, ...]] = {}

    def meet(self, files: Iterable[tuple[str, str]]) -> None:
        self.check(each for each in files if each[0] not in self._seen)

    def check(self, files: Iterable[tuple[str, str]]) -> None:
        for path, sha256 in files:
            signature = signature_of(path)
            if signature == self._seen.get(path):
                continue
            if not signature or sha256_of(Path(path)) != sha256:
                raise DeadheatError(
                    f"{path} changed while the experiment was under way. Start again to use it as "
                    'it is now. If a solver writes to it, name it "{scratch}/NAME".'
                )
            self._seen[path] = signature
