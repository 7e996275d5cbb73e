"""A run of a command: its starts, its clock and its deadline."""

import math
import shlex
import time

from deadheat.core.errors import DeadheatError
from deadheat.core.runs import Status
from deadheat.core.seeds import derive_seed
from deadheat.running.arguments import command_line, margin, target_runner_line
from deadheat.running.claims import Claims
from deadheat.running.contract import (
    RESTART_SHARE,
    CommandSolver,
    Request,
    Result,
    Rules,
    TargetRunner,
)
from deadheat.running.files import scratch_folder
from deadheat.running.launcher import Launcher
from deadheat.running.limits import Limits, grace, pause
from deadheat.running.lines import read_last_number
from deadheat.running.output import Output
from deadheat.running.transcript import NO_WORK, Transcript
from deadheat.running.verification import Verifier

_LONGEST_SOLUTION_SECONDS = 30


class CommandRun:
    def __init__(
        self, rules: Rules, request: Request, launcher: Launcher, verifier: Verifier, output: Output
    ) -> None:
        self._rules, self._budget, self._request = rules, rules.budget, request
        self._launcher, self._verifier, self._output = launcher, verifier, output
        self._limits = Limits(rules.budget)
        self._next_look = time.monotonic() + pause(rules.budget.amount)
        self._result = Result()
        self._words: list[str] = []
        self._late = False

    def of_command(self, solver: CommandSolver) -> Result:
        result, seed = self._result, self._request.seed
        while True:
            allowed = self._left()
            with scratch_folder(solver.words) as scratch:
                self._start(solver, command_line(solver, self._request, seed, allowed, scratch))
                self._follow(solver)
            # One that did no work with what was left would do none again, for ever.
            enough_left = RESTART_SHARE * self._budget.amount <= self._left() < allowed
            if self._late or result.status is not Status.OK or not (solver.restart and enough_left):
                break
            result.restarts += 1
            seed = derive_seed(self._request.seed, result.restarts)
        return self._close(
            "the budget ran out before it printed a cost; start-up and all threads count"
            if self._late
            else "it printed no line that reads as a cost"
        )

    def of_target_runner(self, solver: TargetRunner) -> Result:
        result, printed = self._result, b""
        with scratch_folder(solver.words) as scratch:
            self._start(solver, target_runner_line(solver, self._request, scratch))
            while self._launcher.exit_code is None and result.status is Status.OK:
                printed = printed[-4096:] + self._launcher.wait(0.02, self._output)
                self._look(math.inf)
            rest, result.cpu_seconds = self._launcher.end(self._output)
        if self._launcher.exit_code:
            result.crash(self._launcher.exit_code)
        claims, cost = Claims(), read_last_number(printed + rest)
        if result.status is Status.OK and cost is not None and cost != math.inf:
            if claims.improves(cost := self._rules.sign * cost):
                claims.improve(cost, min(result.cpu_seconds, self._budget.amount), math.nan)
            self._verifier.judge(claims, self._request.instance, result)
        return self._close("its last line did not start with a finite cost")

    def _start(self, solver: CommandSolver | TargetRunner, words: list[str]) -> None:
        self._words = words
        self._limits.resume()
        timed = isinstance(solver, CommandSolver) and self._budget.effort == "cpu_seconds"
        try:
            self._launcher.start(
                words, solver.directory, 2 * self._budget.amount + 10 if timed else None
            )
        except (OSError, ValueError) as error:
            raise DeadheatError(f"cannot start {shlex.join(words)}: {error}") from None

    def _follow(self, solver: CommandSolver) -> None:
        """Read one start to its end or to the deadline, and add it to the result."""
        launcher, result = self._launcher, self._result
        deadline = self._budget.limit("cpu_seconds")
        start = Transcript(solver, self._rules, result)
        while launcher.exit_code is None and result.status is Status.OK and not start.is_over:
            chunk = launcher.wait(max(self._next_look - time.monotonic(), 0), self._output)
            start.read(chunk, lambda: launcher.usage()[0])
            start.late |= self._look(deadline)
        finished = launcher.exit_code is not None
        stopped_at = None if finished else launcher.usage()[0]
        if start.late and not finished:
            self._collect_last_words(start)
        rest, spent = launcher.end(self._output)
        start.read(rest, lambda: spent)
        if finished and launcher.exit_code == 0:
            start.read_unended_line(spent)
        if finished and launcher.exit_code and not start.late:
            result.crash(launcher.exit_code)
        self._late = start.late
        self._verifier.judge(start.claims, self._request.instance, result)
        result.cpu_seconds += stopped_at or spent
        result.work = start.total_work()
        if self._budget.effort == "work" and not result.work > 0 and result.status is Status.OK:
            result.fail(Status.INVALID, NO_WORK)

    def _collect_last_words(self, start: Transcript) -> None:
        self._await_end_of_solution(start)
        self._launcher.terminate()
        until = time.monotonic() + grace(self._budget)
        while (left := until - time.monotonic()) > 0 and self._launcher.is_running():
            start.read(self._launcher.wait(min(left, 0.02), self._output), lambda: math.inf)
        self._await_end_of_solution(start)

    def _await_end_of_solution(self, start: Transcript) -> None:
        """A long one takes a while to print. It gets that time for as long as it keeps coming."""
        began = heard = time.monotonic()
        offered = start.claims.last
        while start.is_in_mid_solution and start.claims.last is offered:
            now = time.monotonic()
            if now > min(heard + grace(self._budget), began + _LONGEST_SOLUTION_SECONDS):
                return
            if chunk := self._launcher.wait(0.02, self._output):
                start.read(chunk, lambda: math.inf)
                heard = time.monotonic()

    def _look(self, deadline: float) -> bool:
        """Enforce the limits, if a look is due. True once the deadline has passed."""
        if time.monotonic() < self._next_look:
            return False
        cpu_seconds, memory_mb = self._launcher.usage()
        cpu_seconds += self._result.cpu_seconds
        if breach := self._limits.breach(cpu_seconds, memory_mb):
            self._result.fail(*breach)
        self._next_look = time.monotonic() + pause(deadline - cpu_seconds)
        return cpu_seconds >= deadline

    def _left(self) -> float:
        spent: float = getattr(self._result, self._budget.effort)
        return self._budget.amount - margin(self._budget) - (spent if spent > 0 else 0)

    def _close(self, why_no_solution: str) -> Result:
        result = self._result
        if not result.trace.cost and result.status is Status.OK:
            result.fail(Status.NO_SOLUTION, why_no_solution)
        if result.status is not Status.OK or self._output.echo:
            result.command, result.output = shlex.join(self._words), self._output.tail
        return result
