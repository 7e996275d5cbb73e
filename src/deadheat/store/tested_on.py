"""Which versions of which algorithms have met which test instances.

A version is a solver's code and budget with the configurations that it was tested in. Its label is
kept for the reader, and is no part of it.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from deadheat.core.provenance import Role, VersionDescription
from deadheat.core.runs import Configuration
from deadheat.core.seeds import digest
from deadheat.experiment.instances import Instance
from deadheat.store.layout import Layout, write_json
from deadheat.store.tuned_on import read_lasting

_Keys = tuple[str, ...]


@dataclass(frozen=True)
class Version:
    """One version of an algorithm.

    `configurations` are the digests of `values`, which are in the order of the repeats.
    `studied` says that it met the instances as a setting of a parameter study. `solver` is a
    digest of how the experiment names its solver, which stays as the code is edited.
    """

    name: str = field(compare=False)
    code: str
    configurations: frozenset[str]
    studied: bool
    values: tuple[Configuration, ...] = field(compare=False)
    solver: str = field(compare=False, default="")

    @classmethod
    def of(
        cls,
        name: str,
        code: str,
        configurations: list[Configuration],
        studied: bool,
        solver: str = "",
    ) -> Self:
        values = {digest(each): each for each in configurations}
        return cls(name, code, frozenset(values), studied, tuple(values.values()), solver)

    def is_part_of(self, other: "Version") -> bool:
        """Whether `other` is this version, perhaps with the configurations of more repeats.

        One that was compared and is now only studied has been replaced, perhaps because of its
        results.
        """
        is_demoted = other.studied and not self.studied
        return (
            self.code == other.code
            and self.configurations <= other.configurations
            and not is_demoted
        )

    def differs_only_in_repeats(self, other: "Version") -> bool:
        ours, theirs = self.configurations, other.configurations
        return self.code == other.code and (ours <= theirs or theirs <= ours)


Tested = tuple[Sequence[Instance], Sequence[Version]]
"""A class's test instances, and the versions that the experiment runs on them."""


def record_meeting(
    job_key: str, versions: Sequence[Version], instances: Sequence[Instance], layout: Layout
) -> None:
    """Note that these versions have met these instances, in a file named after the job's key."""
    versions = [each for each in versions if each.values]
    meeting = {
        "instances": [instance.keys for instance in instances],
        "solvers": {each.name: each.solver for each in versions},
        "versions": [
            (v.name, v.code, sorted(v.configurations), v.studied, *v.values) for v in versions
        ],
    }
    who = digest([digest(each.code, sorted(each.configurations)) for each in versions])
    write_json(layout.tested_on / f"{job_key}-{who}.json", meeting)


def others_on_record(homes: Sequence[Layout], job_keys: Container[str]) -> list[str]:
    """The meetings that other jobs recorded. Running these jobs does not change the list."""
    own = (path for path in _meetings(homes[:1]) if path.stem.partition("-")[0] not in job_keys)
    return [path.stem for path in (*own, *_meetings(homes[1:]))]


def versions_that_met(
    instances: Sequence[Instance],
    current: Sequence[Version],
    others: Sequence[Tested],
    homes: Sequence[Layout],
) -> Iterator[VersionDescription]:
    """The `current` ones, and all the rest that have met any of `instances`.

    `others` are the other classes' instances and versions. What one of them tests today, as on the
    same instances at another budget, is no earlier meeting.
    """
    on_record, beside = _on_record(homes)
    contents = {key: instance.content for instance in instances for key in instance.keys}
    tested = [({key for each in own for key in each.keys}, versions) for own, versions in others]
    met = {}
    for version, seen in on_record.items():
        in_use = [keys for keys, versions in tested if any(map(version.is_part_of, versions))]
        before = (keys for keys in seen if all(each.isdisjoint(keys) for each in in_use))
        if shared := {contents[key] for keys in before for key in keys if key in contents}:
            met[version] = len(shared)
    today = set(contents).union(*(keys for keys, _ in tested))
    elsewhere = {
        version: unused
        for version, seen in on_record.items()
        if (unused := {keys[0] for keys in seen if today.isdisjoint(keys)})
    }
    ids: dict[Version, str] = {}
    uses = Counter[str]()
    for version, role in _roles([each for each in current if each.values], list(met)):
        if role == "earlier" and not _has_successor(version, current, beside[version]):
            role = "left out"
        if version not in ids:
            stem = digest(version.code, version.values[:1])  # which more repeats leave as it is
            uses[stem] += 1
            ids[version] = f"{stem}-{uses[stem]}" if uses[stem] > 1 else stem
        here = len(instances) if role in ("compared", "studied") else met[version]
        unused = set[str]().union(
            *(seen for each, seen in elsewhere.items() if each.differs_only_in_repeats(version))
        )
        yield VersionDescription(
            version.name, ids[version], role, here, len(unused), version.code, version.values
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


def _has_successor(gone: Version, current: Sequence[Version], beside: set[Version]) -> bool:
    """Whether an algorithm has its name now, or a new one its solver. Format 1 names no solver."""
    return any(
        each.name == gone.name
        or (gone.solver in ("", each.solver) and not any(map(each.differs_only_in_repeats, beside)))
        for each in current
        if not each.studied
    )


def _on_record(
    homes: Sequence[Layout],
) -> tuple[dict[Version, set[_Keys]], dict[Version, set[Version]]]:
    """The instances that each version has met, and the versions that were tested beside it."""
    met, beside = defaultdict[Version, set[_Keys]](set), defaultdict[Version, set[Version]](set)
    for meeting in map(read_lasting, _meetings(homes)):
        instances, solvers = list(map(tuple, meeting["instances"])), meeting.get("solvers", {})
        versions = [
            Version(name, code, frozenset(digests), studied, tuple(values), solvers.get(name, ""))
            for name, code, digests, studied, *values in meeting["versions"]
        ]
        compared = {each for each in versions if not each.studied}
        for version in versions:
            met[version].update(instances)
            beside[version] |= compared
    return met, beside


def _meetings(homes: Sequence[Layout]) -> list[Path]:
    return [path for home in homes for path in sorted(home.tested_on.glob("[!.]*.json"))]
