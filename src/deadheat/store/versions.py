"""Which versions of which algorithms have met which test instances.

A version is a solver's code and budget with the configurations that it was tested in. Its label is
kept for the reader, and is no part of it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from deadheat.core.provenance import Role, VersionDescription
from deadheat.core.runs import Configuration
from deadheat.core.seeds import digest
from deadheat.experiment.instances import Instance
from deadheat.experiment.model import Experiment
from deadheat.planning.specs import Entrant, TestSpec
from deadheat.store.layout import Layout, read_json, write_json

_Keys = tuple[str, ...]


@dataclass(frozen=True)
class Version:
    """`configurations` are the digests of `values`, which are in the order of the repeats.

    `studied` says that it met the instances as a setting of a parameter study.
    """

    name: str = field(compare=False)
    code: str
    configurations: frozenset[str]
    studied: bool
    values: tuple[Configuration, ...] = field(compare=False)

    def is_part_of(self, other: "Version") -> bool:
        """More repeats add configurations, and that makes no new version. But one that was
        compared and is now only studied has been replaced, perhaps because of its results."""
        is_demoted = other.studied and not self.studied
        return (
            self.code == other.code
            and self.configurations <= other.configurations
            and not is_demoted
        )

    def differs_only_in_repeats(self, other: "Version") -> bool:
        ours, theirs = self.configurations, other.configurations
        return self.code == other.code and (ours <= theirs or theirs <= ours)


def record_meeting(spec: TestSpec, instances: Sequence[Instance]) -> None:
    """The file's name starts with the job's digest."""
    versions = list(_versions(spec.entrants, spec.repeats))
    meeting = {
        "instances": [instance.keys for instance in instances],
        "versions": [
            (v.name, v.code, sorted(v.configurations), v.studied, *v.values) for v in versions
        ],
    }
    who = digest([digest(each.code, sorted(each.configurations)) for each in versions])
    write_json(spec.layout.tested_on / f"{spec.output.stem}-{who}.json", meeting)


def others_on_record(layout: Layout, outputs: Iterable[Path]) -> list[str]:
    """The meetings that other jobs recorded. Running these jobs does not change the list."""
    own = {output.stem for output in outputs}
    return [path.stem for path in _meetings(layout) if path.stem.partition("-")[0] not in own]


def versions_that_met(
    instances: Sequence[Instance],
    entrants: Sequence[Entrant],
    experiment: Experiment,
    layout: Layout,
) -> Iterator[VersionDescription]:
    """Those of `entrants`, and all others that have met any of `instances`."""
    on_record = _on_record(layout)
    contents = {key: instance.content for instance in instances for key in instance.keys}
    met = {
        version: len(shared)
        for version, seen in on_record.items()
        if (shared := {contents[key] for keys in seen for key in keys if key in contents})
    }
    today = {key for c in experiment.classes for i in c.test.members.read() for key in i.keys}
    elsewhere = {
        version: others
        for version, seen in on_record.items()
        if (others := {keys[0] for keys in seen if today.isdisjoint(keys)})
    }
    ids: dict[Version, str] = {}
    uses = Counter[str]()
    for version, role in _roles(list(_versions(entrants, experiment.repeats)), list(met)):
        if version not in ids:
            stem = digest(version.code, version.values[:1])  # which more repeats leave as it is
            uses[stem] += 1
            ids[version] = f"{stem}-{uses[stem]}" if uses[stem] > 1 else stem
        here = len(instances) if role in ("compared", "studied") else met[version]
        others = set[str]().union(
            *(seen for each, seen in elsewhere.items() if each.differs_only_in_repeats(version))
        )
        yield VersionDescription(
            version.name, ids[version], role, here, len(others), version.code, version.values
        )


def _roles(current: list[Version], met: list[Version]) -> Iterator[tuple[Version, Role]]:
    gone = [each for each in met if not any(map(each.is_part_of, current))]
    earlier = [each for each in gone if not any(each.is_part_of(o) for o in gone if o != each)]
    compared = [each for each in current if not each.studied]
    yield from ((each, "compared") for each in {each.name: each for each in compared}.values())
    counted = [*earlier, *compared]
    for version in current:
        if not any(map(version.is_part_of, counted)):
            counted.append(version)
            yield version, "studied"
    yield from ((each, "studied earlier" if each.studied else "earlier") for each in earlier)


def _versions(entrants: Sequence[Entrant], repeats: int) -> Iterator[Version]:
    for entrant in entrants:
        if values := {digest(each): each for each in entrant.configurations(repeats)}:
            name, code = entrant.algorithm.name, entrant.algorithm.run_digest
            studied = bool(entrant.changes)
            yield Version(name, code, frozenset(values), studied, tuple(values.values()))


def _on_record(layout: Layout) -> dict[Version, set[_Keys]]:
    """The instances that each version has met."""
    met = defaultdict[Version, set[_Keys]](set)
    for meeting in map(read_json, _meetings(layout)):
        instances = list(map(tuple, meeting["instances"]))
        for name, code, digests, studied, *values in meeting["versions"]:
            met[Version(name, code, frozenset(digests), studied, tuple(values))].update(instances)
    return met


def _meetings(layout: Layout) -> list[Path]:
    return sorted(layout.tested_on.glob("[!.]*.json"))
