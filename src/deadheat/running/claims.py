"""What a solver claims in one start, and which of it came in time."""

import math
from typing import Any, NamedTuple

from deadheat.core.runs import Trace

MAX_IMPROVEMENTS = 2**20
"""Past this many, each improvement replaces the last one, so the final cost stays right."""


class Offer(NamedTuple):
    """A solution that a solver showed, and whether it came after the deadline."""

    solution: Any
    late: bool


class Claims:
    """The costs and solutions of one start, not yet verified.

    Of all the solutions offered, three are kept, since only the best cost is checked: the last
    before that cost was claimed, the first after it, and the last of all.
    """

    def __init__(self, trace: Trace | None = None) -> None:
        self.trace = trace or Trace.empty()
        self.fault = ""
        self.before: Offer | None = None
        self.after: Offer | None = None
        self.last: Offer | None = None

    @property
    def best(self) -> float:
        return self.trace.cost[-1] if self.trace.cost else math.inf

    def improves(self, cost: float) -> bool:
        if not cost > -math.inf:
            self.fault = describe_bad_cost(cost)
            return False
        return cost < self.best

    def improve(self, cost: float, seconds: float, work: float) -> None:
        for column, value in zip(self.trace, (cost, seconds, work), strict=True):
            column[MAX_IMPROVEMENTS - 1 :] = (value,)
        self.before, self.after = self.last, None

    def offer(self, solution: Any, late: bool) -> None:
        self.last = Offer(solution, late)
        self.after = self.after or self.last


def describe_bad_cost(cost: float) -> str:
    return (
        "it reported a cost of nan" if math.isnan(cost) else "it reported an infinitely good cost"
    )
