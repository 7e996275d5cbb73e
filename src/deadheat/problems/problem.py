"""The interfaces of a problem: a user's own, and a built-in one."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Protocol

Generator = Callable[..., float | None]
"""`generate(path, rng, **settings)` writes an instance, and returns its optimum if known."""


class Problem(Protocol):
    """An optimisation problem: how to read an instance, and how to evaluate a solution."""

    def read(self, path: Path) -> Any:
        """The instance in a file."""

    def evaluate(self, instance: Any, solution: Any) -> float:
        """The cost of a solution that counts from 0. Raises ValueError if it is no solution."""


class BuiltInProblem(Problem, Protocol):
    """A problem that also has file formats, generators and a known mean cost.

    Generated files end in `suffix`, and the instances in a folder in any of `suffixes`.

    `first_label` is what the numbers on a `solution` line count from. A problem may also have
    `worst_cost(instance)`, if it knows the highest cost of any solution exactly.
    """

    suffix: str
    suffixes: tuple[str, ...]
    first_label: int
    generators: Mapping[str, Generator]

    def random_cost(self, instance: Any) -> float | None:
        """The exact mean cost of a solution drawn uniformly at random, if it can be had."""

    def fingerprint(self, instance: Any) -> str:
        """A digest of the content, whatever the layout of its file."""
