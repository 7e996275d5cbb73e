"""Starting a command on a terminal, so that it prints each line when it happens, and ending it."""

import os
import resource
import select
import shlex
import signal
import sys
import tempfile
import termios
import time
import tty
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from deadheat.core.errors import DeadheatError
from deadheat.running import processes
from deadheat.running.observing.observer import Observer
from deadheat.running.output import Output, output_pipe
from deadheat.running.result import Result
from deadheat.running.spawning import Spawner


class Launcher:
    """Runs one command at a time. `others` are this process's children that are not its."""

    def __init__(self, observer: Observer, lifeline: int, others: Collection[int]) -> None:
        self._observer, self._others = observer, others
        self._stdout, self._terminal = os.openpty()
        os.set_blocking(self._stdout, False)
        tty.setraw(self._terminal)
        self._raw = termios.tcgetattr(self._terminal)
        self._stderr, stderr = output_pipe()
        nothing = os.open(os.devnull, os.O_RDONLY)
        # Opened by name, it becomes the controlling terminal and hangs up if we are killed.
        self._spawner = Spawner({0: nothing, 1: os.ttyname(self._terminal), 2: stderr})
        self._exits, alarm = output_pipe()
        os.set_blocking(alarm, False)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        signal.set_wakeup_fd(alarm, warn_on_full_buffer=False)
        self._poll = select.poll()
        for descriptor in (lifeline, self._stdout, self._stderr, self._exits):
            self._poll.register(descriptor, select.POLLIN)

    @contextmanager
    def scratch_folder(self, words: Sequence[str]) -> Iterator[str]:
        """A folder for one start alone, made only for a command that asks for one."""
        if not any("{scratch}" in word for word in words):
            yield ""
            return
        with tempfile.TemporaryDirectory(prefix="deadheat-", ignore_cleanup_errors=True) as folder:
            self._observer.overlook(folder)
            yield folder

    def start(
        self, words: list[str], directory: Path, threads: int, cpu_limit: float | None = None
    ) -> None:
        self.exit_code: int | None = None
        self.stderr = b""
        """The end of what came on it."""
        self._reaped_seconds = self._seen_seconds = 0.0
        self._queued: dict[str, float] = {}
        self._stopped_at: tuple[float, float] | None = None
        self._ended_at, self._is_ended = 0.0, False
        termios.tcsetattr(self._terminal, termios.TCSANOW, self._raw)
        os.chdir(directory)
        self._began = self._looked_at = time.monotonic()
        try:
            self._pid = self._observer.spawn(self._spawner, words, threads)
        except (OSError, ValueError) as error:
            raise DeadheatError(f"cannot start {shlex.join(words)}: {error}") from None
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
                self.stderr = self.stderr[-4096:] + output.read(descriptor)
            elif descriptor == self._exits:
                os.read(descriptor, 4096)
                self._reap()
            else:
                raise SystemExit  # the job has gone
        return chunk

    @property
    def is_due_a_look(self) -> bool:
        return time.monotonic() - self._looked_at >= 0.02

    def look(self) -> tuple[float, float]:
        """CPU seconds and resident MB of the command and all that it has started."""
        roots, self._looked_at = self._roots(), time.monotonic()
        self._queued |= processes.queued_seconds(roots)
        return self._usage(roots)

    def cpu_seconds(self) -> float:
        return self._usage(self._roots())[0]

    def elapsed_seconds(self) -> float:
        return (self._ended_at or time.monotonic()) - self._began

    def stop_clocks(self) -> None:
        """The time that it takes to end a command is not the command's."""
        self._stopped_at = self.cpu_seconds(), self.elapsed_seconds()

    def add_spending_to(self, result: Result) -> None:
        cpu_seconds, elapsed = self._stopped_at or (self._seen_seconds, self.elapsed_seconds())
        result.cpu_seconds += cpu_seconds
        result.elapsed_seconds += elapsed
        result.queued_seconds += sum(self._queued.values())

    @contextmanager
    def suspended(self, output: Output) -> Iterator[tuple[list[int], bytes]]:
        """Gives the command's processes, and all that they had printed until they stood still."""
        pids = list(processes.walk(self._roots()))
        processes.signal_all(self._roots(), signal.SIGSTOP)
        try:
            processes.await_standstill(pids)
            yield pids, self._rest(output)
        finally:
            processes.signal_all(self._roots(), signal.SIGCONT)

    def terminate(self) -> None:
        processes.signal_all(self._roots(), signal.SIGTERM)

    def is_running(self) -> bool:
        return bool(self._roots())

    def end(self, output: Output) -> bytes:
        """Leave no process behind. Returns the rest of stdout."""
        if self._others or processes.has_children():
            self._reaped_seconds += processes.end_children(spare=self._others)
        self._seen_seconds, self._is_ended = max(self._seen_seconds, self._reaped_seconds), True
        while chunk := output.read(self._stderr):
            self.stderr = self.stderr[-4096:] + chunk
        return self._rest(output)

    def _rest(self, output: Output) -> bytes:
        rest = bytearray()
        while chunk := output.read(self._stdout):
            rest += chunk
        return bytes(rest)

    def _usage(self, roots: list[int]) -> tuple[float, float]:
        cpu_seconds, memory_mb = processes.usage(roots)
        self._seen_seconds = max(self._seen_seconds, self._reaped_seconds + cpu_seconds)
        return self._seen_seconds, memory_mb

    def _roots(self) -> list[int]:
        """The command, and the orphans, which Linux gives to the main thread."""
        children = processes.children(os.getpid(), is_threaded=False)
        own = [self._pid] if self.exit_code is None and not self._is_ended else []
        return own + [pid for pid in children if pid not in self._others and pid != self._pid]

    def _reap(self) -> None:
        if self.exit_code is None and self.elapsed_seconds() > 0.005:
            self._queued |= processes.queued_seconds([self._pid])
        for pid in [self._pid] if self.exit_code is None else self._roots():
            reaped, status, spent = os.wait4(pid, os.WNOHANG)
            if reaped:
                self._reaped_seconds += spent.ru_utime + spent.ru_stime
            if reaped == self._pid:
                self.exit_code, self._ended_at = os.waitstatus_to_exitcode(status), time.monotonic()
