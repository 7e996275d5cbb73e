"""A run's result, as it goes from the solver's process to the journal."""

import math
import signal
from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import Any

from deadheat.core.runs import Budget, Status, Trace
from deadheat.core.used_files import UsedFile
from deadheat.running.processes import describe_exit

_REQUESTS_TO_END = (signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP)


@dataclass(slots=True)
class Result:
    """What a run found and what it spent."""

    status: Status = Status.OK
    trace: Trace = field(default_factory=Trace.empty)
    cpu_seconds: float = 0.0
    work: float = math.nan
    elapsed_seconds: float = 0.0
    reported_seconds: float = 0.0
    """The time that a target-runner printed after its cost."""
    restarts: int = 0
    checked: bool = False
    """A solution was seen to have the final cost."""
    solution: str = ""
    """That solution as on a `solution` line."""
    solved_at: float = math.inf
    """Under the time objective, the effort at which the instance was solved."""
    answer: str = ""
    late: bool = False
    """It kept its best cost to itself until after the deadline."""
    reason: str = ""
    """With `command` and the end of its `output`, this explains a failure or a late cost."""
    command: str = ""
    output: str = ""

    # These are for the worker and the job, and are not kept.
    killed: bool = False
    """It crashed by a signal that may have come from a person or a scheduler."""
    queued_seconds: float = 0.0
    """How long it was ready to run, but had no core."""
    first_start_seconds: float = math.inf
    """The CPU time of its first start, if that ended by itself."""
    seems_cut_short: bool = False
    """That start ended when its time was up on the wall clock, having long waited for a core."""
    used: tuple[UsedFile, ...] = ()
    """The solver's files that its worker has not told of before."""
    used_by_problem: tuple[UsedFile, ...] = ()

    @property
    def cost(self) -> float:
        return self.trace.cost[-1] if self.trace.cost else math.inf

    def spent(self, budget: Budget) -> float:
        """The effort in the budget's unit."""
        amount: float = self.reported_seconds or getattr(self, budget.effort)
        return amount if amount > 0 else 0.0

    def fail(self, status: Status, reason: str) -> None:
        """The first failure stands, unless the run turns out invalid, which voids its trace."""
        if status is Status.INVALID:
            self.trace, self.checked, self.solution = Trace.empty(), False, ""
            self.solved_at, self.answer = math.inf, ""
        if self.status is Status.OK or status is Status.INVALID:
            self.status, self.reason = status, reason

    def crash(self, exit_code: int, advice: str = "") -> None:
        """A shell passes on its child's death by signal n as the exit code 128 + n."""
        self.killed = (-exit_code if exit_code < 0 else exit_code - 128) in _REQUESTS_TO_END
        self.fail(Status.CRASHED, describe_exit(exit_code) + advice)

    def __reduce__(self) -> tuple[Any, ...]:
        """Built-in types pickle several times faster than classes."""
        return _rebuilt, (self.status.value, tuple(self.trace), *_PLAIN_FIELDS(self))


_PLAIN_FIELDS = attrgetter(*[each.name for each in fields(Result)][2:])


def _rebuilt(status: str, trace: tuple[list[float], ...], *rest: Any) -> Result:
    return Result(Status(status), Trace(*trace), *rest)
