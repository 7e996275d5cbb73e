"""Giving a run that is timed by the wall clock some cores to itself."""

import os
import select
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from deadheat.core.errors import DeadheatError
from deadheat.running import processes
from deadheat.running.observing.reservations import Reservations, Taken
from deadheat.running.observing.watched_solver import Site


@contextmanager
def cores_to_itself(count: int, site: Site, lifeline: int) -> Iterator[None]:
    """Wait until no other run has that many of our cores, and keep this worker and its solvers to
    them. A solver then gains nothing from more threads than the budget gives it."""
    if not hasattr(os, "sched_setaffinity"):
        yield
        return
    ours, locks = os.sched_getaffinity(0), Reservations(site.locks, str(site.folder))
    if count > len(ours):
        raise DeadheatError(f"budget.threads is {count}, but this job has {len(ours)} cores.")
    try:
        while len(cores := _take(count, sorted(ours), locks)) < count:
            locks.release()
            if select.select([lifeline], [], [], 0.005 + os.getpid() % 13 / 1000)[0]:
                raise SystemExit  # the job has gone
        _confine(cores)
        yield
    finally:
        _confine(ours)
        locks.release()


def _take(count: int, cores: list[int], locks: Reservations) -> set[int]:
    taken: set[int] = set()
    for core in cores:
        if len(taken) < count:
            with suppress(Taken):
                locks.take(f"core {core} of {os.uname().nodename}")
                taken.add(core)
    return taken


def _confine(cores: set[int]) -> None:
    own = [thread.native_id for thread in threading.enumerate() if thread.native_id]
    for thread in [*own, *processes.walk(processes.children(os.getpid()))]:
        with suppress(OSError):
            os.sched_setaffinity(thread, cores)
