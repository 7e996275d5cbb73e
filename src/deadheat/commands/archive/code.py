"""The user's code in an archive: the files that its runs were seen to use, and their listings."""

import os
import re
import shlex
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from deadheat.commands.archive.author import is_shared
from deadheat.commands.archive.contents import NOT_IN_EARLIER, Contents, Input, Omission
from deadheat.commands.archive.objects import without_paths
from deadheat.commands.archive.places import Places
from deadheat.core.files import sha256_of
from deadheat.core.plugins import Plugin
from deadheat.core.used_files import is_own_code
from deadheat.experiment.code import Code
from deadheat.experiment.instances import Drawn
from deadheat.experiment.model import Experiment
from deadheat.resolving.code import identity_of
from deadheat.results.algorithms import packages_of, packages_used
from deadheat.store.archived_code import ELSEWHERE, Archived
from deadheat.store.code_versions import listing_of
from deadheat.store.layout import Layout
from deadheat.store.listings import ListedFile, as_line, read_listing

_SECRET = re.compile(r"(^|/)\.(?!\./)|\.(lic|pem|key)$|(^|/)id_(rsa|ecdsa|ed25519)$")
_MAY_BE_SECRET = "may be secret"
_MODULE_PATHS = re.compile(r"\$(?!PATH/|LD_LIBRARY_PATH/|ELSEWHERE/)")


class Piece(NamedTuple):
    """A solver, problem, generator or tuner. `origin` is its plugin, or a command as written."""

    code: Code
    origin: Plugin | str


def pieces_of(experiment: Experiment) -> Iterator[Piece]:
    found: list[tuple[Code, Plugin | str]] = [(experiment.problem_code, experiment.rules.problem)]
    for each in experiment.algorithms:
        found.append((each.code, getattr(each.solver, "function", each.written_as)))
        found += [(each.tuner.code, each.tuner.maker)] if each.tuner else []
    for members in (members for each in experiment.classes for members in each.sets):
        if isinstance(members, Drawn):
            found.append((members.stream.code, members.stream.generator))
    by_listing = {code.listing: Piece(code, origin) for code, origin in found if code.listing}
    yield from by_listing.values()


