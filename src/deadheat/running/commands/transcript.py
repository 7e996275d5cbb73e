"""One start of a command, as its lines tell it: each claim, timed and held to the budget."""

import math
import re
from collections.abc import Callable, Iterable

from deadheat.core.runs import Budget
from deadheat.running.claims import Claims
from deadheat.running.commands.lines import Line, LineReader
from deadheat.running.contract import Rules
from deadheat.running.endings import LateCost
from deadheat.running.result import Result
from deadheat.running.solutions import Printed

NO_WORK = "the budget is in work, and it counts none; print `cost 123 work 456`"
_SMALLEST_BUFFER = 1024


class Transcript:
    """The claims of one start. `earlier` is the result of the run's earlier starts, whose spending
    this one continues. `is_told_work` says that the command was given its work budget."""

    def __init__(
        self,
        pattern: re.Pattern[str] | None,
        rules: Rules,
        budget: Budget,
        earlier: Result,
        is_told_work: bool,
    ) -> None:
        self.claims = Claims()
        self.late = False
        self.late_cost: LateCost | None = None
        self.solved_at, self.answer = math.inf, ""
        self.cut_line = ""
        """Why the last line was not trusted, if it was not."""
        self.counted: tuple[float, float] | None = None
        """The last count of this start's work, and the seconds that it had taken."""
        self._reader, self._rules, self._budget = LineReader(pattern), rules, budget
        is_elapsed = budget.effort == "elapsed_seconds"
        self._earlier_seconds = earlier.elapsed_seconds if is_elapsed else earlier.cpu_seconds
        self._earlier_work = earlier.work if earlier.work > 0 else 0.0
        self._work = earlier.work
        self._may_have_spent_all = is_told_work
        self._bytes = 0

    @property
    def is_over(self) -> bool:
        return self.late or bool(self.claims.fault) or self.is_solved

    @property
    def is_solved(self) -> bool:
        target = self._budget.target
        return self.solved_at < math.inf or (target is not None and self.claims.best <= target)

    @property
    def is_in_mid_solution(self) -> bool:
        return self._reader.is_in_mid_solution

    @property
    def best_printed(self) -> float:
        return self.late_cost.cost if self.late_cost else self.claims.best

    def read(self, chunk: bytes, clock: Callable[[], float]) -> None:
        self._bytes += len(chunk)
        self._take(self._reader.feed(chunk), clock)

    def read_unended_line(self, seconds: float) -> None:
        """A kill within a wrapper may leave a full buffer that ends in half a number, which reads
        as a far better cost. A solution cut short in that way is ignored."""
        for line in self._reader.feed(b"\n"):
            may_be_cut = self._bytes >= _SMALLEST_BUFFER and self.claims.best < math.inf
            if may_be_cut and line.cost is not None and abs(line.cost) < abs(self.claims.best) / 5:
                self.cut_line = f"its output ended in mid-line, at the cost {line.cost:g}"
            else:
                self._take([line], lambda: seconds, maybe_torn=True)

    def solve(self, answer: str, seconds: float) -> None:
        """Evidence that the instance is solved, which counts under the time objective."""
        effort = self._work if self._budget.effort == "work" else seconds
        if self._rules.objective == "time" and not self.late and not effort > self._budget.amount:
            if math.isnan(effort):
                self.claims.fault = (
                    "the budget is in work, and it printed no `work N` before solving"
                )
            self.solved_at, self.answer = min(self.solved_at, effort), self.answer or answer

    def total_work(self) -> float:
        """Work after the last improvement goes unprinted. So a command that was told its work
        budget has spent it, unless it ends with a `work` line that says otherwise."""
        if self._may_have_spent_all and not math.isnan(self._work) and not self.is_solved:
            return max(self._work, self._budget.work)
        return self._work

    def _take(
        self, lines: Iterable[Line], clock: Callable[[], float], maybe_torn: bool = False
    ) -> None:
        read_at: list[float] = []

        def now() -> float:
            read_at[:] = read_at or [self._earlier_seconds + clock()]
            return read_at[0]

        for cost, work, solution, solved, unreadable in lines:
            if unreadable and not self.late:
                self.claims.fault = (
                    f"the line {unreadable[:200]!r} does not read as a cost. Print plain numbers, "
                    "as in `cost 1234.5`, or give a `pattern` that matches them whole"
                )
            if work is not None and not self.late:
                self._count(work, is_total=cost is None)
                if self._budget.effort == "work":
                    self.counted = work, now() - self._earlier_seconds
            if cost is not None:
                self._claim(self._rules.sign * cost, work, now)
            if solution is not None:
                self.claims.offer(Printed(solution, maybe_torn), self.late)
            if solved is not None:
                self.solve(solved, now())

    def _claim(self, cost: float, work: float | None, now: Callable[[], float]) -> None:
        is_counted = self._budget.effort == "work"
        if not self.late and self.claims.improves(cost):
            self.late = now() > self._budget.seconds
            if work is None and is_counted:
                self.claims.fault = NO_WORK
            elif not self.late:
                self.claims.improve(cost, now(), self._work)
        if self.late and -math.inf < cost < self.best_printed:
            self.late_cost = LateCost(
                cost, self._earlier_work + (work or 0) if is_counted else now()
            )

    def _count(self, work: float, is_total: bool) -> None:
        self._work = max(self._earlier_work + work, self._work)  # NaN loses in this order
        self.late = self._work > self._budget.work
        self._may_have_spent_all &= not is_total
