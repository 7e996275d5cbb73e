"""The types with which the catalog describes a solver."""

from dataclasses import dataclass, field

from deadheat.core.parameters import Choices, Range
from deadheat.core.runs import Configuration, Value

KERNELS = {
    "qap": ("qap", "vectors"),
    "tsp": ("tsp",),
    "maxsat": ("maxsat", "bits", "vectors"),
    "nk": ("landscape", "bits", "vectors"),
    "trap": ("landscape", "bits", "vectors"),
}
"""For each problem, the package of `solvers` that has its operations, then what that uses."""

EVERY_PROBLEM = tuple(KERNELS)
BIT_STRINGS = tuple(problem for problem, packages in KERNELS.items() if "bits" in packages)


@dataclass(frozen=True)
class Option:
    """A parameter. A problem's `defaults.py` may give it another default or range."""

    name: str
    domain: Range | Choices
    default: Value
    meaning: str
    when: str | None = None
    problems: tuple[str, ...] = EVERY_PROBLEM


@dataclass(frozen=True)
class CatalogEntry:
    """A built-in solver's name, paper and parameters, and the problems that it fits.

    `modules` names the one with its `Settings`, then the helpers that it imports.

    `constants` are settings that tell apart the solvers that share a module.
    """

    name: str
    summary: str
    paper: str
    modules: tuple[str, ...]
    options: tuple[Option, ...]
    problems: tuple[str, ...] = EVERY_PROBLEM
    constants: Configuration = field(default_factory=dict)
