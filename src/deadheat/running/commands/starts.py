"""A run of a command: its starts, its clock and its deadline."""

import math
import shlex
import time
from typing import TYPE_CHECKING

from deadheat.core.errors import DeadheatError
from deadheat.core.runs import Status
from deadheat.core.seeds import derive_seed
from deadheat.running import fairness
from deadheat.running.commands import buffers
from deadheat.running.commands.arguments import command_line, margin
from deadheat.running.commands.transcript import NO_WORK, Transcript
from deadheat.running.contract import Request
from deadheat.running.endings import conclude
from deadheat.running.limits import RESTART_SHARE, Limits, grace, pause
from deadheat.running.output import Output
from deadheat.running.result import Result

if TYPE_CHECKING:
    from deadheat.running.equipment import Equipment
    from deadheat.running.kinds.command import CommandSolver

_LONGEST_SOLUTION_SECONDS = 30
_LEAST_SILENCE_SECONDS = 10
_TOO_SLOW = (
    "the budget ran out before it printed a cost; start-up and all threads count, and a line that "
    f"stays in a buffer of its own does not, so {buffers.FLUSH}"
)
_CURE_FOR_LATE = (
    "Its lines may wait in a buffer of its own, as after C++'s sync_with_stdio(false). "
    f"Have it print each improvement as it finds it, and {buffers.FLUSH}"
)
_SAT_CODES = {10: "sat", 20: "unsat"}


