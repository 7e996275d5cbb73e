"""Instance files of every problem: plain or compressed, of bounded size, and of the right kind."""

import bz2
import gzip
import lzma
import re
import zlib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple, TypeVar

from deadheat.core.errors import DeadheatError, located

T = TypeVar("T")


class _Packing(NamedTuple):
    """A kind of compression: how to open such a file, and how to compress its content."""

    open: Callable[..., IO[str]]
    pack: Callable[[bytes], bytes]


_PLAIN = _Packing(open, bytes)
_PACKINGS = {
    ".gz": _Packing(gzip.open, partial(gzip.compress, mtime=0)),
    ".xz": _Packing(lzma.open, lzma.compress),
    ".bz2": _Packing(bz2.open, bz2.compress),
}

_AFTER_COMMENTS = r"\s*+(?:c.*+\s*+)*+"
_CLAUSE = r"(?:h|[\d.]++)(?: ++-?[1-9]\d*+)++ ++0 *+\n"
_BEGINNINGS = {
    "qap": re.compile(r"\s*+\d++[ \t]*+\n\s*+\d"),
    "tsp": re.compile(r"\s*+(?:NAME|TYPE|COMMENT|DIMENSION)\s*:"),
    "maxsat": re.compile(rf"{_AFTER_COMMENTS}(?:p\s+w?cnf\b|{_CLAUSE}{_CLAUSE})"),
    "nk": re.compile(_AFTER_COMMENTS + r"p\s+nk\b"),
    "trap": re.compile(_AFTER_COMMENTS + r"p\s+trap\b"),
}


def with_compressed(*suffixes: str) -> tuple[str, ...]:
    return tuple(suffix + packed for packed in ("", *_PACKINGS) for suffix in suffixes)


def is_named(path: Path, suffix: str) -> bool:
    return path.name.lower().endswith(with_compressed(suffix))


def write_file(path: Path, text: str) -> None:
    path.write_bytes(_packing(path).pack(text.encode()))


def read_file(path: Path, problem: str, megabytes: int, parse: Callable[[str], T]) -> T:
    """What `parse` makes of the text. Every message gets the file's name."""
    with located(path):
        text = _text(path, megabytes)
        if not text or text.isspace():
            raise DeadheatError("the file is empty. Copy it again, or leave it out.")
        try:
            return parse(text)
        except DeadheatError:
            _check_kind(text, problem)
            raise


def _packing(path: Path) -> _Packing:
    return _PACKINGS.get(path.suffix.lower(), _PLAIN)


def _text(path: Path, megabytes: int) -> str:
    """Bytes that are not UTF-8 do no harm in a comment, and anywhere else they are no number."""
    pieces: list[str] = []
    try:
        with _packing(path).open(path, "rt", encoding="utf-8-sig", errors="replace") as file:
            while len(pieces) <= megabytes and (piece := file.read(2**20)):
                pieces.append(piece)
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        if reason := getattr(error, "strerror", None):
            raise DeadheatError(f"cannot be read ({reason}). Check the path.") from None
        raise DeadheatError(
            f"cannot be unpacked as {path.suffix} ({error}). Copy it again, or correct its name."
        ) from None
    if len(pieces) > megabytes:
        raise DeadheatError(
            f"its text is over {megabytes} MB, the most for this problem. "
            "Check that it is the right file."
        )
    if pieces and "\0" in pieces[0]:
        raise DeadheatError(
            "it is not UTF-8 text. Save it as such or, if it is compressed, "
            f"end its name in one of {', '.join(_PACKINGS)}."
        )
    return "".join(pieces)


def _check_kind(text: str, problem: str) -> None:
    kinds = [kind for kind, beginning in _BEGINNINGS.items() if beginning.match(text)]
    if kinds and problem not in kinds:
        raise DeadheatError(
            f"this looks like a file for {kinds[0]}, but the problem is {problem}. "
            f"Change the problem to {kinds[0]}, or leave the file out."
        )
