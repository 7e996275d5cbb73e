"""Linux's seccomp listener, which holds chosen system calls until we have looked at them.

It needs no privilege, and Linux 5.5 or later on x86-64 or 64-bit Arm.
"""

import ctypes
import errno
import fcntl
import os
import platform
import re
import struct
import sys
from contextlib import suppress
from typing import NamedTuple

from deadheat.running.processes import LIBC

_ARCHITECTURES = {"x86_64": (0xC000003E, 317), "aarch64": (0xC00000B7, 277)}
"""Each one's name in a filter, and its number for `seccomp`."""
_CALLS = {
    "open": (2, None), "creat": (85, None), "openat": (257, 56), "openat2": (437, 437),
    "execve": (59, 221), "connect": (42, 203), "listen": (50, 201),
    "chdir": (80, 49), "readlink": (89, None), "readlinkat": (267, 78),
    "mkdir": (83, None), "mkdirat": (258, 34), "mknod": (133, None), "mknodat": (259, 33),
    "unlink": (87, None), "unlinkat": (263, 35),
    "rename": (82, None), "renameat": (264, 38), "renameat2": (316, 276),
    "link": (86, None), "linkat": (265, 37), "symlink": (88, None), "symlinkat": (266, 36),
}  # fmt: skip
_NAMES = {
    number: name
    for name, numbers in _CALLS.items()
    if (number := numbers[platform.machine() == "aarch64"]) is not None
}

_LOAD, _JUMP_IF_EQUAL, _RETURN = 0x20, 0x15, 0x06
_ALLOW, _NOTIFY = 0x7FFF0000, 0x7FC00000
_NO_NEW_PRIVILEGES, _SET_FILTER, _CONTINUE = 38, 1, 1
_KEEP_SPECULATION, _NEW_LISTENER, _IGNORE_SIGNALS_WHILE_HELD = 4, 8, 32
_RECEIVE, _SEND, _SET_FLAGS, _WAKE_ON_SAME_CORE = 0xC0502100, 0xC0182101, 0x40082104, 1
_ADD_DESCRIPTOR = 0x40182103
_CALL, _REPLY, _DESCRIPTOR = map(struct.Struct, ("QIIiIQ6Q", "QqiI", "QIIII"))
_BUFFER = ctypes.create_string_buffer(4096)
_OURS, _THEIRS = (ctypes.c_size_t * 2)(ctypes.addressof(_BUFFER), 0), (ctypes.c_size_t * 2)()
"""Each an address and a length. Only the observer's thread uses them."""


class Unreadable(OSError):
    """The system lets us hold a process's calls, but not read its memory."""


class Call(NamedTuple):
    """A system call that is being held."""

    id: int
    pid: int
    name: str
    arguments: tuple[int, ...]

    def memory(self, address: int, size: int = 4096) -> bytes:
        """Up to `size` bytes of the calling process's."""
        _OURS[1] = _THEIRS[1] = size
        _THEIRS[0] = address
        if (count := LIBC.process_vm_readv(self.pid, _OURS, 1, _THEIRS, 1, 0)) < 0:
            code = ctypes.get_errno()
            raise (Unreadable if code in (errno.EPERM, errno.ENOSYS) else OSError)(code, "")
        return ctypes.string_at(_BUFFER, count)

    def text(self, address: int) -> str:
        return os.fsdecode(self.memory(address).partition(b"\0")[0])


def is_supported() -> bool:
    release = [int(part) for part in re.findall(r"\d+", platform.release())[:2]]
    return sys.platform == "linux" and platform.machine() in _ARCHITECTURES and release >= [5, 5]


def listen() -> int | None:
    """Hold the calls of this thread and of all that it starts. Gives the listener, if it may."""
    architecture, seccomp = _ARCHITECTURES[platform.machine()]
    steps = [(_LOAD, 0, 0, 4), (_JUMP_IF_EQUAL, 0, len(_NAMES) + 1, architecture), (_LOAD, 0, 0, 0)]
    steps += [(_JUMP_IF_EQUAL, len(_NAMES) - place, 0, call) for place, call in enumerate(_NAMES)]
    steps += [(_RETURN, 0, 0, _ALLOW), (_RETURN, 0, 0, _NOTIFY)]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    program = struct.pack("HP", len(steps), ctypes.addressof(code))
    LIBC.prctl(_NO_NEW_PRIVILEGES, *map(ctypes.c_ulong, (1, 0, 0, 0)))
    for extra in (_IGNORE_SIGNALS_WHILE_HELD, 0):  # the first came with Linux 5.19
        flags = _KEEP_SPECULATION | _NEW_LISTENER | extra
        listener: int = LIBC.syscall(*map(ctypes.c_long, (seccomp, _SET_FILTER, flags)), program)
        if listener >= 0:
            with suppress(OSError):  # and this with 6.6
                fcntl.ioctl(listener, _SET_FLAGS, _WAKE_ON_SAME_CORE)
            return listener
    return None


def receive(listener: int) -> Call:
    while True:
        try:
            fcntl.ioctl(listener, _RECEIVE, held := bytearray(_CALL.size))
        except (FileNotFoundError, InterruptedError):  # its process has just gone
            continue
        fields = _CALL.unpack(held)
        return Call(fields[0], fields[1], _NAMES[fields[3]], fields[6:])


def release(listener: int, call: Call, error: int = 0) -> None:
    """Let the call go on, or fail with `error`."""
    with suppress(FileNotFoundError):
        reply = _REPLY.pack(call.id, 0, -error, 0 if error else _CONTINUE)
        fcntl.ioctl(listener, _SEND, bytearray(reply))


def answer_with(listener: int, call: Call, content: bytes) -> None:
    """Have a call that opens a file get one with this content. It needs Linux 5.9."""
    with os.fdopen(os.memfd_create("deadheat"), "wb") as file:
        os.pwrite(file.fileno(), content, 0)
        order = bytearray(_DESCRIPTOR.pack(call.id, 0, file.fileno(), 0, 0))
        with suppress(FileNotFoundError, ProcessLookupError):
            theirs = fcntl.ioctl(listener, _ADD_DESCRIPTOR, order)
            fcntl.ioctl(listener, _SEND, bytearray(_REPLY.pack(call.id, theirs, 0, 0)))
