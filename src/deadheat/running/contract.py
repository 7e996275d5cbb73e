"""What the rest of deadheat tells `running`, and what it gets back."""

import math
import re
import signal
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from deadheat.core.plugins import Plugin
from deadheat.core.runs import Budget, Configuration, Search, Status, Trace
from deadheat.core.space import Space
from deadheat.running.processes import describe_exit

RESTART_SHARE = 0.05
"""An early finisher is started again while at least this share of the budget is left."""

_REQUESTS_TO_END = (signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP)


@dataclass(frozen=True)
class BuiltInSolver:
    name: str
    prepare: Callable[[Any], Search]


@dataclass(frozen=True)
class PythonSolver:
    function: Plugin
    restart: bool = True


@dataclass(frozen=True)
class CommandSolver:
    """`inputs` are the data files that its words name, or would name if they existed."""

    words: tuple[str, ...]
    directory: Path
    space: Space = field(default_factory=Space)
    pattern: re.Pattern[str] | None = None
    restart: bool = True
    inputs: tuple[Path, ...] = ()


@dataclass(frozen=True)
class TargetRunner:
    """irace's contract: the program sets its own limit, runs once, and prints its cost last."""

    words: tuple[str, ...]
    directory: Path
    space: Space = field(default_factory=Space)
    inputs: tuple[Path, ...] = ()


Solver = BuiltInSolver | PythonSolver | CommandSolver | TargetRunner


@dataclass(frozen=True)
class Rules:
    """What all runs of an experiment have in common. `problem` is a name or the user's own."""

    problem: str | Plugin
    budget: Budget
    maximize: bool = False

    @property
    def sign(self) -> int:
        return -1 if self.maximize else 1


class Request(NamedTuple):
    """`solver` is a position among the pool's solvers, and `instance` a path.

    An irace instance may come with `arguments` of its own, and need not be a file.
    """

    solver: int
    configuration: Configuration
    instance: str
    seed: int
    arguments: tuple[str, ...] = ()


@dataclass(slots=True)
class Result:
    """`checked` says that a solution was seen to have the final cost.

    `solution` is that solution as on a `solution` line, unless it is very long. `reason`,
    `command` and `output` explain a status other than `ok`. `killed` marks a crash by a signal
    that may have come from a person or a scheduler.
    """

    status: Status = Status.OK
    trace: Trace = field(default_factory=Trace.empty)
    cpu_seconds: float = 0.0
    work: float = math.nan
    restarts: int = 0
    checked: bool = False
    solution: str = ""
    reason: str = ""
    command: str = ""
    output: str = ""
    killed: bool = False

    @property
    def cost(self) -> float:
        return self.trace.cost[-1] if self.trace.cost else math.inf

    def as_plain(self) -> tuple[Any, ...]:
        """Built-in types alone, which pickle and unpickle several times faster than classes."""
        return (
            self.status.value, tuple(self.trace), self.cpu_seconds, self.work, self.restarts,
            self.checked, self.solution, self.reason, self.command, self.output,
        )  # fmt: skip

    @classmethod
    def from_plain(cls, plain: Sequence[Any]) -> "Result":
        return cls(Status(plain[0]), Trace(*plain[1]), *plain[2:])

    def fail(self, status: Status, reason: str) -> None:
        """The first failure stands, unless the run turns out invalid, which voids its trace."""
        if status is Status.INVALID:
            self.trace, self.checked, self.solution = Trace.empty(), False, ""
        if self.status is Status.OK or status is Status.INVALID:
            self.status, self.reason = status, reason

    def crash(self, exit_code: int) -> None:
        """A shell passes on its child's death by signal n as the exit code 128 + n."""
        self.killed = (-exit_code if exit_code < 0 else exit_code - 128) in _REQUESTS_TO_END
        self.fail(Status.CRASHED, describe_exit(exit_code))
