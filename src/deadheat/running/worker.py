"""A worker: it takes runs from the pool's queue and supervises them, one at a time.

It has its own session and adopts orphans. However the job ends, the worker sees its channel
close and takes every solver with it.
"""

import os
import pickle
import select
import signal
import socket
import sys
import time
from collections.abc import Sequence
from functools import cached_property

from deadheat.core.errors import DeadheatError
from deadheat.core.runs import Status
from deadheat.running import processes
from deadheat.running.channel import Channel
from deadheat.running.command import CommandRun
from deadheat.running.contract import (
    BuiltInSolver,
    CommandSolver,
    PythonSolver,
    Request,
    Result,
    Rules,
    Solver,
)
from deadheat.running.files import left_alone
from deadheat.running.launcher import Launcher
from deadheat.running.output import Output
from deadheat.running.supervisor import Supervisor
from deadheat.running.thinning import thinned
from deadheat.running.verification import Verifier

MAX_REQUEST_BYTES = 65536


class Worker:
    def __init__(self, rules: Rules, solvers: Sequence[Solver], echo: bool, lifeline: int) -> None:
        self._rules, self._solvers, self._echo, self._lifeline = rules, solvers, echo, lifeline
        self._verifier = Verifier(rules)
        self._hosts: dict[int | None, Supervisor] = {}
        self._living: set[int] = set()
        self._tried: set[int] = set()
        if any(isinstance(solver, PythonSolver) for solver in solvers):
            import numpy.random  # noqa: F401  # once here, not in each host that is forked

    @cached_property
    def _launcher(self) -> Launcher:
        return Launcher(self._lifeline, self._living)

    def run(self, request: Request) -> Result:
        """A solver that was killed from outside is not to blame, so only a second kill counts."""
        result = self._try(request)
        if result.status is Status.CRASHED:
            time.sleep(0.02)  # a scheduler ends all processes, in any order: let it reach us too
        if result.killed:
            result = self._try(request)
        result.trace = thinned(result.trace, self._rules.budget.effort)
        return result

    def _try(self, request: Request) -> Result:
        solver, output = self._solvers[request.solver], Output(self._echo)
        if isinstance(solver, BuiltInSolver | PythonSolver):
            # Each of the user's solvers has a process to itself. The built-in ones share one.
            key = request.solver if isinstance(solver, PythonSolver) else None
            if key not in self._hosts:
                self._hosts[key] = Supervisor(
                    self._rules, self._solvers, self._verifier, self._lifeline, self._living
                )
            return self._hosts[key].run(request, output)
        run = CommandRun(self._rules, request, self._launcher, self._verifier, output)
        watched = () if request.solver in self._tried else solver.inputs  # once is enough
        self._tried.add(request.solver)
        with left_alone(watched):
            if isinstance(solver, CommandSolver):
                return run.of_command(solver)
            return run.of_target_runner(solver)


def serve(channel: Channel, queue: socket.socket, claim: int) -> None:
    """`claim` is a file in which the pool can look up which run a dead worker had taken."""
    rules, solvers, echo = channel.receive()[0]
    worker = Worker(rules, solvers, echo, channel.fileno())
    idle = select.poll()
    idle.register(channel, select.POLLIN)
    idle.register(queue, select.POLLIN)
    while True:
        try:
            ticket, *request = pickle.loads(queue.recv(MAX_REQUEST_BYTES, socket.MSG_DONTWAIT))
        except BlockingIOError:
            if channel.fileno() in dict(idle.poll()):
                return
            continue
        os.pwrite(claim, ticket.to_bytes(8), 0)
        channel.send((ticket, worker.run(Request(*request)).as_plain()))


def main() -> None:
    descriptors = [int(word) for word in sys.argv[1:]]
    for descriptor in descriptors:
        os.set_inheritable(descriptor, False)
    channel = Channel(socket.socket(fileno=descriptors[0]))
    processes.adopt_orphans()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    try:
        serve(channel, socket.socket(fileno=descriptors[1]), descriptors[2])
    except DeadheatError as error:
        channel.send((0, error))
    except (EOFError, ConnectionError):
        pass  # the job has gone
    finally:
        processes.end_children()


if __name__ == "__main__":
    main()
