"""When to look at a running solver again, and when it has to be stopped."""

import os
import time

from deadheat.core.runs import Budget, Status

CORES = os.cpu_count() or 1
WORK_BACKSTOP_SECONDS = 3600
RESTART_SHARE = 0.05
"""An early finisher is started again while at least this share of the budget is left."""


class Limits:
    """The wall-clock backstop and the memory limit of one run."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._last_look = time.monotonic()
        self._wall_seconds = 0.0

    def resume(self) -> None:
        """The time since the last look was ours, such as for reading the instance."""
        self._last_look = time.monotonic()

    def breach(self, cpu_seconds: float, memory_mb: float) -> tuple[Status, str] | None:
        now = time.monotonic()
        # A longer gap means that we were suspended too, which is not the solver's doing.
        self._wall_seconds += min(now - self._last_look, 1.0)
        self._last_look = now
        if (limit := self._budget.memory_mb) and memory_mb > limit:
            return Status.MEMORY, f"it used {memory_mb:.0f} MB, and memory_mb is {limit:g}"
        if self._wall_seconds > backstop(self._budget, cpu_seconds):
            return Status.TIMEOUT, (
                f"it was still going after {self._wall_seconds:.1f} s on the wall clock and "
                f"{cpu_seconds:.2f} s of CPU time; budget.wall_seconds sets this limit"
            )
        return None


def backstop(budget: Budget, cpu_seconds: float) -> float:
    """Wall seconds after which a run that has used `cpu_seconds` is taken to hang."""
    if budget.wall_seconds:
        return budget.wall_seconds
    if budget.effort != "work":
        return 10 * budget.amount + 10
    return min(10 * cpu_seconds + 10, WORK_BACKSTOP_SECONDS)


def pause(seconds_left: float) -> float:
    """The longest wait in which a solver on every core cannot get far past its deadline."""
    return min(0.02, max(0.001, seconds_left / CORES))


def grace(budget: Budget) -> float:
    """Seconds past the deadline in which a solver may still hand over its solution."""
    return min(0.2 + 0.05 * budget.amount, 2.0) if budget.effort != "work" else 0.5
