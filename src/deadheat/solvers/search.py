"""A built-in solver, compiled and bound to an instance."""

import math
from enum import IntEnum
from importlib import import_module
from typing import Any

import numba
import numpy as np

from deadheat.core.runs import Budget, Configuration, Outcome, Trace, Value
from deadheat.solvers.catalog import SOLVERS, built_in
from deadheat.solvers.catalog.entry import KERNELS
from deadheat.solvers.compilation import entry_point
from deadheat.solvers.engine.run import METER, UNLIMITED

_WARM_UP = Budget("work", 100_000)


def prepare(problem: str, solver: str, instance: Any) -> "CompiledSearch":
    """Compile or load the solver and try it, so that neither is ever on a run's clock."""
    search = CompiledSearch(problem, solver, instance)
    search({}, 0, _WARM_UP)
    return search


class CompiledSearch:
    """A built-in solver as a `Search`. Runs share its memory, so it serves one thread at a time."""

    def __init__(self, problem: str, solver: str, instance: Any) -> None:
        entry, kernel = SOLVERS[solver], KERNELS[problem][0]
        algorithm = import_module(f"deadheat.solvers.{entry.modules[0]}")
        self._settings_type = algorithm.Settings
        self._defaults = (
            algorithm.Settings._field_defaults
            | built_in(problem, solver).defaults
            | entry.constants
        )
        state = import_module(f"deadheat.solvers.{kernel}.neighbourhood").new_state(instance)
        self._scale = getattr(state, "scale", 1)
        self._infeasible = getattr(state, "infeasible", UNLIMITED)
        self._unbeatable = getattr(state, "unbeatable", -UNLIMITED)
        self._meters = np.zeros(1, METER)
        self._meter = self._meters[0]
        self._best = state.solution.copy()
        self._arguments = state, self._meter, self._best, algorithm.workspace(state)
        signature = tuple(map(numba.typeof, (self._settings({}), *self._arguments)))
        self._drive = entry_point(problem, solver, signature)

    def __call__(self, configuration: Configuration, seed: int, budget: Budget) -> Outcome:
        timed = budget.effort != "work"
        work_limit = UNLIMITED if timed else int(min(budget.amount, UNLIMITED))
        meter = self._meter
        self._meters.fill(0)
        meter["random"] = seed % 2**64
        meter["work_limit"] = work_limit
        meter["seconds_limit"] = budget.amount if timed else math.inf
        meter["best_cost"] = UNLIMITED
        meter["infeasible"] = self._infeasible
        target = -math.inf if budget.target is None else budget.target * self._scale
        meter["unbeatable"] = math.floor(max(self._unbeatable, min(target, self._infeasible - 1)))

        flat = self._drive(self._settings(configuration), *self._arguments)
        if not meter["spent"]:
            raise MemoryError("no room for the trace")  # nothing else in a search can fail
        return Outcome(
            Trace([cost / self._scale for cost in flat[0::3]], flat[1::3], flat[2::3]),
            self._best.astype(np.int64) if flat else None,
            float(meter["seconds"]),
            float(min(meter["work"], meter["work_limit"])),
        )

    @property
    def iterations(self) -> int:
        """How many the last run completed, in the sense of the algorithm's paper."""
        return int(self._meter["iterations"])

    def _settings(self, configuration: Configuration) -> Any:
        values = self._defaults | configuration
        kinds = self._settings_type.__annotations__
        return self._settings_type(*[_as(kind, values[name]) for name, kind in kinds.items()])


def _as(kind: Any, value: Value) -> Any:
    return kind[str(value).upper()] if issubclass(kind, IntEnum) else kind(value)
