"""One start of a command, as its lines tell it: each claim, timed and held to the budget."""

import math
from collections.abc import Callable, Iterable

from deadheat.running.claims import Claims
from deadheat.running.contract import CommandSolver, Result, Rules
from deadheat.running.lines import Line, LineReader
from deadheat.running.solutions import Printed

NO_WORK = "the budget is in work, and it counts none; print `cost 123 work 456`"


class Transcript:
    """`earlier` is the result of the run's earlier starts, whose spending this one continues."""

    def __init__(self, solver: CommandSolver, rules: Rules, earlier: Result) -> None:
        self.claims = Claims()
        self.late = False
        self._reader = LineReader(solver.pattern)
        self._sign, self._deadline = rules.sign, rules.budget.limit("cpu_seconds")
        self._work_limit = rules.budget.limit("work")
        self._earlier_seconds = earlier.cpu_seconds
        self._earlier_work = earlier.work if earlier.work > 0 else 0.0
        self._work = earlier.work
        self._may_have_spent_all = any("{work}" in word for word in solver.words)

    @property
    def is_over(self) -> bool:
        return self.late or bool(self.claims.fault)

    @property
    def is_in_mid_solution(self) -> bool:
        return self._reader.is_in_mid_solution

    def read(self, chunk: bytes, clock: Callable[[], float]) -> None:
        self._take(self._reader.feed(chunk), clock)

    def read_unended_line(self, cpu_seconds: float) -> None:
        """A wrapper's kill may have cut it short, and half a number reads as a far better cost.
        So its cost counts only if it is the first, and its solution only if it is well formed."""
        for line in self._reader.feed(b"\n"):
            if line.cost is None or not self.claims.trace.cost:
                self._take([line], lambda: cpu_seconds, maybe_torn=True)

    def total_work(self) -> float:
        """Work after the last improvement goes unprinted. So a command that was told its work
        budget has spent it, unless it ends with a `work` line that says otherwise."""
        if self._may_have_spent_all and not math.isnan(self._work):
            return max(self._work, self._work_limit)
        return self._work

    def _take(
        self, lines: Iterable[Line], clock: Callable[[], float], maybe_torn: bool = False
    ) -> None:
        now = None
        for cost, work, solution in lines:
            if work is not None and not self.late:
                self._count(work, is_total=cost is None)
            if cost is not None and not self.late and self.claims.improves(self._sign * cost):
                now = self._earlier_seconds + clock() if now is None else now
                self.late = now > self._deadline
                if work is None and self._work_limit < math.inf:
                    self.claims.fault = NO_WORK
                elif not self.late:
                    self.claims.improve(self._sign * cost, now, self._work)
            if solution is not None:
                self.claims.offer(Printed(solution, maybe_torn), self.late)

    def _count(self, work: float, is_total: bool) -> None:
        self._work = max(self._earlier_work + work, self._work)  # NaN loses in this order
        self.late = self._work > self._work_limit
        self._may_have_spent_all &= not is_total
