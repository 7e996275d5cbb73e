"""The `run` that a Python solver is given."""

import math
import os
import pickle
import resource
import threading
import time
from typing import Any

from deadheat.running import processes
from deadheat.running.claims import describe_bad_cost
from deadheat.running.contract import Rules
from deadheat.running.limits import CORES
from deadheat.running.shared_trace import SharedTrace

NO_WORK = "the budget is in work, and it counts none; call run.charge(n)"
_PATIENCE = 100_000
"""Looks at `done` without any work charged, after which a solver is taken to count none."""


class Stopped(BaseException):
    """Unwinds a solver that goes on regardless. `except Exception` does not catch it."""


def process_clock() -> float:
    """CPU seconds of this process, its threads, and its children living or reaped."""
    reaped = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = time.process_time() + reaped.ru_utime + reaped.ru_stime
    if processes.has_children():
        seconds += processes.usage(processes.children(os.getpid()))[0]
    return seconds


def snapshot(solution: Any) -> bytes:
    return b"" if solution is None else pickle.dumps(solution, 5)


class Run:
    """Report each improvement, count work if you like, and return once `done` is true."""

    def __init__(self, rules: Rules, board: SharedTrace) -> None:
        self._deadline = rules.budget.limit("cpu_seconds")
        self._work_limit = rules.budget.limit("work")
        self._sign, self._board = rules.sign, board
        self._best = math.inf
        self._best_has_solution = False
        self._idle_looks = 0
        self._surely_running_until = 0.0
        self._lock = threading.Lock()
        self._pid = os.getpid()
        self.fault = ""
        self.work = 0.0
        self._started = board.started = process_clock()

    @property
    def cpu_seconds(self) -> float:
        return process_clock() - self._started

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
        left = self._deadline - self.cpu_seconds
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
            now = self.cpu_seconds
            in_time = now <= self._deadline and self.work <= self._work_limit
            if cost < self._best and in_time:
                self._board.improve(cost, now, self.work, snapshot(solution))
            elif cost == self._best < math.inf:
                self._board.attach(snapshot(solution))
            else:
                return
            self._best, self._best_has_solution = cost, solution is not None

    def _refuse(self, fault: str) -> None:
        self.fault = fault
        raise Stopped
