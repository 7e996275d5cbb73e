"""A user's Python function as a solver."""

import gc
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final

from deadheat.core.plugins import Plugin
from deadheat.core.runs import Configuration
from deadheat.running.contract import MakeRun, Request
from deadheat.running.instances import Packed
from deadheat.running.python.solver_process import SolverProcess
from deadheat.running.python.supervisor import Supervisor
from deadheat.running.result import Result

if TYPE_CHECKING:
    from deadheat.running.equipment import Equipment


@dataclass(frozen=True)
class PythonSolver:
    """A function `solve(instance, params, rng, run)`.

    `meanings` has, by parameter, what it gets in place of words such as `no` and `null`.
    """

    function: Plugin
    restart: bool = True
    parallel: bool | None = None
    meanings: dict[str, dict[str, Any]] = field(default_factory=dict)

    kind: Final = "python"
    obeys_budget = True

    @property
    def directory(self) -> Path:
        return self.function.folder

    def given(self, configuration: Configuration) -> dict[str, Any]:
        return configuration | {
            name: meanings[word]
            for name, meanings in self.meanings.items()
            if isinstance(word := configuration.get(name), str) and word in meanings
        }

    def line_to_paste(self, request: Request, written_as: str) -> str:
        return f"{self.function.name}(instance, {self.given(request.configuration)!r}, rng, run)"

    def remarks(self) -> list[str]:
        return []

    def prepare(self, equipment: "Equipment") -> MakeRun:
        return partial(Supervisor(equipment, is_users=True).run, self)

    def load(self, instance: Packed, process: SolverProcess) -> Callable[[Request], Result]:
        if process.forks is None:
            gc.disable()  # importing numpy makes little garbage
            from deadheat.running.python.forks import ForkedRuns

            gc.enable()
            process.forks = ForkedRuns(self, process)
        return process.forks.on(instance)
