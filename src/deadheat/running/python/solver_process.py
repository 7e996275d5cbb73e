"""The lasting process of one Python solver, or of all the built-in ones.

A user's solver gets a new interpreter, so that it meets no module of a problem or another solver:
`python -m deadheat.running.python.solver_process TERMINAL`.
"""

import faulthandler
import os
import signal
import sys
import traceback
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import TYPE_CHECKING, NoReturn, Protocol

from deadheat.core.errors import DeadheatError
from deadheat.running import processes
from deadheat.running.contract import Request, Rules
from deadheat.running.instances import Packed
from deadheat.running.python.shared_trace import SharedTrace
from deadheat.running.result import Result

if TYPE_CHECKING:
    from deadheat.running.python.forks import ForkedRuns

CONNECTION, SHARED_TRACE = 3, 4
"""The descriptors that it starts with, besides its output."""


class OutdatedWarmUp(DeadheatError):
    """A run has changed what was imported or compiled for it in advance, and so does not count."""


class Loadable(Protocol):
    """A solver that runs in such a process."""

    def load(self, instance: Packed, process: "SolverProcess") -> Callable[[Request], Result]:
        """Do all that is off the clock, and give the function that makes a run on the instance."""


class SolverProcess:
    """What the supervisor may ask. `is_spent` says that the process must not make another run."""

    def __init__(self, shared_trace: SharedTrace) -> None:
        self.shared_trace = shared_trace
        self.forks: ForkedRuns | None = None
        self.is_spent = False
        self._runs: dict[tuple[int, str], Callable[[Request], Result]] = {}

    def brief(self, rules: Rules, is_observed: bool, may_warm_up: bool) -> None:
        self.rules, self.is_observed, self.may_warm_up = rules, is_observed, may_warm_up

    def forget(self) -> None:
        self._runs.clear()

    def load(self, solver: Loadable, request: Request, instance: Packed) -> None:
        self._runs[request.solver, request.instance_key] = solver.load(instance, self)

    def run(self, request: Request) -> tuple[Result, bool]:
        return self._runs[request.solver, request.instance_key](request), self.is_spent


def serve(terminal: str) -> NoReturn:
    """Answer each message until the connection closes."""
    try:
        _isolate(terminal)
        connection, process = Connection(CONNECTION), SolverProcess(SharedTrace(SHARED_TRACE))
        while True:
            method, *arguments = connection.recv()
            try:
                answer = getattr(process, method)(*arguments)
            except DeadheatError as error:
                answer = error
            sys.stdout.flush()
            connection.send(answer)
    except (EOFError, ConnectionError):
        os._exit(0)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


def _isolate(terminal: str) -> None:
    processes.die_with_parent()
    processes.adopt_orphans()
    signal.set_wakeup_fd(-1)
    for number in (signal.SIGCHLD, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)
    for descriptor in (CONNECTION, SHARED_TRACE):
        os.set_inheritable(descriptor, False)
    # The terminal hangs up on the solver's children if all of deadheat is killed.
    os.open(terminal, os.O_RDWR)
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    faulthandler.enable()


if __name__ == "__main__":
    serve(sys.argv[1])
