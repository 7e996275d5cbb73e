"""What a system call means for the files and servers that a run uses."""

import ctypes
import os
import socket

from deadheat.running.observing.accesses import Accesses
from deadheat.running.observing.seccomp import Call

_HERE = -100
"""In place of a folder's descriptor: the working folder."""
_NO_CONTENT = os.O_DIRECTORY | getattr(os, "O_PATH", 0)
_SYSTEM_SOCKETS = ("/nscd/", "/systemd/", "/sss/", "/dev/log", "/.X11-unix/", "/dbus/")
_DNS = 53


def note(call: Call, accesses: Accesses) -> None:
    first, second, third, fourth = call.arguments[:4]
    match call.name:
        case "open":
            _open(accesses, _path(call, _HERE, first), second)
        case "openat":
            _open(accesses, _path(call, first, second), third)
        case "openat2":
            _open(accesses, _path(call, first, second), _word(call, third))
        case "execve":
            is_bare = "/" not in call.text(_word(call, second))
            accesses.execute(_path(call, _HERE, first), is_bare)
        case "creat":
            accesses.write(_path(call, _HERE, first))
        case "link" | "symlink":
            accesses.write(_path(call, _HERE, second))
        case "linkat":
            accesses.write(_path(call, third, fourth))
        case "symlinkat":
            accesses.write(_path(call, second, third))
        case "unlink":
            accesses.remove(_path(call, _HERE, first))
        case "unlinkat":
            accesses.remove(_path(call, first, second))
        case "rename":
            accesses.remove(_path(call, _HERE, first))
            accesses.write(_path(call, _HERE, second))
        case "renameat" | "renameat2":
            accesses.remove(_path(call, first, second))
            accesses.write(_path(call, third, fourth))
        case "bind":
            accesses.serves = accesses.serves or bool(_address(call))
        case "connect":
            accesses.server = accesses.server or _address(call)


def _open(accesses: Accesses, path: str, flags: int) -> None:
    if flags & _NO_CONTENT:
        return
    is_fresh = flags & (os.O_TRUNC | os.O_EXCL) or (
        flags & os.O_CREAT and not os.path.lexists(path)
    )
    if flags & os.O_WRONLY or is_fresh:
        accesses.write(path, reads_too=bool(flags & os.O_RDWR) and not flags & os.O_APPEND)
    elif flags & os.O_APPEND:
        accesses.write(path)
    else:
        accesses.read(path, may_write=bool(flags & os.O_RDWR))


def _path(call: Call, folder: int, address: int) -> str:
    path = call.text(address)
    if not path.startswith("/"):
        descriptor = ctypes.c_int(folder).value
        link = "cwd" if descriptor == _HERE else f"fd/{descriptor}"
        path = f"{os.readlink(f'/proc/{call.pid}/{link}')}/{path}"  # noqa: PTH115
    if "/." not in path and "//" not in path:
        return path
    before, up, after = path.rpartition("/../")
    return os.path.normpath(f"{os.path.realpath(before + up)}/{after}" if up else path)


def _word(call: Call, address: int) -> int:
    return int.from_bytes(call.memory(address, 8), "little")


def _address(call: Call) -> str:
    """Empty for the services that any program may ask, such as for a user's or a host's name."""
    address = call.memory(call.arguments[1], min(call.arguments[2], 128))
    family, port = int.from_bytes(address[:2], "little"), int.from_bytes(address[2:4], "big")
    if family == socket.AF_UNIX:
        name = os.fsdecode(address[2:].strip(b"\0").partition(b"\0")[0])
        return "" if any(each in name for each in _SYSTEM_SOCKETS) else f"the socket {name}"
    is_internet = family in (socket.AF_INET, socket.AF_INET6)
    return f"a server at port {port}" if is_internet and port != _DNS else ""
