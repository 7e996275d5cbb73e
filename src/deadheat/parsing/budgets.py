"""The rule of budgets, and the allowance, from their entries."""

from contextlib import suppress
from typing import get_args

from deadheat.core.errors import DeadheatError, Key, located
from deadheat.core.expressions import Expression, read_value
from deadheat.core.runs import Allowance, Budget, Effort
from deadheat.experiment.budgets import LIMITS, BudgetRule, Target
from deadheat.parsing.schema import BudgetEntry, ExperimentFile, TuningEntry


def build_budget_rule(entry: BudgetEntry, general: BudgetRule | None = None) -> BudgetRule:
    """An entry's rule. That of a class or of tuning takes what it lacks from the `general` one."""
    given = [effort for effort in get_args(Effort) if getattr(entry, effort)]
    if len(given) != 1:
        raise DeadheatError("give it exactly one of cpu_seconds, elapsed_seconds and work.")
    usual = general.usual if general else Budget(given[0], 1)
    if given[0] != usual.effort:
        raise DeadheatError(
            f"it is in {given[0]}, but `budget` is in {usual.effort}. Use one unit."
        )
    with located(Key(given[0])):
        amount = _amount(getattr(entry, given[0]).text, given[0])
    budget = Budget(
        usual.effort,
        1.0 if isinstance(amount, Expression) else amount,
        entry.memory_mb or usual.memory_mb,
        entry.wall_seconds or usual.wall_seconds,
        entry.threads or usual.threads,
    )
    expression = amount if isinstance(amount, Expression) else None
    return BudgetRule(budget, expression, general.target if general else None)


def build_target(file: ExperimentFile) -> Target | None:
    analysis = file.analysis
    if analysis.target is not None and file.objective != "time":
        raise DeadheatError("it says when a run has solved. Add `objective: time`, or remove it.")
    return None if analysis.target is None else Target(analysis.target, analysis.error)


def build_allowance(entry: TuningEntry, effort: Effort) -> Allowance:
    given = [unit for unit in ("runs", *get_args(Effort)) if getattr(entry, unit)]
    if len(given) > 1:
        raise DeadheatError(f"the allowance is in both {given[0]} and {given[1]}. Remove one.")
    if not given or given[0] == "runs":
        return Allowance("runs", entry.runs, entry.capping)
    if given[0] != effort:
        raise DeadheatError(f"the allowance is in {given[0]}, but the budget in {effort}. Use one.")
    return Allowance(effort, getattr(entry, effort), entry.capping)


def _amount(text: str, effort: Effort) -> float | Expression:
    if isinstance(value := read_value(text.strip()), str | bool):
        with suppress(DeadheatError):
            if (expression := Expression(text)).names:
                return expression
        raise DeadheatError(
            f"it is {text!r}, but it should be a number, such as 2, 0.5 or 1e6, or an expression "
            'such as "2.4 * size".'
        )
    least, most = LIMITS[effort]
    if not least <= value <= most:
        side = f"greater than or equal to {least}" if value < least else f"at most {most:g}"
        raise DeadheatError(f"it is {text!r}, but it should be {side}.")
    if effort == "work" and value % 1:
        raise DeadheatError(f"it is {text!r}, but it should be a whole number.")
    return int(value) if effort == "work" else float(value)
