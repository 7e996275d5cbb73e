"""The built-in solvers, generators and tuners, as an experiment finds and names them."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from deadheat.core.errors import DeadheatError, suggest
from deadheat.core.runs import Search
from deadheat.solvers.catalog import SOLVERS, BuiltIn, built_in

VERSIONS_FILE = Path(__file__).with_name("built_in_versions.json")
"""Each built-in's `version`, which is in the cache keys, and a digest of its seeded `output`."""


def version_of(*name: str) -> str:
    """The version of `solver PROBLEM NAME`, `generator PROBLEM NAME` or `tuner NAME`."""
    return _versions()[" ".join(name)]["version"]


@cache
def _versions() -> dict[str, dict[str, str]]:
    return dict(json.loads(VERSIONS_FILE.read_bytes()))


def find_built_in(name: str, problem: object) -> BuiltIn:
    if name not in SOLVERS:
        raise DeadheatError(f"there is no built-in solver {name!r}. {suggest(name, SOLVERS)}")
    if problem not in SOLVERS[name].problems:
        fitting = ", ".join(other for other in SOLVERS if problem in SOLVERS[other].problems)
        way_out = (
            f"For {problem}, take one of {fitting}." if fitting else "Give a solver of your own."
        )
        raise DeadheatError(f"{name} solves {', '.join(SOLVERS[name].problems)} only. {way_out}")
    return built_in(str(problem), name)


@dataclass(frozen=True)
class Preparation:
    """A built-in solver's way to bind itself to an instance, which `running` can be handed."""

    problem: str
    solver: str

    def __call__(self, instance: Any) -> Search:
        from deadheat.solvers.search import prepare  # only the solver's process pays for numba

        return prepare(self.problem, self.solver, instance)
