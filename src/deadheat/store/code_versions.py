"""The versions of a user's code, each a listing of the files that it has been seen to use.

A listing grows as runs use more files. A version is current while all that it lists is unchanged.
When none is, the code gets a new version, and so its runs get new ids.
"""

import fcntl
import json
import os
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from deadheat.core.errors import DeadheatError
from deadheat.core.files import signature_of
from deadheat.core.seeds import digest
from deadheat.core.used_files import UsedFile
from deadheat.experiment.code import Code, DeclaredFile
from deadheat.store import search_paths
from deadheat.store.journal import whole_lines
from deadheat.store.layout import Layout
from deadheat.store.listings import (
    SETTLED_NS,
    ListedFile,
    as_line,
    content_of,
    parse_line,
    read_listing,
)
from deadheat.store.originals import has_changed_in_original
from deadheat.store.stand_ins import is_needed, stood_for


def current_version(
    identity: object,
    folder: Path,
    settings: object,
    declared: Sequence[DeclaredFile],
    layout: Layout,
) -> Code:
    """The version whose files are all unchanged, or else a new one.

    `identity` tells this code from all other, and `settings` decide what is `declared`.
    """
    home, wanted = layout.code / digest(identity), digest(settings)
    listings = sorted(home.glob("[!.]*.jsonl"))
    for listing in listings:
        if _is_current(listing, identity, folder, wanted, declared):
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
    files = map(parse_line, code.listing.read_bytes().split(b"\n")[1:-1])
    return list(filter(os.path.isfile, (each.locate(code.folder) for each in files)))


def was_observed(code: Code) -> bool:
    """Whether its listing has seen it run. Format 1 listed only the files that it could guess."""
    if code.listing is None or not code.listing.exists():
        return True
    return "settings" in read_listing(code.listing)[0] or _observed_mark(code.listing).exists()


def _observed_mark(listing: Path) -> Path:
    return listing.with_suffix(".observed")


class CodeWatch:
    """Adds to a version's listing, and stops a job rather than mix two versions in one result."""

    def __init__(self, code: Code, layout: Layout) -> None:
        self._code, self._results = code, f"{layout.root.absolute()}/"
        self._listed: dict[str, ListedFile] = {}
        self._read_up_to, self._is_marked = 0, False
        self._head: dict[str, Any] = {"settings": code.settings, "since": time.time_ns()}
        if code.listing is None or code.obstacle:
            return
        for path in (code.listing, layout.used_version(code.version)):
            path.parent.mkdir(parents=True, exist_ok=True)
        layout.used_version(code.version).touch()
        for each in code.declared:
            if content_of(each.path) != each.sha256:
                raise changed(each.path)
        self._add(
            UsedFile(each.path, signature_of(each.path), each.on_path) for each in code.declared
        )
        for listed in self._listed.values():
            if not listed.is_unchanged(code.folder):
                raise changed(listed.locate(code.folder) or listed.path)

    def note(self, files: Sequence[UsedFile]) -> None:
        """List these files. Call it before the run that used them is kept."""
        if self._code.obstacle:
            raise DeadheatError(self._code.obstacle)
        if files and self._code.listing:
            self._add(each for each in files if not each.path.startswith(self._results))
        if self._code.listing and "settings" not in self._head and not self._is_marked:
            _observed_mark(self._code.listing).touch()
            self._is_marked = True

    def _add(self, files: Iterable[UsedFile]) -> None:
        assert self._code.listing
        with self._code.listing.open("a+b") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            lines = whole_lines(file, self._read_up_to)
            if not (lines or self._read_up_to):
                file.write(as_line(self._head))
            elif not self._read_up_to:
                self._head = json.loads(lines.pop(0))
            self._listed |= {each.name: each for each in map(parse_line, lines)}
            new = [(used, line) for used in files if (line := self._line_for(used))]
            for used, line in new:
                if self._may_have_been_missed(used):
                    file.write(as_line(line._replace(sha256="", signature=())._asdict()))
                    raise DeadheatError(
                        f"{used.path} is newer than the runs that were made so far, which may have "
                        "gone without it. Start again, and they are made anew."
                    )
            file.write(b"".join(as_line(line._asdict()) for _, line in new))
            file.flush()
            self._read_up_to = file.seek(0, os.SEEK_END)

    def _may_have_been_missed(self, new: UsedFile) -> bool:
        """A listing without settings is of format 1, which followed only some files."""
        if not (new.signature and (new.is_sought_unseen or "settings" not in self._head)):
            return False
        return bool(self._head["since"] < new.signature[1] <= time.time_ns())

    def _line_for(self, used: UsedFile) -> ListedFile | None:
        known = self._listed.get(name := self._name_of(used))
        if known and used.signature and tuple(known.signature) == used.signature:
            return None
        sha256 = content_of(used.path) if used.signature or used.is_link else ""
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

    def _name_of(self, used: UsedFile) -> str:
        if name := search_paths.name_of(used, self._listed):
            return name
        folder, real = self._code.folder, os.path.realpath(self._code.folder)
        name = os.path.relpath(used.path, real if used.path.startswith(f"{real}/") else folder)
        return f"./{name}" if name.startswith("$") else name


def changed(path: str) -> DeadheatError:
    if stood_for(path):
        return is_needed(path)
    return DeadheatError(
        f"{path} changed while the experiment was under way. Start again to use it as it is now. "
        'If a solver writes to it, name it "{scratch}/NAME".'
    )


def _is_current(
    listing: Path, identity: object, folder: Path, settings: str, declared: Sequence[DeclaredFile]
) -> bool:
    """Whether a listing is whole and all that it lists unchanged. Without settings it suits any."""
    try:
        head, files = read_listing(listing)
        return (
            head.get("settings", settings) == settings
            and all(each.is_unchanged(folder) for each in files)
            and {each.sha256 for each in files}.issuperset(each.sha256 for each in declared)
            and not has_changed_in_original(files, folder, str(identity))
        )
    except (ValueError, TypeError, AttributeError):
        return False
