"""The rule of budgets from its entry."""

from typing import get_args

from deadheat.core.errors import DeadheatError
from deadheat.core.runs import Budget, Effort
from deadheat.experiment.budgets import BudgetRule
from deadheat.parsing.schema import BudgetEntry


def build_budget_rule(entry: BudgetEntry) -> BudgetRule:
    given = [effort for effort in get_args(Effort) if getattr(entry, effort)]
    if len(given) != 1:
        raise DeadheatError("give it exactly one of cpu_seconds, elapsed_seconds and work.")
    amount = getattr(entry, given[0])
    return BudgetRule(Budget(given[0], amount, entry.memory_mb, entry.wall_seconds))
