"""What deadheat needs to know of a problem."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Protocol

Generator = Callable[..., float | None]
"""`generate(path, rng, **settings)` writes an instance, and returns any optimum that it plants."""


class Problem(Protocol):
    def read(self, path: Path) -> Any:
        """The instance in a file."""

    def evaluate(self, instance: Any, solution: Any) -> float:
        """The cost of a solution that counts from 0. Raises ValueError if it is no solution."""


class BuiltInProblem(Problem, Protocol):
    """`first_label` is what the numbers on a `solution` line count from."""

    suffix: str
    first_label: int
    generators: Mapping[str, Generator]

    def random_cost(self, instance: Any) -> float:
        """The exact mean cost of a solution drawn uniformly at random."""

    def fingerprint(self, instance: Any) -> str:
        """A digest of the content, whatever the layout of its file."""