class CommandRun:
    """One run, in which the command is started as often as its budget allows."""

    def __init__(
        self,
        solver: "CommandSolver",
        request: Request,
        equipment: "Equipment",
        output: Output,
        buffer_check: buffers.BufferCheck,
    ) -> None:
        self._solver, self._request, self._budget = solver, request, request.budget
        self._rules, self._launcher = equipment.rules, equipment.launcher
        self._verifier, self._output, self._buffer_check = equipment.verifier, output, buffer_check
        self._limits, self._result = Limits(request.budget), Result()
        self._is_told_work = solver.uses("work")

    def make(self) -> Result:
        solver, result, seed = self._solver, self._result, self._request.seed
        while True:
            allowed = self._left()
            with self._launcher.scratch_folder(solver.words) as scratch:
                words = command_line(
                    solver.words, solver.space, self._request, seed, allowed, scratch
                )
                start = self._start(words, allowed)
            # One that did no work with what was left would do none again, for ever.
            enough_left = RESTART_SHARE * self._budget.amount <= self._left() < allowed
            if (
                start.is_over
                or result.status is not Status.OK
                or not (solver.restart and enough_left)
            ):
                break
            result.restarts += 1
            seed = derive_seed(self._request.seed, result.restarts)
        silence = _TOO_SLOW if start.late else "it printed no line on stdout that reads as a cost"
        conclude(result, self._rules, self._budget, start.late_cost, silence, _CURE_FOR_LATE)
        if result.status is not Status.OK or self._output.echo:
            result.command, result.output = shlex.join(words), self._output.tail
        return result

    def _start(self, words: list[str], allowed: float) -> Transcript:
        """Read one start to its end or to the deadline, and add it to the result."""
        launcher, result, budget = self._launcher, self._result, self._budget
        start = Transcript(self._solver.pattern, self._rules, budget, result, self._is_told_work)
        cpu_limit = 2 * budget.amount + 10 if budget.effort == "cpu_seconds" else None
        self._limits.resume()
        launcher.start(words, self._solver.directory, budget.threads, cpu_limit)
        self._follow(start)
        finished = launcher.exit_code is not None
        if not finished:
            launcher.stop_clocks()
            if start.late or start.is_solved:
                self._read_late_output(start)
        start.read(launcher.end(self._output), self._clock)
        if finished:
            self._read_ending(start)
        self._verifier.judge(start.claims, self._request, result)
        launcher.add_spending_to(result)
        if finished and not result.restarts:
            fairness.note_first_start(budget, allowed, result)
        result.work = start.total_work()
        if result.status is not Status.INVALID:
            result.solved_at, result.answer = start.solved_at, start.answer
        if budget.effort == "work" and not result.work >= 0 and result.status is Status.OK:
            result.fail(Status.INVALID, NO_WORK)
        return start

    def _clock(self) -> float:
        is_elapsed = self._budget.effort == "elapsed_seconds"
        return self._launcher.elapsed_seconds() if is_elapsed else self._launcher.cpu_seconds()

    def _follow(self, start: Transcript) -> None:
        launcher, result = self._launcher, self._result
        left = self._budget.seconds - result.spent(self._budget)
        next_look = time.monotonic() + pause(left)
        while launcher.exit_code is None and result.status is Status.OK and not start.is_over:
            start.read(
                launcher.wait(max(next_look - time.monotonic(), 0), self._output), self._clock
            )
            if launcher.exit_code is None and time.monotonic() >= next_look:
                cpu_seconds, memory_mb = launcher.look()
                if breach := self._limits.breach(result.cpu_seconds + cpu_seconds, memory_mb):
                    result.fail(*breach)
                self._stop_if_it_counts_no_more(start, cpu_seconds)
                spent = cpu_seconds if self._budget.effort == "cpu_seconds" else self._clock()
                start.late |= spent >= left
                next_look = time.monotonic() + pause(left - spent)

    def _stop_if_it_counts_no_more(self, start: Transcript, cpu_seconds: float) -> None:
        """A program that runs until it is stopped, and has converged, never shows that it has
        passed a work budget."""
        if self._is_told_work or self._budget.wall_seconds or not start.counted:
            return
        work, seconds = start.counted
        whole_budget = seconds * self._budget.amount / max(work, 1)
        if cpu_seconds - seconds > max(_LEAST_SILENCE_SECONDS, 20 * whole_budget):
            self._result.fail(
                Status.TIMEOUT,
                f"it counted {work:g} work in {seconds:.2g} s and then none in "
                f"{cpu_seconds - seconds:.0f} s, so its budget could not be seen to end. Give it "
                '"{work}" to stop at, or have it print `work N` now and then',
            )

    def _read_ending(self, start: Transcript) -> None:
        code, allowed = self._launcher.exit_code or 0, self._solver.exit_codes
        if code and code not in allowed:
            if not start.late:
                self._result.crash(code, self._advice_on(code) * (1 < code < 126))
            return
        start.read_unended_line(self._clock())
        if start.cut_line:
            self._result.fail(Status.CRASHED, start.cut_line)
        if (answer := allowed.get(code)) is not None:
            start.solve(answer, self._clock())

    def _advice_on(self, code: int) -> str:
        """Under the time objective a list would not do, since its codes solve nothing."""
        known = self._solver.exit_codes
        if self._rules.objective != "time":
            return f"; if that is no crash, say `exit_codes: {sorted({*known, code})}`"
        answers = _SAT_CODES if code in _SAT_CODES else {code: "solved"}
        answers = answers | {each: answer for each, answer in known.items() if answer}
        mapping = ", ".join(f"{each}: {answer}" for each, answer in sorted(answers.items()))
        return f"; if that says that it has solved the instance, say `exit_codes: {{{mapping}}}`"

    def _read_late_output(self, start: Transcript) -> None:
        launcher = self._launcher
        if self._budget.effort != "work" and start.late and self._buffer_check.is_due():
            with launcher.suspended(self._output) as (pids, printed):
                start.read(printed, lambda: math.inf)
                costs = sorted({*start.claims.trace.cost[-2:], start.best_printed}, reverse=True)
                if self._buffer_check.finds_better(pids, costs, self._request.instance):
                    raise DeadheatError(buffers.ADVICE)
        if start.is_solved:  # its solution may follow its cost
            start.read(launcher.wait(0.002, self._output), lambda: math.inf)
        self._await_end_of_solution(start)
        launcher.terminate()
        until = time.monotonic() + grace(self._budget)
        while (left := until - time.monotonic()) > 0 and launcher.is_running():
            start.read(launcher.wait(min(left, 0.02), self._output), lambda: math.inf)
        self._await_end_of_solution(start)
        start.read(launcher.end(self._output), lambda: math.inf)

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

    def _left(self) -> float:
        return self._budget.amount - margin(self._budget) - self._result.spent(self._budget)