class PackedCode:
    """Adds one piece's files to `contents`, and then its listing as the archive will have it."""

    def __init__(self, piece: Piece, places: Places, contents: Contents) -> None:
        self._code, self._origin = piece
        self._places, self._contents = places, contents
        assert self._code.listing
        self._head, self._files = (
            read_listing(self._code.listing) if self._code.listing.exists() else ({}, [])
        )
        self._folder = Path(os.path.normpath(self._code.folder))
        self._links = [Path(path) for path in map(self._locate, self._files) if _is_folder(path)]
        self._projects = list(self._project_folders())
        self._placed: dict[str, Path] = {}
        self.packages = packages_used(self._code)

    def add_files(self) -> None:
        contents, origin = self._contents, self._origin
        contents.folders.add(self._folder)
        if isinstance(origin, Plugin) and origin.is_object:
            contents.made[origin.path] = without_paths(origin.path, origin.folder)
        elif isinstance(origin, Plugin):
            contents.add(self._places.of(origin.path), Input(origin.path, is_vital=True))
        for each in self._files:
            if os.path.isfile(path := self._locate(each)) and each.is_unchanged(self._folder):
                for place in self._places_of(each, Path(path)):
                    self._placed.setdefault(each.name, place)
                    contents.add(place, Input(Path(path)))
            elif _MODULE_PATHS.match(each.name):  # an unpacked archive has it off its search path
                kept = contents.search_paths / each.name[1:]
                if kept.is_file() and sha256_of(kept) == each.sha256:
                    self._placed[each.name] = kept
                    contents.add(kept, Input(kept))

    def add_listing(self, results: Path) -> None:
        if not self._head:  # a tuner that had nothing to tune
            return
        lines = [line for each in self._files if (line := self._line_for(each))]
        archived = Archived(
            [each.name for each, packed in lines if each.sha256 and not packed],
            [each.name for each, packed in lines if packed and os.access(packed, os.X_OK)],
            self.packages,
        )
        head = self._head | {"settings": self._code.settings, "archived": archived._asdict()}
        identity: object = (self._origin,)
        if isinstance(self._origin, Plugin):
            identity = identity_of(replace(self._origin, path=self._places.of(self._origin.path)))
        listing = listing_of(identity, 0, self._code.version, Layout(results))
        self._contents.made[listing] = b"".join(
            map(as_line, [head, *(each._asdict() for each, _ in lines)])
        )

    def _line_for(self, each: ListedFile) -> tuple[ListedFile, Path | None] | None:
        """A file's line in the archive, and its copy's source. Links, being copied, have none."""
        path, place = self._locate(each), self._placed.get(each.name)
        if not each.sha256:
            is_inside = not each.name.startswith(("../", "/", "$"))
            return (ListedFile(each.name, ""), None) if is_inside else None
        if _is_folder(path):
            return None
        if place:
            packed = self._contents.inputs.get(place)
            is_in_place = not place.is_relative_to(self._contents.search_paths)
            name = os.path.relpath(place, self._folder) if is_in_place else each.name
            name = f"./{name}" if is_in_place and name.startswith("$") else name
            return ListedFile(name, each.sha256), packed.source if packed and is_in_place else None
        name = each.name
        if name.startswith("../"):
            name = path if is_shared(path) else f"{ELSEWHERE}/{Path(name).name}"
        if packages_of([path]):
            return ListedFile(name, each.sha256), None
        reason = self._reason(each, path)
        sha256 = "withheld" if reason == _MAY_BE_SECRET else each.sha256  # it confirms a guess
        shown = name if name[0] in "$/" else self._contents.name_of(self._folder / name)
        self._contents.omissions.append(Omission(shown, sha256, reason))
        return ListedFile(name, sha256), None

    def _reason(self, each: ListedFile, path: str) -> str:
        if not each.is_unchanged(self._folder):
            return NOT_IN_EARLIER
        if each.name.startswith("$") or _is_installed(Path(path)) or is_shared(path):
            return "installed on the author's machine"
        is_secret = _SECRET.search(each.name) or _leads_to_secret(Path(path))
        return _MAY_BE_SECRET if is_secret else "outside the project"

    def _locate(self, each: ListedFile) -> str:
        return each.locate(self._code.folder)

    def _places_of(self, each: ListedFile, path: Path) -> Iterator[Path]:
        """The places of a file, also by every link that the code followed to it."""
        if (place := self._places.of(path)) in self._contents.inputs:
            yield place
            return
        if _is_installed(path) or _leads_to_secret(path):
            return
        by_links = [
            link / path.relative_to(link.resolve())
            for link in self._links
            if path.is_relative_to(link.resolve())
        ]
        places = [
            place
            for place in map(self._places.of, [*by_links, path])
            if any(place.is_relative_to(folder) for folder in self._projects)
            and not _SECRET.search(os.path.relpath(place, self._folder))
        ]
        is_module = _MODULE_PATHS.match(each.name) and not packages_of([str(path)])
        if not places and is_module and not is_shared(path):
            places = [self._contents.search_paths / each.name[1:]]
        yield from places

    def _project_folders(self) -> Iterator[Path]:
        """The experiment's folder, its repository, and where the file says that the code is."""
        folder, home = self._contents.folder, Path.home()
        repositories = [each for each in folder.parents if (each / ".git").exists()][:1]
        if isinstance(self._origin, Plugin):
            files = [self._origin.path]
        else:
            files = [self._folder / w for w in shlex.split(self._origin) if w.startswith("../")]
        named = [self._places.of(file).parent for file in files]
        yield from (folder, self._folder)
        yield from (each for each in repositories + named if not home.is_relative_to(each))


def _is_folder(path: str) -> bool:
    return bool(path) and Path(path).is_dir()


def _leads_to_secret(path: Path) -> bool:
    return bool(_SECRET.search(path.resolve().name))


def _is_installed(path: Path) -> bool:
    marks = (each / mark for each in path.parents for mark in ("pyvenv.cfg", "conda-meta"))
    return not is_own_code(str(path)) or any(map(os.path.exists, marks))
