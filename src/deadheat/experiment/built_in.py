"""Finding a built-in solver, and handing it to `running`, which may not import `solvers`."""

from dataclasses import dataclass
from typing import Any

from deadheat.core.errors import DeadheatError, suggest
from deadheat.core.runs import Search
from deadheat.solvers.catalog import SOLVERS, BuiltIn, built_in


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
    problem: str
    solver: str

    def __call__(self, instance: Any) -> Search:
        from deadheat.solvers.search import prepare  # only the solver's process pays for numba

        return prepare(self.problem, self.solver, instance)
