"""Memory shared with a solver's process, so that what it has reported survives its crash."""

import mmap
import os
import struct
import sys
import tempfile
from array import array

from deadheat.core.runs import Trace
from deadheat.running.claims import MAX_IMPROVEMENTS
from deadheat.running.endings import LateCost

MAX_SOLUTION_BYTES = 2**27

_NUMBER = struct.Struct("d")
_ROW = struct.Struct("ddd")
# Improvements so far, and the slot and length of the best one's solution: written last, at once.
_HEAD = struct.Struct("III")
_LATE = struct.Struct("?dd")
_STARTED, _MEGABYTES, _LATE_COST, _ROWS = 16, 24, 32, 56
_SLOTS = _ROWS + MAX_IMPROVEMENTS * _ROW.size
_SIZE = _SLOTS + 2 * MAX_SOLUTION_BYTES


class SharedTrace:
    """A run's improvements and its best solution. Pages are only allocated as they are written."""

    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor
        self._memory = mmap.mmap(descriptor, _SIZE)

    @classmethod
    def new(cls) -> "SharedTrace":
        if sys.platform == "linux":
            descriptor = os.memfd_create("trace")
        else:
            with tempfile.TemporaryFile() as file:
                descriptor = os.dup(file.fileno())
        os.ftruncate(descriptor, _SIZE)
        return cls(descriptor)

    def clear(self) -> None:
        self._memory[:_ROWS] = bytes(_ROWS)

    @property
    def started(self) -> float:
        """What the budget's clock showed when the run began; 0 while the run is off the clock."""
        return float(_NUMBER.unpack_from(self._memory, _STARTED)[0])

    @started.setter
    def started(self, seconds: float) -> None:
        _NUMBER.pack_into(self._memory, _STARTED, seconds)

    @property
    def forked_megabytes(self) -> float:
        """The memory that the run's process began with, which is not the run's own."""
        return float(_NUMBER.unpack_from(self._memory, _MEGABYTES)[0])

    @forked_megabytes.setter
    def forked_megabytes(self, megabytes: float) -> None:
        _NUMBER.pack_into(self._memory, _MEGABYTES, megabytes)

    @property
    def late_cost(self) -> LateCost | None:
        is_noted, cost, effort = _LATE.unpack_from(self._memory, _LATE_COST)
        return LateCost(cost, effort) if is_noted else None

    def note_late(self, cost: float, effort: float) -> None:
        if (known := self.late_cost) is None or cost < known.cost:
            _LATE.pack_into(self._memory, _LATE_COST, True, cost, effort)

    def improve(self, cost: float, seconds: float, work: float, solution: bytes) -> None:
        count = min(_HEAD.unpack_from(self._memory)[0], MAX_IMPROVEMENTS - 1)
        _ROW.pack_into(self._memory, _ROWS + count * _ROW.size, cost, seconds, work)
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
