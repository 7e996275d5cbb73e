"""A run of a Python or built-in solver, as seen from outside its process."""

import fcntl
import math
import os
import select
import sys
import time
from contextlib import suppress
from multiprocessing.connection import Pipe
from typing import TYPE_CHECKING, Any

from deadheat.core.errors import DeadheatError
from deadheat.core.runs import Budget, Status
from deadheat.running import processes
from deadheat.running.claims import Claims
from deadheat.running.contract import Request
from deadheat.running.endings import conclude
from deadheat.running.instances import CACHE_MB
from deadheat.running.limits import Limits, grace
from deadheat.running.output import Output, output_pipe
from deadheat.running.python import solver_process
from deadheat.running.python.solver_process import Loadable, OutdatedWarmUp
from deadheat.running.result import Result
from deadheat.running.spawning import Spawner

if TYPE_CHECKING:
    from deadheat.running.equipment import Equipment

LOADING_SECONDS = 1800
_LONGEST_WAIT = 0.2
_NOT_YET, _GONE = object(), object()


class Supervisor:
    """Keeps a solver's process alive between runs, and replaces one that crashed or was killed."""

    def __init__(self, equipment: "Equipment", is_users: bool) -> None:
        self._equipment, self._is_users = equipment, is_users
        self._shared = equipment.shared_trace
        self._terminal = os.ttyname(os.openpty()[1])
        self._pid, self._may_warm_up = 0, True
        self._exit_code: int | None = None
        self._loaded: set[tuple[int, str]] = set()
        self._resting_mb = self._mb_with_one_instance = 0.0

    def run(self, solver: Loadable, request: Request, output: Output) -> Result:
        if not self._pid:
            self._start(request.budget, output)
        if (request.solver, request.instance_key) not in self._loaded:
            self._load(solver, request, output)
        self._shared.clear()
        self._send("run", request)
        if isinstance(answer := self._watch(request.budget, output), OutdatedWarmUp):
            self._may_warm_up = False
            self._end(output)
            return self.run(solver, request, output)
        result, is_spent = answer
        if is_spent:
            self._end(output)
        self._equipment.verifier.judge(self._claims(result), request, result)
        silence = "it reported no cost within the budget"
        conclude(result, self._equipment.rules, request.budget, self._shared.late_cost, silence)
        if result.status is not Status.OK:
            result.output = output.tail
        return result

    def _claims(self, result: Result) -> Claims:
        """Takes the trace out of `result`, since only what is verified belongs there."""
        trace, solution = self._shared.read()
        if result.trace.cost:
            trace, result.trace = result.trace, trace
        claims = Claims(None if result.status is Status.INVALID else trace)
        if solution:
            claims.offer(solution, late=False)
        if not (result.work > 0 or any(trace.work)):
            trace.work[:] = [math.nan] * len(trace.work)
        return claims

    def _watch(self, budget: Budget, output: Output) -> tuple[Result, bool] | OutdatedWarmUp:
        """Wait for the run's end. Also says whether the process must be replaced."""
        result, limits = Result(), Limits(budget)
        # A built-in search ends itself, and its trace would die with it.
        last_moment = budget.seconds + (grace(budget) if self._is_users else math.inf)
        # The process holds claims to the deadline itself, so only memory needs a close watch.
        patience = 0.02 if budget.memory_mb else _LONGEST_WAIT
        seen_seconds = 0.0
        while (answer := self._listen(patience, output)) is _NOT_YET:
            cpu_seconds, memory_mb = processes.usage([self._pid])
            if not (started := self._shared.started):
                if cpu_seconds > seen_seconds:  # busy with its instance, an import or a compiler
                    limits.resume()
            elif budget.effort == "elapsed_seconds":
                result.elapsed_seconds = time.monotonic() - started
                result.cpu_seconds += max(cpu_seconds - seen_seconds, 0) if seen_seconds else 0
            else:
                result.cpu_seconds = cpu_seconds - started
            seen_seconds = cpu_seconds
            grown_mb = memory_mb - self._resting_mb - self._shared.forked_megabytes
            if breach := limits.breach(result.cpu_seconds, grown_mb if started else 0):
                result.fail(*breach)
            if breach or result.spent(budget) > last_moment:
                return result, True
        if answer is _GONE:
            result.crash(self._await_death())
            return result, True
        return answer  # type: ignore[no-any-return]

    def _load(self, solver: Loadable, request: Request, output: Output) -> None:
        if self._is_too_full_for(request.instance_key):
            self._ask(output, "forget")
            self._loaded.clear()
        packed = self._equipment.verifier.instances.packed(request)
        self._ask(output, "load", solver, request, packed)
        self._equipment.observer.keep_written()
        self._resting_mb = self._megabytes()
        if not self._loaded:
            self._mb_with_one_instance = self._resting_mb
        self._loaded.add((request.solver, request.instance_key))

    def _is_too_full_for(self, instance: str) -> bool:
        """Its memory is measured, since a search's tables may dwarf the instance they are for."""
        if not self._loaded or any(instance == path for _, path in self._loaded):
            return False
        return self._megabytes() > self._mb_with_one_instance + CACHE_MB

    def _megabytes(self) -> float:
        return processes.usage([self._pid])[1]

    def _ask(self, output: Output, *message: object) -> None:
        self._send(*message)
        if (answer := self._listen(LOADING_SECONDS, output)) is None:
            return
        cause = "it took half an hour"
        if answer is _GONE:
            cause = processes.describe_exit(self._await_death())
        self._end(output)
        if isinstance(answer, DeadheatError):
            raise answer
        raise DeadheatError(f"the solver could not be loaded: {cause}.\n{output.tail}")

    def _send(self, *message: object) -> None:
        with suppress(ConnectionError):  # a death shows when we listen
            self._connection.send(message)

    def _listen(self, seconds: float, output: Output) -> Any:
        until = time.monotonic() + seconds
        while (left := until - time.monotonic()) > 0:
            ready = dict(self._poll.poll(min(left, _LONGEST_WAIT) * 1000))
            if self._equipment.lifeline in ready:
                raise SystemExit  # the job has gone
            if self._output in ready:
                output.read(self._output)
            if self._connection.fileno() in ready:
                try:
                    return self._connection.recv()
                except (EOFError, OSError):
                    return _GONE
            # Children of a dead process can hold its connection open.
            if not ready and self._has_died():
                return _GONE
        return _NOT_YET

    def _has_died(self) -> bool:
        if self._exit_code is None:
            reaped, status = os.waitpid(self._pid, os.WNOHANG)
            self._exit_code = os.waitstatus_to_exitcode(status) if reaped else None
        return self._exit_code is not None

    def _await_death(self) -> int:
        until = time.monotonic() + 5
        while not self._has_died() and time.monotonic() < until:
            time.sleep(0.001)
        return 1 if self._exit_code is None else self._exit_code  # it only closed its connection

    def _start(self, budget: Budget, output: Output) -> None:
        equipment, self._exit_code = self._equipment, None
        self._connection, theirs = Pipe()
        self._output, self._their_output = output_pipe()
        with theirs:
            ours = self._their_output, self._their_output, theirs.fileno(), self._shared.descriptor
            # Copies, none of which has a number that another is about to get.
            files = {
                n: fcntl.fcntl(each, fcntl.F_DUPFD_CLOEXEC, 5) for n, each in enumerate(ours, 1)
            }
        self._pid = self._spawn(files, budget) if self._is_users else self._fork(files)
        for descriptor in files.values():
            os.close(descriptor)
        equipment.lasting.add(self._pid)
        self._poll = select.poll()
        for descriptor in (equipment.lifeline, self._output, self._connection.fileno()):
            self._poll.register(descriptor, select.POLLIN)
        is_observed = self._is_users and equipment.observer.is_active
        self._ask(output, "brief", equipment.rules, is_observed, self._may_warm_up)
        equipment.observer.forget_inputs()

    def _spawn(self, files: dict[int, int], budget: Budget) -> int:
        words = [sys.executable, "-P", "-m", solver_process.__name__, self._terminal]
        return self._equipment.observer.spawn(Spawner(files), words, budget.threads)

    def _fork(self, files: dict[int, int]) -> int:
        """The built-in solvers need no new interpreter, and are spared importing numpy again."""
        if not (pid := os.fork()):
            os.setsid()
            for number, descriptor in files.items():
                os.dup2(descriptor, number)
            os.closerange(len(files) + 1, 4096)
            solver_process.serve(self._terminal)
        return pid

    def _end(self, output: Output) -> None:
        self._equipment.lasting.remove(self._pid)
        processes.end_children(spare=self._equipment.lasting)
        output.drain(self._output)
        self._connection.close()
        os.close(self._output)
        os.close(self._their_output)
        self._pid = 0
        self._loaded.clear()
