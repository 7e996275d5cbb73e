"""Which versions of which algorithms have met which test instances.

A version is a solver's code and budget with the configurations that it was tested in. Its label is
kept for the reader, and is no part of it.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from deadheat.core.protocol import VersionFacts
from deadheat.core.seeds import digest
from deadheat.experiment.instances import Instance
from deadheat.experiment.layout import Layout, read_json, write_json
from deadheat.experiment.specs import Entrant, TestSpec


class Version(NamedTuple):
    code: str
    configurations: tuple[str, ...]

    @classmethod
    def of(cls, entrant: Entrant, repeats: int) -> "Version":
        configurations = {digest(each) for each in entrant.configurations(repeats)}
        return cls(entrant.algorithm.run_digest, tuple(sorted(configurations)))

    def is_part_of(self, other: "Version") -> bool:
        """More repeats add configurations, and that makes no new version."""
        return self.code == other.code and set(self.configurations) <= set(other.configurations)


def record_meeting(spec: TestSpec, instances: Sequence[Instance]) -> None:
    """The file's name starts with the job's digest."""
    versions = [Version.of(entrant, spec.repeats) for entrant in spec.entrants]
    meeting = {
        "instances": [key for instance in instances for key in instance.keys],
        "versions": [
            (entrant.algorithm.name, *version)
            for entrant, version in zip(spec.entrants, versions, strict=True)
        ],
    }
    write_json(spec.layout.tested_on / f"{spec.output.stem}-{digest(versions)}.json", meeting)


def others_on_record(layout: Layout, outputs: Iterable[Path]) -> list[str]:
    """The meetings that other jobs recorded. Running these jobs does not change the list."""
    own = {output.stem for output in outputs}
    return [path.stem for path in _meetings(layout) if path.stem.partition("-")[0] not in own]


def versions_that_met(
    instances: Sequence[Instance], entrants: Sequence[Entrant], repeats: int, layout: Layout
) -> tuple[VersionFacts, ...]:
    """Those of `entrants`, and then all others that have met any of `instances`."""
    current = [Version.of(entrant, repeats) for entrant in entrants]
    names, met = _on_record(instances, layout)
    earlier = [
        version
        for version in met
        if not any(map(version.is_part_of, current))
        and not any(version.is_part_of(other) for other in met if other != version)
    ]
    return (
        *(
            VersionFacts(entrant.algorithm.name, digest(version), "compared", len(instances))
            for entrant, version in zip(entrants, current, strict=True)
        ),
        *(VersionFacts(names[each], digest(each), "earlier", len(met[each])) for each in earlier),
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
        for name, code, configurations in meeting["versions"] if shared else ():
            version = Version(code, tuple(configurations))
            names.setdefault(version, name)
            met.setdefault(version, set()).update(shared)
    return names, met


def _meetings(layout: Layout) -> list[Path]:
    return sorted(layout.tested_on.glob("[!.]*.json"))
