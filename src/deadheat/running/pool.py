"""Workers that take runs from one queue, first in, first out.

The queue is a socket that all workers read, so they go on while the job is busy proposing runs.
"""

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
from typing import Self

from deadheat.core.errors import DeadheatError
from deadheat.core.runs import Status
from deadheat.running import processes
from deadheat.running.channel import Channel
from deadheat.running.contract import Request, Result, Rules, Solver

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
"""Each run has one core, and idle threads of these libraries spin on its clock."""


class _Worker:
    def __init__(self, queue: socket.socket, briefing: object) -> None:
        self.channel, theirs = Channel.pair()
        self._claim = tempfile.TemporaryFile()  # noqa: SIM115
        descriptors = theirs.fileno(), queue.fileno(), self._claim.fileno()
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "deadheat.running.worker", *map(str, descriptors)],
            stdin=subprocess.DEVNULL,
            pass_fds=descriptors,
            start_new_session=True,
            env=os.environ | ONE_THREAD,
        )
        theirs.close()
        self.channel.send(briefing)

    def end(self) -> int:
        """Returns the ticket that it took last."""
        self.channel.close()
        try:
            self.process.wait(10)
        except subprocess.TimeoutExpired:
            processes.signal_all([self.process.pid], signal.SIGKILL)
            self.process.wait()
        with self._claim:
            return int.from_bytes(os.pread(self._claim.fileno(), 8, 0))


class Pool:
    """Workers are started as they are needed. With `echo`, solvers' output is shown."""

    def __init__(
        self, rules: Rules, solvers: Sequence[Solver], workers: int, echo: bool = False
    ) -> None:
        self.size = workers
        self._briefing = rules, tuple(solvers), echo
        self._queue, self._their_queue = socket.socketpair(type=socket.SOCK_DGRAM)
        self._queue.setblocking(False)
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
            worker.channel.close()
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
        self._pending[self._tickets] = message, on_result
        self._backlog.append(message)
        self._dispatch()

    def collect(self) -> None:
        """Wait for at least one worker to answer, and hand out all the results that are in."""
        for descriptor, _ in self._poll.poll():
            try:
                answers = self._workers[descriptor].channel.receive()
            except EOFError:
                self._bury(descriptor)
                continue
            for ticket, answer in answers:
                if isinstance(answer, DeadheatError):
                    raise answer
                self._pending.pop(ticket)[1](Result.from_plain(answer))
        self._dispatch()

    def _dispatch(self) -> None:
        while len(self._workers) < min(self.size, len(self._pending)):
            worker = _Worker(self._their_queue, self._briefing)
            self._workers[worker.channel.fileno()] = worker
            self._poll.register(worker.channel, select.POLLIN)
        with suppress(BlockingIOError):
            while self._backlog:
                self._queue.send(self._backlog[0])
                self._backlog.popleft()

    def _bury(self, descriptor: int) -> None:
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
