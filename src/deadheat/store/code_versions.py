"""The versions of a user's code, each a listing of the files that it has been seen to use.

A listing grows as runs use more files. A version is current while all that it lists is unchanged.
When none is, the code gets a new version, and so its runs get new ids.
"""

import fcntl
import json
import os
import sys
import sysconfig
import time
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from deadheat.core.errors import DeadheatError
from deadheat.core.files import sha256_of, signature_of
from deadheat.core.seeds import digest
from deadheat.core.used_files import UsedFile
from deadheat.experiment.code import Code, DeclaredFile
from deadheat.store.journal import whole_lines
from deadheat.store.layout import Layout

SETTLED_NS = 2 * 10**9
"""A file changed more recently could change again within one tick of a coarse file system."""


class ListedFile(NamedTuple):
    """A line of a listing. `sha256` is empty for a file that was looked for in vain.

    `name` is relative to the code's folder, or starts with the search path that led to the file,
    as in `$PATH/solver`. `path` is where it was then, and `signature` spares reading it again.
    """

    name: str
    sha256: str
    path: str = ""
    signature: Sequence[int] = ()

    def locate(self, folder: Path) -> str:
        if self.name.startswith("$"):
            return _search(*self.name[1:].split("/", 1))
        here = os.path.normpath(folder / self.name)
        has_stayed_behind = self.name.startswith("../") and not os.path.isfile(here)
        return self.path if has_stayed_behind else here

    def is_unchanged(self, folder: Path) -> bool:
        path = self.locate(folder)
        signature = signature_of(path)
        return bool(signature and signature == tuple(self.signature)) or _hash(path) == self.sha256


def current_version(
    identity: object,
    folder: Path,
    settings: object,
    declared: Sequence[DeclaredFile],
    layout: Layout,
) -> Code:
    """`identity` tells this code from all other, and `settings` decide what is `declared`."""
    home, wanted = layout.code / digest(identity), digest(settings)
    listings = sorted(home.glob("[!.]*.jsonl"))
    for listing in listings:
        if _is_current(listing, folder, wanted, declared):
            return Code(listing.stem.partition("-")[2], listing, folder, wanted, tuple(declared))
    version = digest(identity, settings, [each.sha256 for each in declared])
    while layout.used_version(version).exists() or any(version in each.name for each in listings):
        version = digest(version)
    listing = listing_of(identity, len(listings), version, layout)
    return Code(version, listing, folder, wanted, tuple(declared))


def listing_of(identity: object, number: int, version: str, layout: Layout) -> Path:
    return layout.code / digest(identity) / f"{number:05}-{version}.jsonl"


def listed_paths(code: Code) -> list[str]:
    """Where the files of a current version are now."""
    if code.listing is None or not code.listing.exists():
        return [each.path for each in code.declared]
    files = map(_parse, code.listing.read_bytes().split(b"\n")[1:-1])
    return [each.locate(code.folder) for each in files if each.sha256]


class CodeWatch:
    """Adds to a version's listing, and stops a job rather than mix two versions in one result."""

    def __init__(self, code: Code, layout: Layout) -> None:
        self._code, self._results = code, f"{layout.root.absolute()}/"
        self._listed: dict[str, ListedFile] = {}
        self._read_up_to = 0
        if code.listing is None:
            return
        for path in (code.listing, layout.used_version(code.version)):
            path.parent.mkdir(parents=True, exist_ok=True)
        layout.used_version(code.version).touch()
        for each in code.declared:
            if _hash(each.path) != each.sha256:
                raise changed(each.path)
        self._add(
            UsedFile(each.path, signature_of(each.path), each.on_path) for each in code.declared
        )
        for listed in self._listed.values():
            if not listed.is_unchanged(code.folder):
                raise changed(listed.locate(code.folder) or listed.path)

    def note(self, files: Sequence[UsedFile]) -> None:
        """Before the run that used them is kept."""
        if files and self._code.listing:
            self._add(each for each in files if not each.path.startswith(self._results))

    def _add(self, files: Iterable[UsedFile]) -> None:
        assert self._code.listing
        with self._code.listing.open("a+b") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            lines = whole_lines(file, self._read_up_to)
            if not (lines or self._read_up_to):
                file.write(json.dumps({"settings": self._code.settings}).encode() + b"\n")
            self._listed |= {each.name: each for each in map(_parse, lines[not self._read_up_to :])}
            for new in filter(None, map(self._line_for, files)):
                file.write(json.dumps(new._asdict()).encode() + b"\n")
            file.flush()
            self._read_up_to = file.seek(0, os.SEEK_END)

    def _line_for(self, used: UsedFile) -> ListedFile | None:
        known = self._listed.get(name := _name_of(used, self._code.folder))
        if known and used.signature and tuple(known.signature) == used.signature:
            return None
        sha256 = _hash(used.path) if used.signature else ""
        has_changed_since = used.signature and signature_of(used.path) != used.signature
        if (known and known.sha256 != sha256) or (has_changed_since and not known):
            raise changed(used.path)
        if known:
            return None
        is_settled = used.signature and time.time_ns() - used.signature[2] > SETTLED_NS
        self._listed[name] = ListedFile(
            name, sha256, used.path, used.signature if is_settled else ()
        )
        return self._listed[name]


