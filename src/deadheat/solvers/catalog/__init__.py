"""The built-in solvers: their papers, spaces and defaults. Nothing here imports numba.

Costs are kept out of the parameters, so that one space suits any class of a problem's instances.
"""

from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path

from deadheat.core.expressions import Expression
from deadheat.core.parameters import Parameter
from deadheat.core.runs import Configuration
from deadheat.core.space import Space
from deadheat.solvers.catalog import bit_strings, general
from deadheat.solvers.catalog.entry import KERNELS

SOLVERS = {entry.name: entry for entry in general.ENTRIES + bit_strings.ENTRIES}


@dataclass(frozen=True)
class BuiltIn:
    """A built-in solver's space and defaults on one problem."""

    name: str
    space: Space
    defaults: Configuration


@cache
def built_in(problem: str, solver: str) -> BuiltIn:
    own = import_module(f"deadheat.solvers.{KERNELS[problem][0]}.defaults")
    ranges = own.RANGES.get(solver, {})
    options = [option for option in SOLVERS[solver].options if problem in option.problems]
    parameters = [
        Parameter(o.name, ranges.get(o.name, o.domain), Expression(o.when) if o.when else None)
        for o in options
    ]
    defaults = {option.name: option.default for option in options} | own.DEFAULTS.get(solver, {})
    return BuiltIn(solver, Space(tuple(parameters)), defaults)


def source_files(problem: str, solver: str) -> list[Path]:
    """The files that decide the result of a configuration of this solver on this problem."""
    root = Path(__file__).parents[1]
    names = "search", "operations", "engine", *SOLVERS[solver].modules, *KERNELS[problem]
    patterns = [name + ending for name in names for ending in (".py", "/[a-z]*.py")]
    return sorted(p for each in patterns for p in root.glob(each) if p.stem != "defaults")
