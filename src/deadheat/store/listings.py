"""A listing: a head, and a line for each file that a version of some code has been seen to use."""

import fcntl
import json
import os
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from deadheat.core.files import sha256_of, signature_of
from deadheat.core.seeds import digest
from deadheat.store import search_paths

SETTLED_NS = 2 * 10**9
"""A file changed more recently could change again within one tick of a coarse file system."""


_HASHES: dict[tuple[str, tuple[int, ...]], str] = {}


class ListedFile(NamedTuple):
    """A line of a listing. `sha256` is empty for a file that was looked for in vain.

    `name` is relative to the code's folder, or starts with the search path that led to the file.
    `path` is where it was then, and `signature` spares reading it again.
    """

    name: str
    sha256: str
    path: str = ""
    signature: Sequence[int] = ()

    def locate(self, folder: Path) -> str:
        if self.name.startswith("$"):
            return search_paths.find(self.name)
        here = os.path.normpath(folder / self.name)
        has_stayed_behind = self.name.startswith("../") and not os.path.isfile(here)
        return self.path if has_stayed_behind else here

    def is_unchanged(self, folder: Path) -> bool:
        path = self.locate(folder)
        signature = signature_of(path)
        return (
            bool(signature and signature == tuple(self.signature))
            or content_of(path) == self.sha256
        )


def read_listing(listing: Path) -> tuple[dict[str, Any], list[ListedFile]]:
    """Its head and its files. Raises ValueError or TypeError if it is damaged."""
    with listing.open("rb") as file:
        fcntl.flock(file, fcntl.LOCK_SH)
        head, *lines, torn = file.read().split(b"\n")
    if torn:
        raise ValueError(f"{listing} is cut short")
    return dict(json.loads(head)), list(map(parse_line, lines))


def as_line(fields: dict[str, Any]) -> bytes:
    return json.dumps(fields).encode() + b"\n"


def parse_line(line: bytes) -> ListedFile:
    return ListedFile(**json.loads(line))


def content_of(path: str) -> str:
    """A file's checksum, a digest of where a link to a folder points, or else empty."""
    if os.path.isfile(path):
        return _hash_as_it_is(path, signature_of(path))
    link = Path(path)
    return digest(str(link.readlink())) if link.is_symlink() and link.is_dir() else ""


def _hash_as_it_is(path: str, signature: tuple[int, ...]) -> str:
    """A file's checksum, remembered once the file has settled: solvers share libraries."""
    if time.time_ns() - signature[2] <= SETTLED_NS:
        return sha256_of(Path(path))
    if (path, signature) not in _HASHES:
        _HASHES[path, signature] = sha256_of(Path(path))
    return _HASHES[path, signature]
