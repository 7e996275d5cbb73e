"""An archive while it is still a folder, and the zip that is made of it."""

import os
import shutil
import stat
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, NoReturn

from deadheat.commands.archive.author import AuthorsPaths
from deadheat.commands.archive.contents import Omission
from deadheat.core.errors import DeadheatError

COMMENT = b"deadheat archive"
"""Marks a zip as one that deadheat may replace."""


class Staged(NamedTuple):
    """The `members` of an archive, of which those named in `own` are the user's files."""

    name: str
    members: Sequence[Path]
    readme: str
    author: AuthorsPaths
    own: Sequence[str] = ()
    omissions: Sequence[Omission] = ()
    remarks: Sequence[str] = ()


def refuse_paths(place: object, found: tuple[str, int], advice: str = "") -> NoReturn:
    path, line = found
    ways_out = [
        "Use a relative path, and run again.",
        advice,
        "With --keep-paths, it goes in as it is.",
    ]
    raise DeadheatError(
        f"{place}, line {line}: it names {path}, a folder of this machine. "
        + " ".join(filter(None, ways_out))
    )


def check_members(members: Sequence[Path], stage: Path, author: AuthorsPaths) -> None:
    """Refuse any member, whatever wrote it, with a path of the author's in it or in its name."""
    for path in members:
        name = path.relative_to(stage)
        if found := author.find(os.fsencode(f"top/{name}/")):
            raise DeadheatError(
                f"The experiment reaches so far up with `..` that the archive would spell out "
                f"{found[0]}. Name those files by absolute paths, or by a link in its folder."
            )
        if path.is_file() and (found := author.find_in_file(path)):
            refuse_paths(f"{name} in the archive", found)


def write_zip(members: Sequence[Path], stage: Path, top: str, path: Path) -> None:
    """Zip them so that the same files give the same bytes, with no date, owner or disk order."""
    with zipfile.ZipFile(path, "w") as packed:
        packed.comment = COMMENT
        for member in sorted(set(members) - {stage}):
            name = f"{top}/{member.relative_to(stage)}"
            entry = zipfile.ZipInfo(f"{name}/" if member.is_dir() else name)
            kind = stat.S_IFDIR if member.is_dir() else stat.S_IFREG
            entry.external_attr = (kind | (0o755 if os.access(member, os.X_OK) else 0o644)) << 16
            if member.is_dir():
                packed.writestr(entry, b"")
                continue
            entry.compress_type, entry.file_size = zipfile.ZIP_DEFLATED, member.stat().st_size
            with member.open("rb") as source, packed.open(entry, "w") as target:
                shutil.copyfileobj(source, target)
