"""Instances that are no single file: values listed in the experiment file, and folders."""

import glob
import itertools
import math
from pathlib import Path
from typing import Any

from deadheat.core.errors import DeadheatError
from deadheat.core.files import sha256_of
from deadheat.core.seeds import digest
from deadheat.experiment.instances import Instance
from deadheat.parsing.scalars import Typed
from deadheat.parsing.schema import MAX_INSTANCES
from deadheat.resolving.context import Folder

Listed = Typed | dict[str, Typed]


def listed_instances(
    given: list[Listed] | dict[str, list[Typed]], problem: Any, sign: int
) -> list[Instance]:
    """The instances that the file lists. A mapping of lists stands for all their combinations."""
    if isinstance(given, dict):
        if (count := math.prod(map(len, given.values()))) > MAX_INSTANCES:
            raise DeadheatError(
                f"that makes {count:,} instances, and {MAX_INSTANCES:,} is the most."
            )
        given = [dict(zip(given, row, strict=True)) for row in itertools.product(*given.values())]
    if len({tuple(each) if isinstance(each, dict) else () for each in given}) > 1:
        raise DeadheatError("its instances have different keys. Give all the same, in one order.")
    return [_of_value(each, problem, sign) for each in given]


def _of_value(given: Listed, problem: Any, sign: int) -> Instance:
    if isinstance(given, dict):
        value: Any = {key: _plain(each) for key, each in given.items()}
        name = " ".join(f"{key}={each.text}" for key, each in given.items())
        words = [each.text for each in given.values()]
        features = {key: each for key, each in value.items() if type(each) in (int, float)}
    else:
        value, name, words, features = _plain(given), given.text, [given.text], {}
    content = digest("listed", value)
    known, size = Instance.measure(problem, problem.read(value) if problem else None, sign)
    return Instance(
        name, words[0], "", content, known, tuple(words[1:]), size | features, value=value
    )


def _plain(typed: Typed) -> Any:
    return str(typed.value) if isinstance(typed.value, str) else typed.value


def folder_instances(written: str, home: Folder, problem: Any, sign: int) -> list[Instance]:
    """The folders of a glob, each known by the names and contents of its visible files."""
    names = glob.glob(written, root_dir=home.path, recursive=True)  # noqa: PTH207  # skips hidden
    if not (folders := [path for name in sorted(names) if (path := home.locate(name)).is_dir()]):
        raise DeadheatError(f"no folder matches {written}. Write one such as data/*.")
    if len(folders) > MAX_INSTANCES:
        raise DeadheatError(f"{len(folders)} folders match, and {MAX_INSTANCES} is the most.")
    return [_of_folder(folder, problem, sign) for folder in folders]


def _of_folder(folder: Path, problem: Any, sign: int) -> Instance:
    parts = tuple((str(file), sha256_of(file)) for file in Folder(folder).expand("."))
    content = digest([(str(Path(path).relative_to(folder)), sha256) for path, sha256 in parts])
    known, size = Instance.measure(problem, problem.read(folder) if problem else None, sign)
    return Instance(folder.name, str(folder), "", content, known, features=size, parts=parts)
