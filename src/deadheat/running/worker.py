"""A worker: it takes runs from the pool's queue and supervises them, one at a time.

It has its own session and adopts orphans. However the job ends, the worker sees its connection
close and takes every solver with it.
"""

import gc
import os
import pickle
import select
import signal
import socket
import sys
import time
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from multiprocessing.connection import Connection

from deadheat.core.errors import DeadheatError
from deadheat.core.plugins import Plugin
from deadheat.core.runs import Budget, Status
from deadheat.core.used_files import take_files_of
from deadheat.running import fairness, processes
from deadheat.running.contract import MAX_REQUEST_BYTES, MakeRun, Request, Rules, Solver
from deadheat.running.equipment import Equipment
from deadheat.running.observing.observer import Observer
from deadheat.running.observing.watched_solver import Site, WatchedSolver
from deadheat.running.output import Output
from deadheat.running.reserved_cores import cores_to_itself
from deadheat.running.result import Result
from deadheat.running.thinning import thinned


class Worker:
    """Makes a run again where its failure or its clock was not the solver's doing."""

    def __init__(
        self, rules: Rules, solvers: Sequence[Solver], site: Site, echo: bool, lifeline: int
    ) -> None:
        self._solvers, self._site, self._echo = solvers, site, echo
        self._equipment = Equipment(rules, Observer(), lifeline)
        self._prepared: dict[int, MakeRun] = {}
        self._wall_timed: dict[int, bool] = {}

    def run(self, request: Request) -> Result:
        make = self._prepared.get(request.solver) or self._prepare(request.solver)
        for _ in range(fairness.TRIES):
            with self._cores_for(request.budget):
                result = self._run_unless_killed(make, request)
            result.seems_cut_short = result.seems_cut_short and self._reads_wall_clock(
                request, result
            )
            server = make.server if isinstance(make, WatchedSolver) else ""
            if not (objection := fairness.objection(request.budget, result, server)):
                break
        else:
            raise DeadheatError(objection)
        result.trace = thinned(result.trace, request.budget.effort)
        if isinstance(make, WatchedSolver):
            result.used = make.take_new_files()
        if isinstance(problem := self._equipment.rules.problem, Plugin):
            result.used_by_problem = take_files_of(problem)
        return result

    def _cores_for(self, budget: Budget) -> AbstractContextManager[None]:
        if budget.effort != "elapsed_seconds":
            return nullcontext()
        return cores_to_itself(budget.threads, self._site, self._equipment.lifeline)

    def _reads_wall_clock(self, request: Request, result: Result) -> bool:
        """Tested once for each solver, since one that merely ends early may look the same."""
        if request.solver not in self._wall_timed:
            again = partial(self._prepared[request.solver], request, Output(echo=False))
            self._wall_timed[request.solver] = fairness.reads_wall_clock(
                again, result, request.budget
            )
        return self._wall_timed[request.solver]

    def _prepare(self, place: int) -> MakeRun:
        solver, equipment = self._solvers[place], self._equipment
        self._prepared[place] = (
            WatchedSolver(solver, equipment, self._site)
            if solver.directory
            else solver.prepare(equipment)
        )
        return self._prepared[place]

    def _run_unless_killed(self, make: MakeRun, request: Request) -> Result:
        """A solver that was killed from outside is not to blame, so only a second kill counts."""
        result = make(request, Output(self._echo))
        if result.status is Status.CRASHED:
            time.sleep(0.02)  # a scheduler ends all processes, in any order: let it reach us too
        return make(request, Output(self._echo)) if result.killed else result


def serve(connection: Connection, queue: socket.socket, taken: int) -> None:
    """`taken` is a file in which the pool can look up which run a dead worker had taken."""
    worker = Worker(*connection.recv(), lifeline=connection.fileno())  # type: ignore[misc]
    idle = select.poll()
    idle.register(connection, select.POLLIN)
    idle.register(queue, select.POLLIN)
    while True:
        try:
            ticket, *request = pickle.loads(queue.recv(MAX_REQUEST_BYTES, socket.MSG_DONTWAIT))
        except BlockingIOError:
            if connection.fileno() in dict(idle.poll()):
                return
            continue
        os.pwrite(taken, ticket.to_bytes(8), 0)
        try:
            answer: Result | DeadheatError = worker.run(Request(*request))
        except (DeadheatError, OSError) as error:
            answer = DeadheatError(str(error))
            processes.end_children()
        connection.send_bytes(pickle.dumps((ticket, answer)))
        if isinstance(answer, DeadheatError):
            return
        if answer.used:  # the job now reads those files, and a kill would lose what piled up
            connection.recv()


def main() -> None:
    descriptors = [int(word) for word in sys.argv[1:]]
    for descriptor in descriptors:
        os.set_inheritable(descriptor, False)
    connection = Connection(descriptors[0])
    processes.adopt_orphans()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    try:
        serve(connection, socket.socket(fileno=descriptors[1]), descriptors[2])
    except DeadheatError as error:
        connection.send((0, error))
    except (EOFError, ConnectionError):
        pass  # the job has gone
    finally:
        processes.end_children()
        gc.freeze()  # the job waits for this exit, and need not for a last collection


if __name__ == "__main__":
    main()
