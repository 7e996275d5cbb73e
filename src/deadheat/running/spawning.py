"""Starting a program in a session of its own.

`os.posix_spawn` holds Python's lock until the program has started, and the thread that observes it
needs that lock to let it start. So the C library is called directly.
"""

import ctypes
import os
import signal
import sys
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from deadheat.running.processes import LIBC

_SET_DEFAULT_SIGNALS, _SET_SESSION = 0x04, 0x400 if sys.platform == "darwin" else 0x80
_ROOM = 1024
"""Bytes, for a structure whose size only the C library knows."""


def thread_limits(threads: int) -> dict[str, str]:
    """Libraries would start a thread for each core, and idle ones spin on the run's clock."""
    libraries = "OMP", "OPENBLAS", "MKL", "NUMBA"
    return {f"{each}_NUM_THREADS": str(threads) for each in libraries}


class Spawner:
    """Starts programs whose descriptors are as in `files`: each a path, or one of ours."""

    def __init__(self, files: Mapping[int, str | int]) -> None:
        self._actions, self._attributes, signals = (
            ctypes.create_string_buffer(_ROOM) for _ in range(3)
        )
        LIBC.posix_spawn_file_actions_init(self._actions)
        for theirs, ours in files.items():
            if isinstance(ours, int):
                LIBC.posix_spawn_file_actions_adddup2(self._actions, ours, theirs)
            else:
                path = os.fsencode(ours)
                LIBC.posix_spawn_file_actions_addopen(self._actions, theirs, path, os.O_RDWR, 0)
        for number in (signal.SIGPIPE, signal.SIGXFSZ, signal.SIGHUP):
            LIBC.sigaddset(signals, int(number))
        LIBC.posix_spawnattr_init(self._attributes)
        LIBC.posix_spawnattr_setsigdefault(self._attributes, signals)
        LIBC.posix_spawnattr_setflags(self._attributes, _SET_DEFAULT_SIGNALS | _SET_SESSION)

    def __call__(self, words: Sequence[str], threads: int) -> int:
        pid, arguments = ctypes.c_int(), _array(words)
        if code := LIBC.posix_spawnp(
            ctypes.byref(pid), arguments[0], self._actions, self._attributes, arguments,
            _environment(threads),
        ):  # fmt: skip
            raise OSError(code, os.strerror(code))
        return pid.value

    def __del__(self) -> None:
        LIBC.posix_spawn_file_actions_destroy(self._actions)


@cache
def _environment(threads: int) -> Any:
    """Python's order of sets is fixed too, so that a seed decides a run."""
    own = {"TERM": "dumb", "NO_COLOR": "1"} | thread_limits(threads)
    variables = {"PYTHONHASHSEED": "0"} | os.environ | own
    return _array([f"{name}={value}" for name, value in variables.items()])


def _array(words: Sequence[str]) -> Any:
    if any("\0" in word for word in words):
        raise ValueError("an argument holds a NUL character")
    return (ctypes.c_char_p * (len(words) + 1))(*map(os.fsencode, words))
