"""Which versions of which algorithms have met which test instances.

A version is a solver's code and budget with the configurations that it was tested in. Its label is
kept for the reader, and is no part of it.
"""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from deadheat.core.protocol import VersionFacts
from deadheat.core.seeds import digest
from deadheat.experiment.instances import Instance
from deadheat.experiment.layout import Layout, read_json, write_json
from deadheat.experiment.specs import Entrant, TestSpec


class Version(NamedTuple):
    """`studied` says that it met the instances as a setting of a parameter study."""

    code: str
    configurations: frozenset[str]
    studied: bool

    @property
    def digest(self) -> str:
        return digest(self.code, sorted(self.configurations))

    def is_part_of(self, other: "Version") -> bool:
        """More repeats add configurations, and that makes no new version. But one that was
        compared and is now only studied has been replaced, perhaps because of its results."""
        is_demoted = other.studied and not self.studied
        return (
            self.code == other.code
            and self.configurations <= other.configurations
            and not is_demoted
        )


def record_meeting(spec: TestSpec, instances: Sequence[Instance]) -> None:
    """The file's name starts with the job's digest."""
    named = list(_versions(spec.entrants, spec.repeats))
    meeting = {
        "instances": [key for instance in instances for key in instance.keys],
        "versions": [(name, v.code, sorted(v.configurations), v.studied) for name, v in named],
    }
    who = digest([version.digest for _, version in named])
    write_json(spec.layout.tested_on / f"{spec.output.stem}-{who}.json", meeting)


def others_on_record(layout: Layout, outputs: Iterable[Path]) -> list[str]:
    """The meetings that other jobs recorded. Running these jobs does not change the list."""
    own = {output.stem for output in outputs}
    return [path.stem for path in _meetings(layout) if path.stem.partition("-")[0] not in own]


def versions_that_met(
    instances: Sequence[Instance], entrants: Sequence[Entrant], repeats: int, layout: Layout
) -> Iterator[VersionFacts]:
    """Those of `entrants`, and all others that have met any of `instances`."""
    current = list(_versions(entrants, repeats))
    names, met = _on_record(instances, layout)
    gone = [each for each in met if not any(each.is_part_of(now) for _, now in current)]
    earlier = [each for each in gone if not any(each.is_part_of(o) for o in gone if o != each)]
    compared = dict.fromkeys((name, each) for name, each in current if not each.studied)
    for name, version in compared:
        yield VersionFacts(name, version.digest, "compared", len(instances))
    counted = [*earlier, *(version for _, version in compared)]
    for name, version in current:
        if not any(map(version.is_part_of, counted)):
            counted.append(version)
            yield VersionFacts(name, version.digest, "studied", len(instances))
    for version in earlier:
        yield VersionFacts(names[version], version.digest, "earlier", len(met[version]))


def _versions(entrants: Sequence[Entrant], repeats: int) -> Iterator[tuple[str, Version]]:
    for entrant in entrants:
        if configurations := frozenset(map(digest, entrant.configurations(repeats))):
            algorithm = entrant.algorithm
            yield (
                algorithm.name,
                Version(algorithm.run_digest, configurations, bool(entrant.changes)),
            )


def _on_record(
    instances: Sequence[Instance], layout: Layout
) -> tuple[dict[Version, str], dict[Version, set[str]]]:
    """Each version's label, and the contents of those among `instances` that it has met."""
    contents = {key: instance.content for instance in instances for key in instance.keys}
    names: dict[Version, str] = {}
    met: dict[Version, set[str]] = {}
    for meeting in map(read_json, _meetings(layout)):
        shared = {contents[key] for key in meeting["instances"] if key in contents}
        for name, code, configurations, studied in meeting["versions"] if shared else ():
            version = Version(code, frozenset(configurations), studied)
            names.setdefault(version, name)
            met.setdefault(version, set()).update(shared)
    return names, met


def _meetings(layout: Layout) -> list[Path]:
    return sorted(layout.tested_on.glob("[!.]*.json"))
