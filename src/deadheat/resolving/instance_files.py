"""The instances behind a glob, a folder, a list of paths or an irace list."""

import re
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from deadheat.core.errors import DeadheatError
from deadheat.core.files import signature_of
from deadheat.core.measures import ReferenceCosts
from deadheat.core.seeds import digest
from deadheat.core.used_files import take_files_of
from deadheat.experiment.instances import Instance
from deadheat.formats.irace.instances import read_instance_list
from deadheat.parsing.schema import MAX_INSTANCES, InstanceList
from deadheat.problems.catalog import PROBLEMS
from deadheat.problems.lookup import OPAQUE, find_problem
from deadheat.resolving.context import Context
from deadheat.resolving.listed_instances import folder_instances, listed_instances
from deadheat.store.code_versions import CodeWatch
from deadheat.store.layout import Layout, read_cached, write_json
from deadheat.store.listings import SETTLED_NS
from deadheat.store.migration import is_outdated
from deadheat.store.stand_ins import is_needed, original_sha256, stood_for

_SUFFIXES = re.compile(r"(?<=.)(\.[A-Za-z][A-Za-z0-9]{0,7})(\.(gz|xz|bz2|zip))?$")

_RECORDINGS: list[dict[Path, Instance]] = []


@contextmanager
def recording_instances() -> Iterator[dict[Path, Instance]]:
    """Collect every instance file that is found inside, with what the problem makes of it.

    That includes copies, and those that a split puts in neither set.
    """
    _RECORDINGS.append({})
    try:
        yield _RECORDINGS[-1]
    finally:
        _RECORDINGS.pop()


def archived_facts(layout: Layout, problem_key: str) -> Path:
    """What the author's machine made of each instance in an archive, by its checksum."""
    return layout.instance_facts(f"archived-{problem_key}")


def without_suffixes(name: str) -> str:
    """`tai20a.dat.gz` is tai20a, but `n50_p0.25.txt` stays n50_p0.25."""
    return _SUFFIXES.sub("", name)


class InstanceFiles:
    """Finds and examines instance files. It reads each again only after it has changed."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._memory = context.layout.instance_facts(context.problem_key)
        self._known = {} if is_outdated(context.layout) else read_cached(self._memory) or {}
        self._archived = read_cached(archived_facts(context.layout, context.problem_key)) or {}
        self._has_news = False

    @cached_property
    def _problem(self) -> Any:
        return find_problem(self._context.rules.problem)

    def find(self, written: str | list[str] | InstanceList, but: Path | None) -> list[Instance]:
        if isinstance(written, InstanceList):
            return self._from_mapping(written)
        entries = [written] if isinstance(written, str) else written
        paths = dict.fromkeys(path for entry in entries for path in self._expand(entry))
        if len(paths) > MAX_INSTANCES:
            raise DeadheatError(f"{len(paths)} files match, and {MAX_INSTANCES} is the most.")
        return [self._examine(path) for path in paths if path != but]

    def remember(self) -> None:
        context = self._context
        if self._has_news and not context.dry_run:
            if context.problem_code.listing and not context.problem_code.obstacle:
                watch = CodeWatch(context.problem_code, context.layout)
                watch.note(take_files_of(context.rules.problem))
            write_json(self._memory, self._known)

    def _expand(self, written: str) -> list[Path]:
        folder = self._context.folder
        paths = folder.expand(written)
        if folder.locate(written).is_dir() and (endings := getattr(self._problem, "suffixes", ())):
            paths = [path for path in paths if path.name.lower().endswith(endings)]
            if not paths:
                raise DeadheatError(
                    f"{written} has no {self._problem.suffix} file. For others, write {written}/*."
                )
        return paths

    def _from_mapping(self, written: InstanceList) -> list[Instance]:
        context, sign = self._context, self._context.rules.sign
        if sum(bool(each) for each in (written.list, written.instances, written.folders)) != 1:
            raise DeadheatError("give it exactly one of list, instances and folders.")
        if not written.list and context.rules.problem in PROBLEMS:
            raise DeadheatError(f"an instance of {context.rules.problem} is a file. Give `files`.")
        self._has_news |= self._problem is not None and not written.list
        if written.instances:
            return listed_instances(written.instances, self._problem, sign)
        if written.folders:
            return folder_instances(written.folders, context.folder, self._problem, sign)
        return self._from_irace_list(written)

    def _from_irace_list(self, written: InstanceList) -> list[Instance]:
        assert written.list
        folder = self._context.folder
        prefix = folder.locate(written.folder) if written.folder else None
        found = []
        for entry, arguments in read_instance_list(folder.locate(written.list), prefix):
            if folder.locate(entry).is_file() or self._context.rules.problem != OPAQUE:
                instance = self._examine(folder.locate(entry))
            else:
                name = entry.removeprefix(f"{prefix.resolve()}/") if prefix else entry
                instance = Instance(name, entry, "", digest(name), ReferenceCosts())
            if arguments and self._context.rules.problem == OPAQUE:  # they may be what defines it
                name = " ".join([instance.name, *arguments])
                instance = replace(instance, name=name, content=digest(instance.content, arguments))
            found.append(replace(instance, arguments=arguments))
        return found

    def _examine(self, path: Path) -> Instance:
        instance = self._recall_or_read(path)
        for found in _RECORDINGS:
            found[path] = instance
        return instance

    def _recall_or_read(self, path: Path) -> Instance:
        signature = list(signature_of(path))
        if (known := self._known.get(str(path))) and known[0] == signature:
            return Instance.from_json(known[1])
        name = without_suffixes(path.name)
        if self._archived and (facts := self._archived.get(original_sha256(path))):
            instance = replace(Instance.from_json(facts), name=name, path=str(path))
        elif stood_for(path):
            raise is_needed(path)
        else:
            instance = Instance.examine(name, path, self._problem, self._context.rules.sign)
        if time.time_ns() - signature[2] > SETTLED_NS:
            self._known[str(path)] = signature, instance.to_json()
            self._has_news = True
        return instance


def with_distinct_names(instances: list[Instance]) -> list[Instance]:
    """Different instances with one name are told apart by their folders, or else their suffixes."""
    for depth in range(1, 50):
        counts = Counter(instance.name for instance in instances)
        if len(counts) == len(instances):
            break
        instances = [_longer_name(i, depth) if counts[i.name] > 1 else i for i in instances]
    return instances


def _longer_name(instance: Instance, depth: int) -> Instance:
    name = "/".join(Path(instance.path).parts[-depth:])
    return replace(instance, name=" ".join([name, *instance.arguments]))
