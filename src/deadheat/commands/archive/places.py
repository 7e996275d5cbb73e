"""Where an experiment's files go in an archive, and its file with the paths to match.

A place is an absolute path, as if the archive were unpacked over the original.
"""

import glob
import json
import os
from collections.abc import Iterator
from itertools import count, takewhile
from pathlib import Path

import yaml

from deadheat.core.errors import DeadheatError
from deadheat.core.text import read_text
from deadheat.experiment.model import Experiment
from deadheat.resolving.context import Folder

_PLUGINS = {"problem", "solver", "generator", "tuner"}
_TABLES = {"list", "references", "published", "space", "start", "forbidden"}
_MOVABLE = _TABLES | {"files", "train", "test", "folders", "folder", "problem", "solver"}
"""The keys whose paths are in no run's id."""
_FIXED = {"generator", "tuner", "directory", "sources"}


class Places:
    """The place of each of an experiment's files.

    A file stays where the experiment names it, as a copy if that is by a link. What it names by an
    absolute path goes under `outside/`, and `text` is the experiment file that says so.
    """

    def __init__(self, experiment: Experiment) -> None:
        self._folder, self._file = experiment.folder, experiment.file
        self._moves: dict[Path, Path] = {}
        self.text = read_text(experiment.file)
        self.file = experiment.file.absolute().parent.resolve() / experiment.file.name
        self.outside: dict[Path, Path] = {}
        """The folders whose files were moved, with their places."""
        self.tables: list[Path] = []
        """The files of references, spaces and the like, which are read with the experiment."""
        edits = {}
        root = yaml.compose(self.text, yaml.SafeLoader)
        assert root
        # Relative paths come first: what they name must stay, even inside a folder that moves.
        for keys, node in sorted(_paths_in(root), key=lambda each: is_absolute(each[1].value)):
            if keys[-1] in _TABLES:
                path = Folder(self._folder).locate(node.value)
                if os.path.isfile(path):
                    self.tables.append(path)
            if (written := self._rewritten(keys, node.value)) != node.value:
                edits[node.start_mark.index, node.end_mark.index] = written
        for (start, end), written in sorted(edits.items(), reverse=True):
            anchor = self.text[start:end].split()[0] + " " if self.text[start] == "&" else ""
            quoted = json.dumps(written, ensure_ascii=False)
            self.text = self.text[:start] + anchor + quoted + self.text[end:]

    def of(self, path: str | Path) -> Path:
        path = Path(os.path.normpath(self._folder / path))
        for each in (path, *path.parents):
            if each in self._moves:
                return self._moves[each] / path.relative_to(each)
            if each == self._folder:
                break
        return path

    def moved(self, path: Path, is_alone: bool = False) -> Path:
        """The place of what is named by an absolute path. Unless it `is_alone`, a file takes along
        those beside it, which it may refer to."""
        path = Path(os.path.normpath(path))
        if path.is_relative_to(self._folder) or not self._moves.keys().isdisjoint(
            (path, *path.parents)
        ):
            return self.of(path)
        source = path if path.is_dir() else path.parent
        if source not in self.outside:
            name = source.name if source.name and source != Path.home() else "files"
            names = (name if number == 1 else f"{number}/{name}" for number in count(1))
            places = (self._folder / "outside" / each for each in names)
            taken = self.outside.values()
            self.outside[source] = next(p for p in places if p not in taken and not p.exists())
        moved = path if is_alone else source
        self._moves[moved] = self.outside[source] / moved.relative_to(source)
        return self.of(path)

    def _rewritten(self, keys: tuple[str, ...], written: str) -> str:
        if keys == ("folder",):
            if (
                is_absolute(written)
                and Folder(self._folder).locate(written).resolve() == self._folder
            ):
                return os.path.relpath(self._folder, self.file.parent)
            return written
        if is_absolute(written) and keys[-1] in _FIXED:
            raise DeadheatError(
                f"{self._file}: {'.'.join(keys)}: {written} is a path of this machine, and the "
                "runs are known by it. Give it relative to the experiment file, and run again: "
                "the runs that depend on it are made anew."
            )
        path, colon, name = written.rpartition(":") if keys[-1] in _PLUGINS else (written, "", "")
        if not path:
            return written
        plain = Path(*takewhile(lambda part: not glob.has_magic(part), Path(path).parts))
        rest, found = Path(path).relative_to(plain), Folder(self._folder).locate(str(plain))
        if is_absolute(written):
            place = self.moved(found, is_alone=keys[-1] in _TABLES - {"list"})
        else:
            place = Path(os.path.normpath(self._folder / plain))
            if ".." in plain.parts:
                self._moves[Path(os.path.normpath(found))] = place
                if colon:  # the modules beside it
                    self._moves.setdefault(place.parent, place.parent)
        if (colon or keys[-1] == "folder") and (real := found.resolve()) != place:
            self._moves[real] = place  # these two are known by where their links lead
            if colon and not self._folder.is_relative_to(real.parent):
                self._moves.setdefault(real.parent, place.parent)  # the modules beside it
        if not is_absolute(written):
            return written
        return f"{os.path.relpath(place / rest, self._folder)}{colon}{name}"


def is_absolute(written: str) -> bool:
    return written.startswith(("/", "~/"))


def _paths_in(
    node: yaml.Node, keys: tuple[str, ...] = ()
) -> Iterator[tuple[tuple[str, ...], yaml.ScalarNode]]:
    """The values that may be paths, with their keys. Names and parameters' values are none."""
    if isinstance(node, yaml.SequenceNode):
        for item in node.value:
            yield from _paths_in(item, keys)
    elif isinstance(node, yaml.MappingNode):
        if len(keys) < 3 or keys[-1] in ("files", "train", "test"):
            for key, value in node.value:
                yield from _paths_in(value, keys if key.value == "<<" else (*keys, key.value))
    elif isinstance(node, yaml.ScalarNode) and keys and keys[-1] in _MOVABLE | _FIXED:
        yield keys, node
