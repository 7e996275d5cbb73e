"""The `run` that a Python solver is given."""

import math
import os
import pickle
import resource
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from deadheat.core.runs import Budget
from deadheat.running import processes
from deadheat.running.claims import describe_bad_cost
from deadheat.running.contract import Rules
from deadheat.running.limits import CORES
from deadheat.running.python.shared_trace import SharedTrace

NO_WORK = "the budget is in work, and it counts none; call run.charge(n)"
_PATIENCE = 100_000
"""Looks at `done` without any work charged, after which a solver is taken to count none."""


class Stopped(BaseException):
    """Unwinds a solver whose run is over. `except Exception` does not catch it."""


def process_clock() -> float:
    """CPU seconds of this process, its threads, and its children living or reaped."""
    reaped = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = time.process_time() + reaped.ru_utime + reaped.ru_stime
    if processes.has_children():
        seconds += processes.usage(processes.children(os.getpid()))[0]
    return seconds


def clock_of(budget: Budget) -> Callable[[], float]:
    return time.monotonic if budget.effort == "elapsed_seconds" else process_clock


def snapshot(solution: Any) -> bytes:
    return b"" if solution is None else pickle.dumps(solution, 5)


class RunContext:
    """Report each improvement, count work if you like, and return once `done` is true.

    `budget` is what the run may spend, in the unit of the experiment's budget, and `threads` is how
    many cores it has.
    """

    def __init__(self, rules: Rules, budget: Budget, shared: SharedTrace, offset: float) -> None:
        """`offset` is how far ahead of this process's CPU clock its supervisor's reading is."""
        self.budget, self.threads = budget.amount, budget.threads
        self._deadline, self._work_limit = budget.seconds, budget.work
        self._target = -math.inf if budget.target is None else budget.target
        self._is_elapsed = budget.effort == "elapsed_seconds"
        self._rules, self._sign, self._shared, self._offset = rules, rules.sign, shared, offset
        self._best = math.inf
        self._best_has_solution = self._is_paused = False
        self._idle_looks = 0
        self._surely_running_until = 0.0
        self._lock = threading.Lock()
        self._pid = os.getpid()
        self.fault, self.work = "", 0.0
        self.solved_at, self.answer = math.inf, ""
        self._cpu_started, self._started = process_clock(), time.monotonic()
        self._publish_start()

    @property
    def cpu_seconds(self) -> float:
        return process_clock() - self._cpu_started

    @property
    def elapsed_seconds(self) -> float:
        return time.monotonic() - self._started

    @property
    def done(self) -> bool:
        if self._work_limit < math.inf:
            if not self.work:
                self._idle_looks += 1
                if self._idle_looks > _PATIENCE:
                    self._refuse(NO_WORK)
            return self.work >= self._work_limit
        if (now := time.monotonic()) < self._surely_running_until:
            return False
        left = self._deadline - self._seconds()
        self._surely_running_until = now + left / CORES
        return left <= 0

    def charge(self, work: float = 1) -> None:
        if not work >= 0:
            raise ValueError(f"run.charge takes an amount of 0 or more, not {work!r}")
        if self.work > 2 * self._work_limit:
            raise Stopped
        self.work += work

    def report(self, cost: float, solution: Any = None) -> None:
        """A cost that is no better than the best so far is ignored."""
        cost = self._sign * float(cost)
        if cost > self._best or (cost == self._best and self._best_has_solution):
            return
        if not cost > -math.inf:
            self._refuse(describe_bad_cost(cost))
        if os.getpid() != self._pid:
            raise RuntimeError("run.report must be called in the solver's own process")
        with self._lock:
            now = self._seconds()
            if cost == self._best < math.inf:
                self._shared.attach(snapshot(solution))
            elif cost == math.inf:
                return
            elif now <= self._deadline and self.work <= self._work_limit:
                self._shared.improve(cost, now, self.work, snapshot(solution))
            else:
                self._shared.note_late(cost, self.work if self._work_limit < math.inf else now)
                return
            self._best, self._best_has_solution = cost, solution is not None
        if cost <= self._target:
            raise Stopped

    def solved(self, answer: object = None) -> None:
        """Say that the instance is solved. Under the time objective, that ends the run."""
        if self._rules.objective == "time":
            effort = self.work if self._work_limit < math.inf else self._seconds()
            if effort <= self.budget:
                self.solved_at, self.answer = effort, "" if answer is None else str(answer)
            raise Stopped

    @contextmanager
    def off_the_clock(self) -> Iterator[None]:
        """For importing and compiling, which a process that lasted would pay for only once."""
        if self._is_paused:
            yield
            return
        self._is_paused, self._shared.started = True, 0.0
        cpu_seconds, began = time.thread_time(), time.monotonic()
        try:
            yield
        finally:
            self._cpu_started += time.thread_time() - cpu_seconds
            self._started += time.monotonic() - began
            self._is_paused = False
            self._publish_start()

    def _publish_start(self) -> None:
        self._shared.started = (
            self._started if self._is_elapsed else self._cpu_started + self._offset
        )

    def _seconds(self) -> float:
        return self.elapsed_seconds if self._is_elapsed else self.cpu_seconds

    def _refuse(self, fault: str) -> None:
        self.fault = fault
        raise Stopped
