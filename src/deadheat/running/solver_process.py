"""The lasting process in which a Python solver, or the built-in ones, run."""

import faulthandler
import math
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any, NamedTuple, NoReturn

from deadheat.core.errors import DeadheatError
from deadheat.core.runs import Configuration, Search, Trace
from deadheat.running import processes
from deadheat.running.channel import Channel
from deadheat.running.contract import (
    RESTART_SHARE,
    BuiltInSolver,
    PythonSolver,
    Rules,
    Solver,
)
from deadheat.running.instances import Packed
from deadheat.running.run_context import NO_WORK, Run, Stopped, process_clock, snapshot
from deadheat.running.shared_trace import SharedTrace


class Ending(NamedTuple):
    """How a run ended. A Python solver's trace and solution are on the board instead."""

    cpu_seconds: float
    work: float
    restarts: int = 0
    fault: str = ""
    crash: str = ""
    reusable: bool = True
    trace: Trace | None = None
    solution: bytes = b""


def serve(
    rules: Rules,
    solvers: Sequence[Solver],
    channel: Channel,
    board: SharedTrace,
    output: int,
    terminal: str,
) -> NoReturn:
    """Take over a freshly forked process, and answer each message until the channel closes."""
    try:
        _isolate(channel, output, terminal)
        host = _Host(rules, solvers, board)
        while True:
            for method, *arguments in channel.receive():
                try:
                    answer = getattr(host, method)(*arguments)
                except DeadheatError as error:
                    answer = error
                sys.stdout.flush()
                channel.send(tuple(answer) if isinstance(answer, Ending) else answer)
    except EOFError:
        os._exit(0)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


def _isolate(channel: Channel, output: int, terminal: str) -> None:
    os.setsid()
    processes.die_with_parent()
    processes.adopt_orphans()
    signal.set_wakeup_fd(-1)
    for number in (signal.SIGCHLD, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)
    os.dup2(output, 1)
    os.dup2(output, 2)
    os.closerange(3, channel.fileno())
    os.closerange(channel.fileno() + 1, 4096)
    # The terminal hangs up on the solver's children if all of deadheat is killed.
    os.open(terminal, os.O_RDWR)
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    faulthandler.enable()


class _Host:
    def __init__(self, rules: Rules, solvers: Sequence[Solver], board: SharedTrace) -> None:
        self._rules, self._solvers, self._board = rules, solvers, board
        self._instances: dict[str, Packed] = {}
        self._searches: dict[tuple[int, str], Search] = {}
        self._solve: Callable[..., Any] | None = None

    def forget(self) -> None:
        self._instances.clear()
        self._searches.clear()

    def load(self, index: int, path: str, packed: Packed) -> None:
        """Everything that is off the clock: importing, compiling, receiving the instance."""
        solver = self._solvers[index]
        if isinstance(solver, BuiltInSolver):
            self._searches[index, path] = solver.prepare(packed.unpack())
            return
        assert isinstance(solver, PythonSolver)
        self._instances[path] = packed
        if self._solve is None:
            os.chdir(solver.function.folder)
            self._solve = solver.function.load()
            self._new_rng = import_module("numpy.random").default_rng  # commands need no numpy

    def run(self, index: int, path: str, configuration: Configuration, seed: int) -> Ending:
        solver = self._solvers[index]
        if isinstance(solver, PythonSolver):
            return self._run_python(solver, self._instances[path], configuration, seed)
        self._board.started = process_clock()
        outcome = self._searches[index, path](configuration, seed, self._rules.budget)
        solution = snapshot(outcome.solution)
        return Ending(outcome.cpu_seconds, outcome.work, trace=outcome.trace, solution=solution)

    def _run_python(
        self, solver: PythonSolver, packed: Packed, configuration: Configuration, seed: int
    ) -> Ending:
        assert self._solve
        budget, restarts, crash = self._rules.budget, 0, ""
        threads = threading.active_count()
        instance, rng = packed.unpack(), self._new_rng(seed)
        run = Run(self._rules, self._board)
        try:
            while True:
                work_before = run.work
                self._solve(instance, dict(configuration), rng, run)
                if budget.effort == "work" and run.work == work_before:
                    run.fault = "" if run.work else NO_WORK
                    break
                if (
                    not solver.restart
                    or getattr(run, budget.effort) > (1 - RESTART_SHARE) * budget.amount
                ):
                    break
                restarts += 1
                instance, rng = packed.unpack(), self._new_rng([seed, restarts])
        except Stopped:
            pass
        except BaseException as error:
            crash = f"it raised {type(error).__name__}: {error}"[:500]
            assert error.__traceback__
            traceback.print_exception(type(error), error, error.__traceback__.tb_next)
        # Whatever it left running would spend the next run's budget.
        reusable = threading.active_count() <= threads and not processes.has_children()
        work = float(run.work) or math.nan
        return Ending(run.cpu_seconds, work, restarts, run.fault, crash, reusable)