def changed(path: str) -> DeadheatError:
    return DeadheatError(
        f"{path} changed while the experiment was under way. Start again to use it as it is now. "
        'If a solver writes to it, name it "{scratch}/NAME".'
    )


def _is_current(
    listing: Path, folder: Path, settings: str, declared: Sequence[DeclaredFile]
) -> bool:
    """One without settings of its own suits any. A damaged one is never current."""
    contents = set()
    try:
        head, *lines, _ = listing.read_bytes().split(b"\n")
        if json.loads(head).get("settings", settings) != settings:
            return False
        for each in map(_parse, lines):
            if not each.is_unchanged(folder):
                return False
            contents.add(each.sha256)
    except (ValueError, TypeError, AttributeError):
        return False
    return contents.issuperset(each.sha256 for each in declared)


def _parse(line: bytes) -> ListedFile:
    return ListedFile(**json.loads(line))


def _hash(path: str) -> str:
    return _hash_as_it_is(path, signature_of(path)) if os.path.isfile(path) else ""


def _hash_as_it_is(path: str, signature: tuple[int, ...]) -> str:
    """Many solvers load the same libraries."""
    is_settled = time.time_ns() - signature[2] > SETTLED_NS
    if not (is_settled and (path, signature) in _HASHES):
        _HASHES[path, signature if is_settled else ()] = sha256_of(Path(path))
    return _HASHES[path, signature if is_settled else ()]


_HASHES: dict[tuple[str, tuple[int, ...]], str] = {}


def _name_of(used: UsedFile, folder: Path) -> str:
    """By a search path where one leads to it, so that a switch to another copy is noticed."""
    is_module = used.path.endswith(".py") or ".so" in used.path or "-packages/" in used.path
    variables = ["PATH"] if used.on_path else ["PYTHONPATH", "LD_LIBRARY_PATH"] * is_module
    for variable in variables if used.signature else ():
        for name in _names_under(variable, used.path):
            if _search(variable, name) == used.path:
                return f"${variable}/{name}"
    name = os.path.relpath(used.path, folder)
    return f"./{name}" if name.startswith("$") else name


def _names_under(variable: str, path: str) -> Iterator[str]:
    return (path[len(f) + 1 :] for f in _folders(variable) if path.startswith(f"{f}/"))


def _search(variable: str, name: str) -> str:
    paths = (f"{folder}/{name}" for folder in _folders(variable))
    return next(filter(os.path.isfile, paths), "")


def _folders(variable: str) -> list[str]:
    given = os.environ.get(variable, "").split(os.pathsep)
    folders = [os.path.normpath(each) for each in given if each.startswith("/")]
    return folders + _installed_folders() if variable == "PYTHONPATH" else folders


@cache
def _installed_folders() -> list[str]:
    """Those of this environment and its editable installs. What a program adds comes before."""
    library = sysconfig.get_path("stdlib")
    return sys.path[sys.path.index(library) + 1 :] if library in sys.path else []
