"""Instances, and the two sets that a class is split into."""

import json
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from deadheat.core.files import sha256_of
from deadheat.core.measures import ReferenceCosts
from deadheat.core.parameters import Choices, Range
from deadheat.core.plugins import Plugin
from deadheat.core.seeds import digest
from deadheat.experiment.code import Code


@dataclass(frozen=True)
class Instance:
    """One instance. `content` identifies it whatever its file's name or layout.

    `sha256` is of the file's bytes. An entry of an irace list may have `arguments`, and has no
    sha256 if it is no file.
    """

    name: str
    path: str
    sha256: str
    content: str
    reference_costs: ReferenceCosts
    arguments: tuple[str, ...] = ()
    features: dict[str, float] = field(default_factory=dict)
    """The numbers that a budget may depend on."""
    answer: str = ""
    """The right one under the time objective, if the references give it."""
    value: Any = None
    """What it is, if it was listed in the experiment file. `path` and `arguments` then spell it."""
    parts: tuple[tuple[str, str], ...] = ()
    """A folder's files, each with its sha256."""

    @classmethod
    def examine(cls, name: str, path: Path, problem: Any, sign: int) -> Self:
        """Reads the file through, so that a bad one is found before any solver runs."""
        sha256 = sha256_of(path)
        if problem is None:
            return cls(name, str(path), sha256, digest(sha256), ReferenceCosts())
        parsed = problem.read(path)
        content = problem.fingerprint(parsed) if hasattr(problem, "fingerprint") else sha256
        known, features = cls.measure(problem, parsed, sign)
        return cls(name, str(path), sha256, digest(content), known, features=features)

    @staticmethod
    def measure(problem: Any, parsed: Any, sign: int) -> tuple[ReferenceCosts, dict[str, float]]:
        """The costs that the problem knows, and the size if it has one."""
        if problem is None:
            return ReferenceCosts(), {}
        highest = problem.worst_cost(parsed) if hasattr(problem, "worst_cost") else None
        mean, worst = (
            None if c is None else sign * c for c in (problem.random_cost(parsed), highest)
        )
        size = problem.size(parsed) if hasattr(problem, "size") else parsed.size
        return ReferenceCosts(None, False, mean, worst), {} if size is None else {"size": size}

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        plain = cls(**fields)
        return replace(
            plain,
            reference_costs=ReferenceCosts(**fields["reference_costs"]),
            arguments=tuple(plain.arguments),
            parts=(),
        )

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"reference_costs": vars(self.reference_costs)}

    @property
    def keys(self) -> tuple[str, ...]:
        """The digests that it is remembered by.

        `content` depends on the problem that reads it, and the digest of the bytes does not.
        """
        return (
            (self.content, self.sha256) if self.sha256 and not self.arguments else (self.content,)
        )

    @property
    def files(self) -> tuple[tuple[str, str], ...]:
        return ((self.path, self.sha256),) if self.sha256 else self.parts


@dataclass(frozen=True)
class Stream:
    """Endless instances from a generator. Number i depends on the seed, the name and i alone."""

    name: str
    seed: int
    generator: str | Plugin
    settings: dict[str, Range | Choices]
    suffix: str
    code: Code
    digest: str


@dataclass(frozen=True)
class Given:
    """A set of the user's own instances."""

    instances: tuple[Instance, ...]

    def __len__(self) -> int:
        return len(self.instances)

    def read(self) -> list[Instance]:
        return list(self.instances)

    def block(self, start: int, stop: int) -> Self:
        return replace(self, instances=self.instances[start:stop])

    @property
    def digest(self) -> str:
        known = ("reference", "proven", "random_cost", "worst_cost")
        return digest(
            [
                (each.content, each.arguments, {n: getattr(each.reference_costs, n) for n in known})
                for each in self.instances
            ]
        )

    @property
    def identity(self) -> str:
        """A key that, unlike `digest`, stays the same as the set grows or gets references."""
        return self.instances[0].content

    @property
    def labels(self) -> object:
        """What the report shows of the instances, beyond what `digest` covers."""
        return [(each.name, each.sha256) for each in self.instances]


@dataclass(frozen=True)
class Drawn:
    """A set of instances that a generator draws.

    Once they are drawn, the file `listing` has each of them, or None in place of a copy.
    """

    stream: Stream
    positions: range
    listing: Path
    labels = None

    @classmethod
    def first(cls, count: int, stream: Stream, folder: Path) -> Self:
        return cls(stream, range(count), folder / f".first-{count}")

    def __len__(self) -> int:
        return len(self.positions)

    @property
    def is_listed(self) -> bool:
        try:
            self.read()
        except (OSError, ValueError):
            return False
        return True

    def read(self) -> list[Instance]:
        listed = json.loads(self.listing.read_bytes())[self.positions.start : self.positions.stop]
        found = [Instance.from_json(fields) for fields in listed if fields]
        folder = self.listing.parent.absolute()
        return [replace(each, path=str(folder / each.path)) for each in found]

    def block(self, start: int, stop: int) -> Self:
        return replace(self, positions=self.positions[start:stop])

    @property
    def digest(self) -> str:
        return digest(self.stream.digest, self.positions.start, self.positions.stop)

    @property
    def identity(self) -> str:
        return self.stream.digest


@dataclass(frozen=True)
class TrainingSet:
    """The instances that a tuner may see. It has a type of its own, so none can be mistaken."""

    members: Given | Drawn


@dataclass(frozen=True)
class TestSet:
    """The instances that verdicts rest on."""

    members: Given | Drawn
