"""The part of a results folder that goes into an archive: what today's plan has made."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from deadheat.commands.archive.author import AuthorsPaths
from deadheat.commands.archive.contents import Contents, Input
from deadheat.core.files import sha256_of
from deadheat.core.seeds import digest
from deadheat.planning.plan import Plan
from deadheat.planning.specs import InstancesSpec, Job, TestSpec, TuneSpec
from deadheat.planning.upkeep import data_of
from deadheat.store.layout import read_json
from deadheat.store.records import RunRecord, decode
from deadheat.store.tunings import read_tuning

_MESSAGES = ("reason", "command", "output")
_Filter = Callable[[RunRecord], bool]


def cached_jobs(plan: Plan) -> list[Job]:
    """All jobs but those that publish. The archive's report is written afresh from these."""
    return [job for job in plan.jobs.values() if job not in (plan.report, plan.choices)]


def add_generated(plan: Plan, results: Path, contents: Contents) -> None:
    for job in cached_jobs(plan):
        for instance in job.spec.drawn.read() if isinstance(job.spec, InstancesSpec) else ():
            path = Path(instance.path)
            place = results / path.relative_to(plan.layout.root.absolute())
            contents.add(place, Input(path, is_named=True))
            if (note := path.with_name(f".{instance.name}.json")).exists():
                contents.made[place.with_name(note.name)] = note


def add_runs(plan: Plan, results: Path, contents: Contents, author: AuthorsPaths) -> None:
    """Add the runs, and receipts for the files as packed. The inputs must be trimmed first."""
    root, jobs = plan.layout.root, cached_jobs(plan)
    receipts = {job.output: list(read_json(job.output)) for job in jobs}
    files = {root / name for names in receipts.values() for name in names}
    filters = defaultdict[Path, list[_Filter]](list)
    for journal, is_used in _journals(jobs):
        filters[journal].append(is_used)
    for path in sorted(files | {path for path in filters if path.is_file()}):
        place = results / path.relative_to(root)
        if place not in contents.inputs and place not in contents.made:
            is_runs = path.suffix == ".jsonl"
            contents.made[place] = _runs(path, filters.get(path), author) if is_runs else path
    for output, names in receipts.items():
        checksums = {name: _sha256(results / name, contents) for name in names}
        contents.made[results / output.relative_to(root)] = receipt_for(checksums)


def receipt_for(checksums: dict[str, str]) -> bytes:
    """A receipt without the files' dates and inodes, which no copy shares."""
    return json.dumps({name: ((), checksums[name]) for name in sorted(checksums)}).encode()


def add_history(plan: Plan, results: Path, contents: Contents, author: AuthorsPaths) -> None:
    """Add what was tuned on and who has met the test set, from every folder it was run into.

    The names of earlier versions stay taken, so that no new one passes for one of them.
    """
    for mark in plan.layout.used_version("").glob("*"):
        contents.made[results / mark.relative_to(plan.layout.root)] = b""
    for home in plan.context.homes:
        for path in (*home.tuned_on.glob("[!.]*.json"), *home.tested_on.glob("[!.]*.json")):
            record = _scrubbed(read_json(path), author)
            contents.made[results / path.relative_to(home.root)] = json.dumps(record).encode()


def _journals(jobs: list[Job]) -> Iterator[tuple[Path, _Filter]]:
    """The jobs' journals, each with a test of whether its job has used a run."""
    for job in jobs:
        spec, layout = job.spec, job.spec.layout
        if type(spec) is TuneSpec:  # an ablation keeps no race
            for repeat in spec.repeats:
                yield layout.tuning_journal(repeat.journal), _in_race(spec, repeat.key)
            continue
        is_used: _Filter = bool
        if isinstance(spec, TestSpec):
            if not layout.shard(spec.key).exists():  # its runs are among a test job's
                continue
            is_used = _in_shard(layout.shard(spec.key))
        for path in (each for each in data_of(job) if layout.cache / "journals" in each.parents):
            yield from ((each, is_used) for each in (path, *path.glob("[!.]*.jsonl")))


def _in_shard(shard: Path) -> _Filter:
    with shard.open("rb") as file:
        runs = {(each["run_id"], each["cpu_model"]) for each in map(json.loads, file)}
    return lambda record: (record.run_id, record.cpu_model) in runs


def _in_race(spec: TuneSpec, key: str) -> _Filter:
    """A test for the runs of a race. That has no ids, so it goes by configuration and instance."""
    race, instances = read_tuning(spec.layout.tuning(key)).race, spec.train.members.read()
    if not race.configurations:
        return bool
    given = spec.algorithm.solver.given
    names = [digest(given(each)) for each in race.configurations]
    trials = zip(race.configuration, race.instance, strict=True)
    pairs = {(names[number - 1], instances[place].content) for number, place in trials}
    return lambda record: (digest(given(record.configuration)), record.instance) in pairs


def _runs(path: Path, filters: list[_Filter] | None, author: AuthorsPaths) -> Path | bytes:
    """A file of runs as it is packed, or its path if that is unchanged, to spare memory."""
    content, kept = path.read_bytes(), []
    for line in content.splitlines(keepends=True):
        if filters and not ((run := decode(line)) and any(each(run) for each in filters)):
            continue
        if any(f'"{name}":"'.encode() in line for name in _MESSAGES) and b'"run_id"' in line:
            fields = json.loads(line)
            fields |= {name: author.scrubbed(fields[name]) for name in _MESSAGES if name in fields}
            kept.append(json.dumps(fields, separators=(",", ":")).encode() + b"\n")
        else:
            kept.append(line)
    return path if (packed := b"".join(kept)) == content else packed


def _scrubbed(value: Any, author: AuthorsPaths) -> Any:
    """An earlier version's configuration may have held a path."""
    if isinstance(value, dict):
        return {key: _scrubbed(each, author) for key, each in value.items()}
    if isinstance(value, list):
        return [_scrubbed(each, author) for each in value]
    return author.scrubbed(value) if isinstance(value, str) and "/" in value else value


def _sha256(place: Path, contents: Contents) -> str:
    packed = contents.inputs[place].source if place in contents.inputs else contents.made[place]
    return sha256_of(packed) if isinstance(packed, Path) else hashlib.sha256(packed).hexdigest()
