"""Finding a built-in solver, and handing it to `running`, which may not import `solvers`."""

from dataclasses import dataclass
from typing import Any

from deadheat.core.errors import DeadheatError, suggest
from deadheat.core.runs import Search
from deadheat.solvers.catalog import SOLVERS, BuiltIn


def find_built_in(name: str, problem: object) -> BuiltIn:
    if name not in SOLVERS:
        raise DeadheatError(f"there is no built-in solver {name!r}. {suggest(name, SOLVERS)}")
    if problem not in SOLVERS[name].problems:
        raise DeadheatError(
            f"{name} solves {', '.join(SOLVERS[name].problems)} only. "
            "Change the problem, or give a solver of your own."
        )
    return SOLVERS[name]


@dataclass(frozen=True)
class Preparation:
    problem: str
    solver: str

    def __call__(self, instance: Any) -> Search:
        from deadheat.solvers.search import prepare  # only the solver's process pays for numba

        return prepare(self.problem, self.solver, instance)
