"""The versions of code that came in an archive.

An archive holds no installed package and no program of the system. Its runs stand whether or not
those are here, but more runs join them only if all is as the author had it.
"""

import json
import os
import shlex
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from deadheat.core.seeds import digest
from deadheat.experiment.code import Code, DeclaredFile
from deadheat.store.layout import Layout
from deadheat.store.listings import ListedFile, read_listing
from deadheat.store.stand_ins import stood_for

ELSEWHERE = "$ELSEWHERE"
"""Starts the name of a file whose place was the author's own. No search path leads to it."""


class Archived(NamedTuple):
    """What an archive adds to the head of a listing.

    That is the names of the files that were `left_out` and of those that are `executable`, and the
    version of each Python package.
    """

    left_out: Sequence[str] = ()
    executable: Sequence[str] = ()
    packages: dict[str, str] | None = None


def archived_version(
    identity: object,
    folder: Path,
    settings: object,
    declared: Sequence[DeclaredFile],
    layout: Layout,
) -> Code | None:
    """The version in an archive whose packed files are unchanged, if there is one.

    It makes them executable again, which not every way of unpacking does.
    """
    for listing in sorted((layout.code / digest(identity)).glob("00000-*.jsonl")):
        try:
            archived = Archived(**_head(listing)["archived"])
            head, files = read_listing(listing)
        except (ValueError, TypeError, KeyError):
            continue
        differing = [each for each in files if not each.is_unchanged(folder)]
        if (
            head["settings"] == digest(settings)
            and {each.name for each in differing} <= set(archived.left_out)
            and {each.sha256 for each in files} >= {each.sha256 for each in declared}
        ):
            for name in archived.executable:
                _make_executable(folder / name)
            version = listing.stem.partition("-")[2]
            obstacle = _obstacle(differing, folder, layout) if differing else ""
            return Code(version, listing, folder, head["settings"], obstacle=obstacle)
    return None


def as_archived(code: Code) -> Archived:
    """What an archive says of the code. Empty unless it came in one."""
    if code.listing is None or not code.listing.exists():
        return Archived()
    return Archived(**_head(code.listing).get("archived", {}))


def _head(listing: Path) -> Any:
    with listing.open("rb") as file:
        return json.loads(file.readline() or "{}")


def _make_executable(path: Path) -> None:
    if not os.access(path, os.X_OK):
        with suppress(OSError):  # the check of a program tells of that
            path.chmod(path.stat().st_mode | 0o111)


def _obstacle(differing: Sequence[ListedFile], folder: Path, layout: Layout) -> str:
    name, path = differing[0].name, differing[0].locate(folder)
    name = name.split("/", 1)[1] if name[0] == "$" else name
    cause = f"{name} is missing, and the archive's runs were made with it"
    if os.path.isfile(path) and not stood_for(path):
        cause = f"{name} is another build or version than the archive's runs were made with"
    others = f" ({len(differing):,} files differ in all)" if differing[1:] else ""
    return (
        f"{cause}{others}, so no new run can join them. The report needs none, and the "
        "archive's README lists the author's files. To discard the archive's runs "
        "and have all made anew with what is here:\n"
        f"  {shlex.join(['rm', '-r', str(layout.cache), str(layout.code)])}"
    )
