"""A stand-in: a few lines that take the place of a file that an archive leaves out.

Paths and globs still find it, and it counts as the file in every key. No run is ever made on it.
"""

import re
from pathlib import Path

from deadheat.core.errors import DeadheatError
from deadheat.core.files import sha256_of

_HEAD = b"deadheat left this file out of an archive. It is not the file itself.\nsha256 "
_FORM = re.compile(re.escape(_HEAD) + rb"([0-9a-f]{64})\n")


def stand_in_for(sha256: str) -> bytes:
    return _HEAD + f"{sha256}\n".encode()


def stood_for(path: str | Path) -> str:
    """The checksum of the file that this stands in for. Empty if it is no stand-in."""
    try:
        with Path(path).open("rb") as file:
            found = _FORM.fullmatch(file.read(len(_HEAD) + 66))
    except OSError:
        return ""
    return found[1].decode() if found else ""


def original_sha256(path: Path) -> str:
    return stood_for(path) or sha256_of(path)


def is_needed(path: str | Path) -> DeadheatError:
    return DeadheatError(
        f"{path} was left out of the archive, and is needed now. Put the file with the sha256 "
        f"{stood_for(path)} in its place. If it comes from a `generator`, delete it; if from a "
        "`url`, delete its folder; and then run the target `instances`."
    )
