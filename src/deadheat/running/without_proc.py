"""Processes as psutil shows them, for systems without Linux's /proc, such as macOS."""

import time

import psutil

_FRESH_SECONDS = 2.0
"""Too short for the system to go through all its process ids and give one out again."""


class _Parents:
    """Every process's parent. psutil asks each process for it whenever it lists children, which
    takes milliseconds. Here only those are asked that are new, or have lost their parent."""

    def __init__(self) -> None:
        self._of: dict[int, int] = {}
        self._renewed = -_FRESH_SECONDS

    def children(self, pid: int) -> list[int]:
        self._refresh()
        known = self._of
        found = [child for child, parent in list(known.items()) if parent == pid != child]
        known.update({child: _parent(child) for child in found})
        return [child for child in found if known[child] == pid]

    def _refresh(self) -> None:
        known, living = self._of, set(psutil.pids())
        if (now := time.monotonic()) > self._renewed + _FRESH_SECONDS:
            known, self._renewed = {}, now
        lost = known.keys() - living
        if lost or len(known) != len(living):
            self._of = {
                pid: known[pid] if pid in known and known[pid] not in lost else _parent(pid)
                for pid in living
            }


def _parent(pid: int) -> int:
    try:
        return psutil.Process(pid).ppid()
    except psutil.Error:
        return -1


children = _Parents().children


def usage(pid: int) -> tuple[list[int], float, float]:
    """A process's children, CPU seconds and resident MB."""
    try:
        process = psutil.Process(pid)
        with process.oneshot():
            seconds, megabytes = sum(process.cpu_times()[:4]), process.memory_info().rss / 2**20
    except psutil.Error:
        return [], 0.0, 0.0
    return children(pid), seconds, megabytes


def has_threads() -> bool:
    return psutil.Process().num_threads() > 1
