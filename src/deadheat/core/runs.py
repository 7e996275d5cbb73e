"""What a run is given and what it gives back. Inside deadheat every cost is minimised."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Literal, NamedTuple

Value = float | int | str | bool
Configuration = dict[str, Value]
"""The value of each active parameter."""

Effort = Literal["cpu_seconds", "elapsed_seconds", "work"]
SolverKind = Literal["built-in", "python", "command", "target-runner"]
Objective = Literal["cost", "time", "integral"]


class Status(StrEnum):
    """How a run ended. Any but `ok` is a failure."""

    OK = "ok"
    CRASHED = "crashed"
    TIMEOUT = "timeout"
    MEMORY = "memory"
    INVALID = "invalid"
    NO_SOLUTION = "no-solution"


@dataclass(frozen=True)
class Budget:
    """What one run may spend, and the limits that end it sooner.

    `wall_seconds` replaces the usual backstop for a solver that sleeps or hangs. A run that
    reaches the cost `target` has solved its instance.
    """

    effort: Effort
    amount: float
    memory_mb: float | None = None
    wall_seconds: float | None = None
    threads: int = 1
    target: float | None = None

    @property
    def seconds(self) -> float:
        """The deadline, on whichever clock the budget is in. Under `work` there is none."""
        return math.inf if self.effort == "work" else self.amount

    @property
    def work(self) -> float:
        return self.amount if self.effort == "work" else math.inf


@dataclass(frozen=True)
class Allowance:
    """What each tuning may spend: runs, or effort in the budget's unit.

    With `capping`, a tuner may stop a run that is too slow to matter.
    """

    unit: Literal["runs"] | Effort = "runs"
    amount: float = 0
    capping: bool = True

    def in_runs(self, budget: float) -> int:
        """How many whole budgets it is."""
        return int(self.amount if self.unit == "runs" else max(1, self.amount // budget))


class Trace(NamedTuple):
    """A run's improvements, in order.

    `seconds` are elapsed ones under such a budget, and otherwise CPU seconds. `work` is NaN where
    the solver counts none.
    """

    cost: list[float]
    seconds: list[float]
    work: list[float]

    @classmethod
    def empty(cls) -> "Trace":
        return cls([], [], [])

    def efforts(self, effort: Effort) -> list[float]:
        """When each improvement came, on the clock of a budget in this `effort`."""
        return self.work if effort == "work" else self.seconds


class Outcome(NamedTuple):
    """A built-in search's trace, its best solution (None if it had none), and what it spent."""

    trace: Trace
    solution: Any
    cpu_seconds: float
    work: float


Search = Callable[[Configuration, int, Budget], Outcome]
"""A built-in solver, compiled and bound to an instance: (configuration, seed, budget)."""
