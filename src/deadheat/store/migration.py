"""Bringing a results folder of format 1 to the present format. Every run is kept, with its id.

Each step may be repeated, so an interrupted migration is finished by the next command.
"""

import json
import os
import pickle
import shutil
import sys
from array import array
from base64 import b64decode
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from deadheat.core.files import write_file
from deadheat.core.runs import Status, Trace
from deadheat.core.seeds import digest
from deadheat.running.result import Result
from deadheat.store.code_versions import listing_of
from deadheat.store.layout import Layout, read_cached, write_json
from deadheat.store.listings import SETTLED_NS, ListedFile, as_line
from deadheat.store.records import RunRecord, decode, encode
from deadheat.store.tunings import Choice, Race, TuningRecord, write_tuning

_RESULT_FIELDS = (
    "cpu_seconds",
    "work",
    "restarts",
    "checked",
    "solution",
    "reason",
    "command",
    "output",
)
_REMADE = ("instances", "split", "tune", "first_runs", "test", "statistics", "files", "specs")
_NOTICE = (
    "{} has been upgraded, and keeps its runs. The release that made them did not follow every "
    "file that your code reads. `deadheat check` completes the list. If such a file has changed, "
    "or the changelog names your kind of solver, make them anew with --forceall."
)


def is_outdated(layout: Layout) -> bool:
    return layout.format_mark(1).exists()


def migrate(layout: Layout) -> None:
    if not is_outdated(layout):
        return
    with layout.lock():
        _list_code(layout)
        failures = {run.run_id: run for path in layout.journals() for run in _recode(path)}
        for path in layout.cache.glob("tunings/[!.]*.json"):
            with suppress(TypeError, KeyError):  # it is then made again from its journal
                write_tuning(layout.tuning(path.stem), _tuning(read_cached(path), failures))
            path.unlink()
        for path in layout.cache.glob("generated/*/.*.json"):
            if "landmarks" in (facts := read_cached(path) or {}):
                write_json(
                    path, {"sha256": facts["sha256"], "optimum": facts["landmarks"]["reference"]}
                )
        for folder in _REMADE:
            shutil.rmtree(layout.cache / folder, ignore_errors=True)
        layout.format_mark(1).unlink()
    if any(layout.code.glob("*/*.jsonl")):
        print(_NOTICE.format(layout.root), file=sys.stderr)


def _recode(journal: Path) -> list[RunRecord]:
    """Write a journal again in the present encoding, and return its failed runs."""
    records = [
        r for line in journal.read_bytes().splitlines() if (r := decode(line) or _record(line))
    ]
    write_file(journal, b"".join(map(encode, records)))
    return [each for each in records if each.result.status is not Status.OK]


def _record(line: bytes) -> RunRecord | None:
    try:
        run_id, configuration, instance, seed, cpu, wall, status, packed, *rest = json.loads(line)
        numbers = array("d", b64decode(packed)).tolist()
        count = len(numbers) // 3
        trace = Trace(numbers[:count], numbers[count : 2 * count], numbers[2 * count :])
        result = Result(Status(status), trace, **dict(zip(_RESULT_FIELDS, rest, strict=True)))
    except (ValueError, TypeError):
        return None
    return RunRecord(run_id, configuration, instance, seed, cpu, wall, result)


def _tuning(old: dict[str, Any], failures: dict[str, RunRecord]) -> TuningRecord:
    race = Race(**old["race"], incumbents=old["incumbents"])
    choice = Choice(
        old["configuration"], old["number"], old["at_edge"], len(race.cost), old["cpu_seconds"]
    )
    return TuningRecord(choice, race, [failures[run_id] for run_id, *_ in old["failures"]])


class _Stored:
    """Any object of a format-1 spec, with the fields that it had then."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return None


class _SpecReader(pickle.Unpickler):
    """Reads a spec whose classes no longer exist."""

    def find_class(self, module: str, name: str) -> Any:
        return _Stored if module.startswith("deadheat.") else super().find_class(module, name)


def _list_code(layout: Layout) -> None:
    """Write the listings. Format 1 named a version by its files, and only its specs say which."""
    found: dict[tuple[Any, ...], set[tuple[tuple[str, str, str], ...]]] = {}
    experiment_files = set()
    for path in layout.cache.glob("specs/*.pickle"):
        with path.open("rb") as file, suppress(pickle.UnpicklingError, EOFError):
            spec = _SpecReader(file).load()
            experiment_files |= {str(spec.experiment.file)} if spec.experiment else set()
            for identity, folder, files in _code_in(spec):
                named = tuple(
                    (os.path.relpath(path, folder), sha256, path) for path, sha256 in files
                )
                found.setdefault(identity, set()).add(named)
    since = SETTLED_NS + max((path.stat().st_mtime_ns for path in layout.journals()), default=0)
    for identity, versions in found.items():
        for number, named in enumerate(sorted(versions, key=lambda files: (len(files), files))):
            version = digest([(Path(path).name, sha256) for _, sha256, path in named])
            lines = [{"since": since}, *(ListedFile(*each)._asdict() for each in named)]
            write_file(listing_of(identity, number, version, layout), b"".join(map(as_line, lines)))
            write_file(layout.used_version(version), b"")
    if experiment_files:
        write_json(layout.experiment_files, sorted(experiment_files))


def _code_in(spec: Any) -> Iterator[tuple[tuple[Any, ...], Path, Any]]:
    def of_plugin(plugin: Any, files: Any) -> tuple[tuple[Any, ...], Path, Any]:
        return (os.path.relpath(plugin.path, plugin.folder), plugin.name), plugin.folder, files

    if spec.drawn and isinstance((stream := spec.drawn.stream).generator, _Stored):
        yield of_plugin(stream.generator, stream.sources.files)
    for algorithm in filter(None, [spec.algorithm, *(e.algorithm for e in spec.entrants or ())]):
        files, solver, tuner = algorithm.sources.files, algorithm.solver, algorithm.tuner
        if isinstance(problem := spec.rules.problem, _Stored):  # its files come last
            start = max(place for place, (path, _) in enumerate(files) if path == str(problem.path))
            yield of_plugin(problem, files[start:])
            files = files[:start]
        if solver.function:
            yield of_plugin(solver.function, files)
        elif solver.words:
            yield (algorithm.written_as,), solver.directory, files
        if tuner and isinstance(tuner.maker, _Stored):
            yield of_plugin(tuner.maker, tuner.sources.files)
