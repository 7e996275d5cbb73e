"""Measuring and ending trees of processes: through /proc on Linux, else coarsely by psutil."""

import ctypes
import os
import signal
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import NoReturn

NO_PROC_VARIABLE = "DEADHEAT_NO_PROC"
"""Has Linux take the path of other systems, to test it."""
HAS_PROC = os.access(f"/proc/self/task/{os.getpid()}/children", os.R_OK) and not os.environ.get(
    NO_PROC_VARIABLE
)
if not HAS_PROC:
    from deadheat.running import without_proc

LIBC = ctypes.CDLL(None, use_errno=True)
_HOLDING_THE_GIL = ctypes.PyDLL(None)

_TICK = 1 / os.sysconf("SC_CLK_TCK")
_PAGE_MB = os.sysconf("SC_PAGE_SIZE") / 2**20
_SET_PARENT_DEATH_SIGNAL, _SET_CHILD_SUBREAPER = 1, 36
_SIGNAL_INFO, _JUST_LOOK = ctypes.create_string_buffer(256), os.WEXITED | os.WNOHANG | os.WNOWAIT


def adopt_orphans() -> None:
    """Keep a descendant in this process's tree even after its parent has gone."""
    _prctl(_SET_CHILD_SUBREAPER, 1)


def die_with_parent() -> None:
    _prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)


def in_fork(task: Callable[[], NoReturn]) -> int:
    """Gives its exit code. This process must have one thread."""
    if sys.platform != "linux":
        return os.waitstatus_to_exitcode(os.waitpid(os.fork() or task(), 0)[1])
    # A fork that starts on another core costs a third more. Python's repairs after one are for
    # other threads' locks, and cost a sixth.
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [LIBC.sched_getcpu()])
    pid = _HOLDING_THE_GIL.fork()
    if pid == 0:
        os.sched_setaffinity(0, cores)
        task()
    if pid < 0:
        raise OSError("there is no memory or process id left for a run")
    status = os.waitpid(pid, 0)[1]
    os.sched_setaffinity(0, cores)
    return os.waitstatus_to_exitcode(status)


def children(pid: int, is_threaded: bool = True) -> list[int]:
    if not HAS_PROC:
        return without_proc.children(pid)
    threads = _threads(pid) if is_threaded else [str(pid)]
    return [int(each) for t in threads for each in _read(f"/proc/{pid}/task/{t}/children").split()]


def has_threads() -> bool:
    """Besides the main one. Those that a compiled library started count too."""
    return len(_threads(os.getpid())) > 1 if HAS_PROC else without_proc.has_threads()


def has_children() -> bool:
    """One system call, since each reading of a Python solver's clock asks. On macOS, Python has no
    `os.waitid` before 3.13."""
    return bool(_HOLDING_THE_GIL.waitid(os.P_ALL, 0, _SIGNAL_INFO, _JUST_LOOK) == 0)


def walk(roots: Iterable[int]) -> Iterator[int]:
    waiting = list(roots)
    while waiting:
        pid = waiting.pop()
        yield pid
        waiting += children(pid)


def usage(roots: Iterable[int]) -> tuple[float, float]:
    """CPU seconds (with threads and reaped children) and resident MB of the trees at `roots`."""
    cpu_seconds = memory_mb = 0.0
    waiting, ask = list(roots), _ask_proc if HAS_PROC else without_proc.usage
    while waiting:  # parents first, so a child that is reaped meanwhile is never counted twice
        offspring, seconds, megabytes = ask(waiting.pop())
        waiting += offspring
        cpu_seconds += seconds
        memory_mb += megabytes
    return cpu_seconds, memory_mb


def queued_seconds(roots: Iterable[int]) -> dict[str, float]:
    """How long each thread of the trees at `roots` has been ready to run, but had no core."""
    queued = {}
    for pid in walk(roots) if HAS_PROC else ():
        for thread in _threads(pid):
            if fields := _read(f"/proc/{pid}/task/{thread}/schedstat").split():
                queued[thread] = int(fields[1]) / 1e9
    return queued


def own_queued_seconds() -> float:
    """The same for the calling thread alone."""
    fields = _read("/proc/thread-self/schedstat").split()
    return int(fields[1]) / 1e9 if fields else 0.0


def await_standstill(pids: Iterable[int]) -> None:
    """Until none of them is running, after a signal to stop; for a tenth of a second at most."""
    until = time.monotonic() + 0.1
    for pid in pids:
        while b") R " in _read(f"/proc/{pid}/stat") and time.monotonic() < until:
            time.sleep(0.0002)


def signal_all(roots: Iterable[int], number: signal.Signals) -> None:
    for pid in list(walk(roots)):
        with suppress(ProcessLookupError, PermissionError):
            os.kill(pid, number)


def end_children(spare: Iterable[int] = ()) -> float:
    """Kill and reap all descendants but the trees at `spare`. Returns their CPU seconds."""
    cpu_seconds = 0.0
    while doomed := set(children(os.getpid())).difference(spare):
        signal_all(doomed, signal.SIGKILL)
        for pid in doomed:
            spent = os.wait4(pid, 0)[2]
            cpu_seconds += spent.ru_utime + spent.ru_stime
    return cpu_seconds


def describe_exit(code: int) -> str:
    if code >= 0:
        return f"it exited with code {code}"
    return f"it was ended by signal {-code} ({signal.strsignal(-code)})"


def _threads(pid: int) -> list[str]:
    try:
        return os.listdir(f"/proc/{pid}/task")  # noqa: PTH208
    except OSError:
        return []


def _ask_proc(pid: int) -> tuple[list[int], float, float]:
    try:
        fields = _read(f"/proc/{pid}/stat").rpartition(b")")[2].split(None, 22)
        own = time.clock_gettime((~pid << 3) | 2)  # the clock that clock_getcpuclockid gives
        reaped = (int(fields[13]) + int(fields[14])) * _TICK
    except (OSError, IndexError):
        return [], 0.0, 0.0
    return children(pid, fields[17] != b"1"), own + reaped, int(fields[21]) * _PAGE_MB


def _read(path: str) -> bytes:
    try:
        descriptor = os.open(path, os.O_RDONLY)
    except OSError:  # the process has just gone
        return b""
    try:
        return os.read(descriptor, 65536)
    except OSError:
        return b""
    finally:
        os.close(descriptor)


def _prctl(option: int, value: int) -> None:
    if sys.platform == "linux":
        LIBC.prctl(option, ctypes.c_ulong(value), 0, 0, 0)
