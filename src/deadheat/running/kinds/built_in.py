"""A built-in solver, which runs in a process that lasts and keeps nothing between runs."""

import gc
import shlex
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, Final

from deadheat.core.runs import Configuration, Search
from deadheat.running.contract import MakeRun, Request
from deadheat.running.instances import Packed
from deadheat.running.python.run_context import clock_of, snapshot
from deadheat.running.python.solver_process import SolverProcess
from deadheat.running.result import Result

if TYPE_CHECKING:
    from deadheat.running.equipment import Equipment


@dataclass(frozen=True)
class BuiltInSolver:
    """A solver of the catalog on one problem. `bind` compiles it for an instance."""

    problem: str
    name: str
    bind: Callable[[Any], Search]

    kind: Final = "built-in"
    directory = None
    restart = parallel = obeys_budget = True

    def given(self, configuration: Configuration) -> object:
        return configuration

    def line_to_paste(self, request: Request, written_as: str) -> str:
        unit = "--work" if request.budget.effort == "work" else "--cpu-seconds"
        words = ["deadheat", "solve", "--problem", self.problem, "--solver", self.name]
        words += [unit, f"{request.budget.amount:.15g}", "--seed", str(request.seed)]
        for name, value in request.configuration.items():
            words += ["--set", f"{name}={f'{value:.15g}' if type(value) is float else value}"]
        return shlex.join([*words, request.instance])

    def remarks(self) -> list[str]:
        return []

    def prepare(self, equipment: "Equipment") -> MakeRun:
        return partial(equipment.built_in_supervisor.run, self)

    def load(self, instance: Packed, process: SolverProcess) -> Callable[[Request], Result]:
        # numba would import scipy, a quarter of its start-up, for a BLAS that no search uses.
        sys.modules.setdefault("scipy.linalg.cython_blas", None)  # type: ignore[arg-type]
        gc.set_threshold(200_000)  # its imports make many objects, and little garbage
        search = self.bind(instance.unpack())

        def run(request: Request) -> Result:
            process.shared_trace.started = clock_of(request.budget)()
            began = time.monotonic()
            outcome = search(request.configuration, request.seed, request.budget)
            elapsed = time.monotonic() - began
            process.shared_trace.attach(snapshot(outcome.solution))
            result = Result(trace=outcome.trace, cpu_seconds=outcome.cpu_seconds, work=outcome.work)
            result.elapsed_seconds = elapsed
            result.queued_seconds = elapsed - outcome.cpu_seconds  # it waits only for a core
            return result

        return run
