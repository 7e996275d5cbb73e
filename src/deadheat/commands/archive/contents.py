"""What is to go into an archive, and what is left out of it."""

import fnmatch
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from deadheat.core.errors import DeadheatError
from deadheat.store.stand_ins import original_sha256, stand_in_for, stood_for

NOT_IN_EARLIER = "not in an earlier archive"


@dataclass(frozen=True)
class Options:
    """The author's choices for an archive.

    They are the files to `add` and to go `without`, the most `megabytes` of code and data, and
    whether files may name the author's folders.
    """

    add: Sequence[str]
    without: Sequence[str]
    megabytes: float
    keep_paths: bool


class Input(NamedTuple):
    """A file of the user's.

    Without a vital one the experiment cannot be read. One that the experiment names has a stand-in
    if it is left out.
    """

    source: Path
    is_named: bool = False
    is_vital: bool = False


class Omission(NamedTuple):
    """A file that the experiment uses and the archive lacks, and why."""

    name: str
    sha256: str
    reason: str


@dataclass
class Contents:
    """An archive's `inputs`, and the files that deadheat `made`, by their places."""

    folder: Path
    inputs: dict[Path, Input] = field(default_factory=dict)
    made: dict[Path, Path | bytes] = field(default_factory=dict)
    folders: set[Path] = field(default_factory=set)
    omissions: list[Omission] = field(default_factory=list)

    @property
    def search_paths(self) -> Path:
        """The place for modules that runs found by a variable such as PYTHONPATH."""
        return self.folder / "search-paths"

    def add(self, place: Path, new: Input) -> None:
        old = self.inputs.get(place, new)
        if not old.source.samefile(new.source):
            raise DeadheatError(
                f"{old.source} and {new.source} would both be {self.name_of(place)} in the "
                "archive, which holds no links. Rename one of them."
            )
        self.inputs[place] = Input(
            new.source, old.is_named or new.is_named, old.is_vital or new.is_vital
        )

    def name_of(self, place: Path) -> str:
        return os.path.relpath(place, self.folder)

    def leave_out(self, place: Path, reason: str) -> None:
        source, is_named, is_vital = self.inputs.pop(place)
        if is_vital:
            raise DeadheatError(
                f"{source} cannot be left out ({reason}), since the experiment cannot be read "
                "without it. Let it in, or take it out of the experiment."
            )
        self.omissions.append(Omission(self.name_of(place), original_sha256(source), reason))
        if is_named:
            self.made[place] = stand_in_for(self.omissions[-1].sha256)

    def trim(self, options: Options) -> None:
        """Leave out what the author asks, and then the largest files until the rest fit."""
        for pattern in options.without:
            plain = os.path.normpath(pattern)
            matches = [
                place
                for place in self.inputs
                if any(fnmatch.fnmatch(self.name_of(place), plain + end) for end in ("", "/*"))
            ]
            if not matches:
                raise DeadheatError(
                    f"--without {pattern} matches no file of the archive. Give it relative to "
                    "the experiment's folder."
                )
            for place in matches:
                self.leave_out(place, "by the author's choice")
        for place in [place for place, each in self.inputs.items() if stood_for(each.source)]:
            self.leave_out(place, NOT_IN_EARLIER)
        sizes = {place: each.source.stat().st_size for place, each in self.inputs.items()}
        excess = sum(sizes.values()) - options.megabytes * 1e6
        for place in sorted(sizes, key=lambda place: (-sizes[place], place)):
            if excess > 0 and not self.inputs[place].is_vital:
                self.leave_out(place, f"over the limit of {options.megabytes:g} MB in all")
                excess -= sizes[place]
