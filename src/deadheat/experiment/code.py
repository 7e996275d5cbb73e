"""The code behind a solver, problem, generator or tuner, as the cache knows it."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple


class DeclaredFile(NamedTuple):
    """A file that the experiment file names as code. `on_path` says that the PATH leads to it."""

    path: str
    sha256: str
    on_path: bool = False


@dataclass(frozen=True)
class Code:
    """One version of some code. A built-in's `version` is declared, and it has nothing else.

    A user's version stands for the files that it has been seen to use, which `listing` names
    relative to `folder`. `settings` is a digest of the keys that decide which files are `declared`.
    `obstacle` says why a version that came in an archive can get no more runs here.
    """

    version: str
    listing: Path | None = None
    folder: Path = Path()
    settings: str = ""
    declared: tuple[DeclaredFile, ...] = ()
    obstacle: str = ""
