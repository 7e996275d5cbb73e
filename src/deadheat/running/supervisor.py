"""A run of a Python or built-in solver, as seen from outside its process."""

import math
import os
import select
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from deadheat.core.errors import DeadheatError
from deadheat.core.runs import Status
from deadheat.running import processes, solver_process
from deadheat.running.channel import Channel
from deadheat.running.claims import Claims
from deadheat.running.contract import PythonSolver, Request, Result, Rules, Solver
from deadheat.running.instances import CACHE_MB
from deadheat.running.limits import Limits, grace
from deadheat.running.output import Output, output_pipe
from deadheat.running.shared_trace import SharedTrace
from deadheat.running.verification import Verifier

LOADING_SECONDS = 1800
_LONGEST_WAIT = 0.2
_NOT_YET, _GONE = object(), object()


class Supervisor:
    """Keeps a host alive between runs, and replaces one that crashed or had to be killed.

    `living` holds the ids of all this worker's hosts.
    """

    def __init__(
        self,
        rules: Rules,
        solvers: Sequence[Solver],
        verifier: Verifier,
        lifeline: int,
        living: set[int],
    ) -> None:
        self._rules, self._solvers, self._verifier = rules, solvers, verifier
        self._lifeline, self._living = lifeline, living
        self._board = SharedTrace()
        self._terminal = os.ttyname(os.openpty()[1])
        self._pid = 0
        self._exit_code: int | None = None
        self._loaded: set[tuple[int, str]] = set()
        self._resting_mb = self._mb_with_one_instance = 0.0

    def run(self, request: Request, output: Output) -> Result:
        result = Result()
        if not self._pid:
            self._fork()
        if (request.solver, request.instance) not in self._loaded:
            self._load(request, output)
        self._board.clear()
        self._send("run", request.solver, request.instance, request.configuration, request.seed)
        ending = self._watch(self._solvers[request.solver], result, output)
        if ending is None or not ending.reusable:
            self._end(output)
        self._verifier.judge(self._claims(ending, result), request.instance, result)
        if not result.trace.cost and result.status is Status.OK:
            result.fail(Status.NO_SOLUTION, "it reported no cost within the budget")
        if result.status is not Status.OK:
            result.output = output.tail
        return result

    def _claims(self, ending: solver_process.Ending | None, result: Result) -> Claims:
        """What the run left on the board or sent. What it spent goes into `result`."""
        trace, solution = self._board.read()
        claims = Claims(trace)
        if ending:
            result.cpu_seconds, result.work, result.restarts = ending[:3]
            claims.trace, claims.fault = ending.trace or trace, ending.fault
            solution = ending.solution or solution
            if ending.crash:
                result.fail(Status.CRASHED, ending.crash)
        if solution:
            claims.offer(solution, late=False)
        if not (result.work > 0 or any(claims.trace.work)):
            claims.trace.work[:] = [math.nan] * len(claims.trace.work)
        return claims

    def _watch(
        self, solver: Solver, result: Result, output: Output
    ) -> solver_process.Ending | None:
        """Wait for the run's ending. None if the host died, or has to."""
        budget, limits = self._rules.budget, Limits(self._rules.budget)
        # A built-in search ends itself, and its trace would die with it.
        overtime = grace(budget) if isinstance(solver, PythonSolver) else math.inf
        last_moment = budget.limit("cpu_seconds") + overtime
        # The host holds claims to the deadline itself, so only memory needs a close watch.
        patience = 0.02 if budget.memory_mb else _LONGEST_WAIT
        unpacking_seconds = 0.0
        while (answer := self._listen(patience, output)) is _NOT_YET:
            cpu_seconds, memory_mb = processes.usage([self._pid])
            if started := self._board.started:
                result.cpu_seconds = max(result.cpu_seconds, cpu_seconds - started)
            elif cpu_seconds > unpacking_seconds:  # still busy with its copy of the instance
                unpacking_seconds = cpu_seconds
                limits.resume()
            if breach := limits.breach(result.cpu_seconds, memory_mb - self._resting_mb):
                result.fail(*breach)
            if breach or result.cpu_seconds > last_moment:
                return None
        if answer is _GONE:
            result.crash(self._await_death())
            return None
        return solver_process.Ending(*answer)

    def _load(self, request: Request, output: Output) -> None:
        if self._is_too_full_for(request.instance):
            self._send("forget")
            self._listen(LOADING_SECONDS, output)
            self._loaded.clear()
        packed = self._verifier.instances.packed(request.instance)
        self._send("load", request.solver, request.instance, packed)
        if (answer := self._listen(LOADING_SECONDS, output)) is not None:
            cause = "it took half an hour"
            if answer is _GONE:
                cause = processes.describe_exit(self._await_death())
            self._end(output)
            raise DeadheatError(f"the solver could not be loaded: {cause}.\n{output.tail}")
        self._resting_mb = self._megabytes()
        if not self._loaded:
            self._mb_with_one_instance = self._resting_mb
        self._loaded.add((request.solver, request.instance))

    def _is_too_full_for(self, instance: str) -> bool:
        """Its memory is measured, since a search's tables may dwarf the instance they are for."""
        if not self._loaded or any(instance == path for _, path in self._loaded):
            return False
        return self._megabytes() > self._mb_with_one_instance + CACHE_MB

    def _megabytes(self) -> float:
        return processes.usage([self._pid])[1]

    def _send(self, *message: object) -> None:
        with suppress(ConnectionError):  # a death shows when we listen
            self._channel.send(message)

    def _listen(self, seconds: float, output: Output) -> Any:
        until = time.monotonic() + seconds
        while (left := until - time.monotonic()) > 0:
            ready = dict(self._poll.poll(min(left, _LONGEST_WAIT) * 1000))
            if self._lifeline in ready:
                raise SystemExit  # the job has gone
            if self._output in ready:
                output.read(self._output)
            if self._channel.fileno() in ready:
                return self._answer()
            # Children of a dead host can hold its channel open.
            if not ready and self._has_died():
                return _GONE
        return _NOT_YET

    def _answer(self) -> Any:
        try:
            answer = self._channel.receive()[0]
        except EOFError:
            return _GONE
        if isinstance(answer, DeadheatError):
            raise answer
        return answer

    def _has_died(self) -> bool:
        if self._exit_code is None:
            reaped, status = os.waitpid(self._pid, os.WNOHANG)
            self._exit_code = os.waitstatus_to_exitcode(status) if reaped else None
        return self._exit_code is not None

    def _await_death(self) -> int:
        until = time.monotonic() + 5
        while not self._has_died() and time.monotonic() < until:
            time.sleep(0.001)
        return 1 if self._exit_code is None else self._exit_code  # it only closed its channel

    def _fork(self) -> None:
        self._channel, theirs = Channel.pair()
        self._output, self._their_output = output_pipe()
        self._exit_code = None
        self._pid = os.fork()
        if not self._pid:
            solver_process.serve(
                self._rules, self._solvers, theirs, self._board, self._their_output, self._terminal
            )
        theirs.close()
        self._living.add(self._pid)
        self._poll = select.poll()
        for descriptor in (self._lifeline, self._output, self._channel.fileno()):
            self._poll.register(descriptor, select.POLLIN)

    def _end(self, output: Output) -> None:
        self._living.remove(self._pid)
        processes.end_children(spare=self._living)
        output.drain(self._output)
        self._channel.close()
        os.close(self._output)
        os.close(self._their_output)
        self._pid = 0
        self._loaded.clear()
