"""The files behind a path: itself, or those in a folder or an archive."""

import bz2
import gzip
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from deadheat.core.errors import DeadheatError
from deadheat.core.text import not_utf8

MOST_BYTES = 2 * 10**9
MOST_UNPACKED = 5 * 10**8
MOST_MEMBERS = 100_000

_TARS = (".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")
_PACKERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_DAMAGE = (EOFError, RuntimeError, tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError)


class Files:
    """A reader of files. Archives are unpacked in memory, to paths such as `logs.zip/a.csv`."""

    def __init__(self) -> None:
        self._members: dict[Path, bytes] = {}

    def below(self, path: Path) -> list[Path] | None:
        """The files in a folder or an archive, less hidden ones. None for any other path."""
        if path.is_dir():
            found = [file for file in path.rglob("*") if file.is_file()]
        elif path.name.lower().endswith((".zip", *_TARS)):
            with reading(path):
                members = {path / name.lstrip("/"): content for name, content in _unpack(path)}
            self._members |= members
            found = list(members)
        else:
            return None
        hidden = (".", "__MACOSX", "~$")
        depth = len(path.parts)
        return sorted(f for f in found if not any(p.startswith(hidden) for p in f.parts[depth:]))

    def has(self, path: Path) -> bool:
        return path in self._members or path.is_file()

    def read(self, path: Path) -> bytes:
        if path in self._members:
            return self._members[path]
        packer = _PACKERS.get(path.suffix.lower())
        with reading(path), packer(path) if packer else path.open("rb") as file:
            _limit(path, path.stat().st_size, MOST_BYTES, "bytes")
            content: bytes = file.read(MOST_UNPACKED + 1 if packer else -1)
        _limit(path, len(content) if packer else 0, MOST_UNPACKED, "bytes when unpacked")
        return content

    def text(self, path: Path) -> str:
        with reading(path):
            return self.read(path).decode("utf-8-sig")


def unpacked_name(path: Path) -> Path:
    """`runs.csv` for `runs.csv.gz`."""
    return path.with_suffix("") if path.suffix.lower() in _PACKERS else path


def check_sizes(archive: Path, sizes: Iterable[int]) -> None:
    total = 0
    for number, size in enumerate(sizes, 1):
        _limit(archive, total := total + size, MOST_UNPACKED, "bytes when unpacked")
        _limit(archive, number, MOST_MEMBERS, "files")


@contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        yield
    except UnicodeDecodeError as error:
        raise not_utf8(path, error) from None
    except (OSError, *_DAMAGE) as error:
        cause = getattr(error, "strerror", None) or str(error).partition("\n")[0]
        raise DeadheatError(f"{path}: cannot be read ({cause}). Check the file.") from None


def _unpack(path: Path) -> list[tuple[str, bytes]]:
    if path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as archive:
            check_sizes(path, (member.file_size for member in archive.filelist))
            members = [member for member in archive.filelist if not member.is_dir()]
            # No more is unpacked than a member admits to.
            return [(m.filename, archive.open(m).read(m.file_size)) for m in members]
    with tarfile.open(path) as tar:
        check_sizes(path, (member.size for member in tar))
        return [(m.name, file.read()) for m in tar if m.isfile() and (file := tar.extractfile(m))]


def _limit(path: Path, amount: int, most: int, unit: str) -> None:
    if amount > most:
        raise DeadheatError(
            f"{path}: it has more than the limit of {most:,} {unit}. Give only the part to compare."
        )
