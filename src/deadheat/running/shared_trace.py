"""Memory shared with a solver's process, so that what it has reported survives its crash."""

import mmap
import struct
from array import array

from deadheat.core.runs import Trace
from deadheat.running.claims import MAX_IMPROVEMENTS

MAX_SOLUTION_BYTES = 2**27

_NUMBER = struct.Struct("d")
_ROW = struct.Struct("ddd")
# Improvements so far, and the slot and length of the best one's solution: written last, at once.
_HEAD = struct.Struct("III")
_STARTED, _ROWS = 16, 24
_SLOTS = _ROWS + MAX_IMPROVEMENTS * _ROW.size


class SharedTrace:
    """Pages are only allocated as they are written."""

    def __init__(self) -> None:
        self._memory = mmap.mmap(-1, _SLOTS + 2 * MAX_SOLUTION_BYTES)

    def clear(self) -> None:
        self._memory[:_ROWS] = bytes(_ROWS)

    @property
    def started(self) -> float:
        """The solver's process's CPU clock when the run began, or 0 before that."""
        return float(_NUMBER.unpack_from(self._memory, _STARTED)[0])

    @started.setter
    def started(self, cpu_seconds: float) -> None:
        _NUMBER.pack_into(self._memory, _STARTED, cpu_seconds)

    def improve(self, cost: float, cpu_seconds: float, work: float, solution: bytes) -> None:
        count = min(_HEAD.unpack_from(self._memory)[0], MAX_IMPROVEMENTS - 1)
        _ROW.pack_into(self._memory, _ROWS + count * _ROW.size, cost, cpu_seconds, work)
        self._publish(count + 1, solution)

    def attach(self, solution: bytes) -> None:
        self._publish(_HEAD.unpack_from(self._memory)[0], solution)

    def read(self) -> tuple[Trace, bytes]:
        count, slot, length = _HEAD.unpack_from(self._memory)
        rows = array("d", self._memory[_ROWS : _ROWS + count * _ROW.size]).tolist()
        start = _SLOTS + slot * MAX_SOLUTION_BYTES
        return Trace(rows[0::3], rows[1::3], rows[2::3]), self._memory[start : start + length]

    def _publish(self, count: int, solution: bytes) -> None:
        """Two slots take turns, so a kill in mid-copy leaves the last solution whole."""
        if len(solution) > MAX_SOLUTION_BYTES:
            raise ValueError(f"a solution may take at most {MAX_SOLUTION_BYTES >> 20} MB")
        slot = 1 - _HEAD.unpack_from(self._memory)[1]
        start = _SLOTS + slot * MAX_SOLUTION_BYTES
        self._memory[start : start + len(solution)] = solution
        self._memory[: _HEAD.size] = _HEAD.pack(count, slot, len(solution))
