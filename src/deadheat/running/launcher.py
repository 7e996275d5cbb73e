"""Starting a command on a terminal, so that it prints each line when it happens, and ending it."""

import os
import resource
import select
import signal
import sys
import termios
import tty
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from deadheat.running import processes
from deadheat.running.output import Output, output_pipe


class Launcher:
    """Runs one command at a time. `others` are this process's children that are not its."""

    def __init__(self, lifeline: int, others: Collection[int]) -> None:
        self._lifeline, self._others = lifeline, others
        self._stdout, self._terminal = os.openpty()
        os.set_blocking(self._stdout, False)
        tty.setraw(self._terminal)
        self._raw = termios.tcgetattr(self._terminal)
        self._stderr, stderr = output_pipe()
        self._files = [
            (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
            # Opened by name, it becomes the controlling terminal and hangs up if we are killed.
            (os.POSIX_SPAWN_OPEN, 1, os.ttyname(self._terminal), os.O_RDWR, 0),
            (os.POSIX_SPAWN_DUP2, stderr, 2),
        ]
        self._environment = {**os.environb, b"TERM": b"dumb", b"NO_COLOR": b"1"}
        self._exits, alarm = output_pipe()
        os.set_blocking(alarm, False)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        signal.set_wakeup_fd(alarm, warn_on_full_buffer=False)
        self._poll = select.poll()
        for descriptor in (lifeline, self._stdout, self._stderr, self._exits):
            self._poll.register(descriptor, select.POLLIN)
        self._pid = 0
        self._reaped_seconds = self._seen_seconds = 0.0
        self.exit_code: int | None = None

    def start(self, words: list[str], directory: Path, cpu_limit: float | None) -> None:
        self.exit_code = None
        self._reaped_seconds = self._seen_seconds = 0.0
        termios.tcsetattr(self._terminal, termios.TCSANOW, self._raw)
        os.chdir(directory)
        self._pid = os.posix_spawnp(
            words[0],
            words,
            self._environment,
            file_actions=self._files,
            setsid=True,
            setsigdef=(signal.SIGPIPE, signal.SIGXFSZ, signal.SIGHUP),
        )
        if cpu_limit and sys.platform == "linux":  # for a solver that outlives us and the hang-up
            with suppress(OSError, ValueError):
                resource.prlimit(self._pid, resource.RLIMIT_CPU, (int(cpu_limit),) * 2)

    def wait(self, seconds: float, output: Output) -> bytes:
        """Wait for something to happen. Returns what came on stdout."""
        chunk = b""
        for descriptor, _ in self._poll.poll(seconds * 1000):
            if descriptor == self._stdout:
                chunk = output.read(descriptor)
            elif descriptor == self._stderr:
                output.read(descriptor)
            elif descriptor == self._exits:
                os.read(descriptor, 4096)
                self._reap()
            else:
                raise SystemExit  # the job has gone
        return chunk

    def usage(self) -> tuple[float, float]:
        """CPU seconds and resident MB of the command and all that it has started."""
        cpu_seconds, memory_mb = processes.usage(self._roots())
        self._seen_seconds = max(self._seen_seconds, self._reaped_seconds + cpu_seconds)
        return self._seen_seconds, memory_mb

    def terminate(self) -> None:
        processes.signal_all(self._roots(), signal.SIGTERM)

    def is_running(self) -> bool:
        return bool(self._roots())

    def end(self, output: Output) -> tuple[bytes, float]:
        """Leave no process behind. Returns the rest of stdout, and all the CPU seconds spent."""
        if self._others or processes.has_children():
            self._reaped_seconds += processes.end_children(spare=self._others)
        rest = bytearray()
        while chunk := output.read(self._stdout):
            rest += chunk
        output.drain(self._stderr)
        return bytes(rest), max(self._seen_seconds, self._reaped_seconds)

    def _roots(self) -> list[int]:
        children = processes.children(os.getpid(), has_threads=False)
        return [pid for pid in children if pid not in self._others]

    def _reap(self) -> None:
        for pid in [self._pid] if self.exit_code is None else self._roots():
            reaped, status, spent = os.wait4(pid, os.WNOHANG)
            if reaped:
                self._reaped_seconds += spent.ru_utime + spent.ru_stime
            if reaped == self._pid:
                self.exit_code = os.waitstatus_to_exitcode(status)
