"""Workers that take runs from one queue, first in, first out.

The queue is a socket that all workers read, so they go on while the job is busy proposing runs.
"""

import errno
import os
import pickle
import select
import signal
import socket
import subprocess
import sys
import tempfile
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing.connection import Pipe
from typing import Self

from deadheat.core.errors import DeadheatError
from deadheat.core.runs import Status
from deadheat.running import processes
from deadheat.running.contract import MAX_REQUEST_BYTES, Request, Rules, Solver
from deadheat.running.observing.watched_solver import Site
from deadheat.running.result import Result
from deadheat.running.spawning import thread_limits


class RunRefused(DeadheatError):
    """A reason to stop that a run brought to light. `solver` is its position in the pool."""

    def __init__(self, message: str, solver: int) -> None:
        super().__init__(message)
        self.solver = solver


def _open_queue() -> tuple[socket.socket, socket.socket]:
    """Its two ends. On macOS they start with room for 4 kB, and for a datagram of 2 kB."""
    ours, theirs = socket.socketpair(type=socket.SOCK_DGRAM)
    for end, buffer in ((ours, socket.SO_SNDBUF), (theirs, socket.SO_RCVBUF)):
        if end.getsockopt(socket.SOL_SOCKET, buffer) < 2 * MAX_REQUEST_BYTES:
            end.setsockopt(socket.SOL_SOCKET, buffer, 2 * MAX_REQUEST_BYTES)
    ours.setblocking(False)
    return ours, theirs


class _Worker:
    """A worker's process, as the pool sees it."""

    def __init__(self, queue: socket.socket, briefing: object) -> None:
        self.connection, theirs = Pipe()
        self._taken = tempfile.TemporaryFile()  # noqa: SIM115
        descriptors = theirs.fileno(), queue.fileno(), self._taken.fileno()
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "deadheat.running.worker", *map(str, descriptors)],
            stdin=subprocess.DEVNULL,
            pass_fds=descriptors,
            start_new_session=True,
            env=os.environ | thread_limits(1),
        )
        theirs.close()
        self.connection.send(briefing)

    def end(self) -> int:
        """Returns the ticket that it took last."""
        self.connection.close()
        try:
            self.process.wait(10)
        except subprocess.TimeoutExpired:
            processes.signal_all([self.process.pid], signal.SIGKILL)
            self.process.wait()
        with self._taken:
            return int.from_bytes(os.pread(self._taken.fileno(), 8, 0))


class Pool:
    """Up to `workers` runs at once. Workers are started as they are needed. With `echo`, solvers'
    output is shown."""

    def __init__(
        self, rules: Rules, solvers: Sequence[Solver], site: Site, workers: int, echo: bool = False
    ) -> None:
        self.size = workers
        self._briefing = rules, tuple(solvers), site, echo
        self._queue, self._their_queue = _open_queue()
        self._backlog: deque[bytes] = deque()
        self._workers: dict[int, _Worker] = {}
        self._pending: dict[int, tuple[bytes, Callable[[Result], None]]] = {}
        self._tried_again: set[int] = set()
        self._tickets = 0
        self._poll = select.poll()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        for worker in self._workers.values():
            worker.connection.close()
        for worker in self._workers.values():
            worker.end()
        self._queue.close()
        self._their_queue.close()

    @property
    def pending(self) -> int:
        return len(self._pending)

    def submit(self, request: Request, on_result: Callable[[Result], None]) -> None:
        """Never blocks. `on_result` is called from a later `collect`."""
        self._tickets += 1
        message = pickle.dumps((self._tickets, *request))
        if len(message) > MAX_REQUEST_BYTES:
            raise DeadheatError(
                f"a run's parameters and instance name take {len(message):,} bytes, and "
                f"{MAX_REQUEST_BYTES:,} is the most. Put long values in a file, and pass its name."
            )
        self._pending[self._tickets] = message, on_result
        self._backlog.append(message)
        self._dispatch()

    def collect(self, seconds: float | None = None) -> None:
        """Wait for at least one worker to answer, and hand out a result from each that has."""
        for descriptor, _ in self._poll.poll(seconds and seconds * 1000):
            try:
                ticket, answer = self._workers[descriptor].connection.recv()
            except (EOFError, OSError):
                self._replace_dead_worker(descriptor)
                continue
            if isinstance(answer, DeadheatError):
                if ticket:
                    raise RunRefused(str(answer), pickle.loads(self._pending[ticket][0])[1])
                raise answer
            self._pending.pop(ticket)[1](answer)
            if answer.used:
                with suppress(ConnectionError):
                    self._workers[descriptor].connection.send("go on")
        self._dispatch()

    def _dispatch(self) -> None:
        while len(self._workers) < min(self.size, len(self._pending)):
            worker = _Worker(self._their_queue, self._briefing)
            self._workers[worker.connection.fileno()] = worker
            self._poll.register(worker.connection, select.POLLIN)
        try:
            while self._backlog:
                self._queue.send(self._backlog[0])
                self._backlog.popleft()
        except OSError as error:
            if error.errno not in (errno.EAGAIN, errno.ENOBUFS):  # Linux's and macOS's "full"
                raise

    def _replace_dead_worker(self, descriptor: int) -> None:
        """A dead worker's run is tried once more: only a second death is the solver's doing."""
        self._poll.unregister(descriptor)
        worker = self._workers.pop(descriptor)
        ticket = worker.end()
        cause = processes.describe_exit(worker.process.returncode)
        if ticket not in self._pending:
            raise DeadheatError(f"a worker was lost between runs ({cause}). Start again to go on.")
        if ticket in self._tried_again:
            reason = f"it brought down the process that supervised it, twice ({cause})"
            self._pending.pop(ticket)[1](Result(Status.CRASHED, reason=reason))
        else:
            self._tried_again.add(ticket)
            self._backlog.appendleft(self._pending[ticket][0])
