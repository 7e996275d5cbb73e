"""What is made of a finished run that has little to show: solved, late, or without a solution."""

import math
from typing import NamedTuple

from deadheat.core.runs import Budget, Status
from deadheat.running.contract import Rules
from deadheat.running.result import Result


class LateCost(NamedTuple):
    """The best cost that a solver gave only after its budget was spent."""

    cost: float
    effort: float


def conclude(
    result: Result,
    rules: Rules,
    budget: Budget,
    late: LateCost | None,
    silence: str,
    cure: str = "Have it report each improvement as it finds it",
) -> None:
    """`silence` is the reason to give if the solver said nothing at all, and `cure` the advice
    for a late cost."""
    costs = result.trace.cost
    efforts = result.trace.efforts(budget.effort)
    if rules.objective == "time":
        if budget.target is not None and result.cost <= budget.target:
            reached = next(
                e for cost, e in zip(costs, efforts, strict=True) if cost <= budget.target
            )
            result.solved_at = min(result.solved_at, reached)
    elif not costs:
        result.fail(Status.NO_SOLUTION, _came_late(late, rules, budget, cure) if late else silence)
    elif late and _held_back(late, costs, efforts, budget):
        result.late = True
        result.reason = result.reason or _came_late(late, rules, budget, cure)


def _held_back(late: LateCost, costs: list[float], efforts: list[float], budget: Budget) -> bool:
    """Any search may improve once more as it is stopped. This one told of its start, then of
    nothing, and then of more than it had gained before."""
    has_gained_more = costs[-1] - late.cost > costs[0] - costs[-1]
    return len(costs) <= 2 and efforts[-1] < budget.amount / 2 and has_gained_more


def _came_late(late: LateCost, rules: Rules, budget: Budget, cure: str) -> str:
    when = f"at {late.effort:.4g} of {budget.amount:g} {budget.effort}, " * (late.effort < math.inf)
    return (
        f"its cost {rules.sign * late.cost:.15g} came {when}after the deadline, and does not "
        f"count. {cure}"
    )
