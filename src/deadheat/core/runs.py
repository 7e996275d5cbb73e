"""What a run is given and what it gives back. Inside deadheat every cost is minimised."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Literal, NamedTuple

Value = float | int | str | bool
Configuration = dict[str, Value]
"""The value of each active parameter."""

Effort = Literal["cpu_seconds", "work"]


class Status(StrEnum):
    OK = "ok"
    CRASHED = "crashed"
    TIMEOUT = "timeout"
    MEMORY = "memory"
    INVALID = "invalid"
    NO_SOLUTION = "no-solution"


@dataclass(frozen=True)
class Budget:
    """`wall_seconds` replaces the usual backstop for a solver that sleeps or hangs."""

    effort: Effort
    amount: float
    memory_mb: float | None = None
    wall_seconds: float | None = None

    def limit(self, effort: Effort) -> float:
        """Infinite on the clock that the budget is not in."""
        return self.amount if effort == self.effort else math.inf


class Trace(NamedTuple):
    """Each improvement of a run, in order. `work` is NaN where the solver counts none."""

    cost: list[float]
    cpu_seconds: list[float]
    work: list[float]

    @classmethod
    def empty(cls) -> "Trace":
        return cls([], [], [])


class Outcome(NamedTuple):
    """A built-in search's trace, its best solution (None if it had none), and what it spent."""

    trace: Trace
    solution: Any
    cpu_seconds: float
    work: float


Search = Callable[[Configuration, int, Budget], Outcome]
"""A built-in solver, compiled and bound to an instance: (configuration, seed, budget)."""
