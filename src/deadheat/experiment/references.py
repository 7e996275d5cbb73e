"""Holding a solver's word to what is known of an instance: its answer and its proven optimum."""

import math
from dataclasses import replace

from deadheat.core.runs import Status, Trace
from deadheat.experiment.instances import Instance
from deadheat.running.result import Result


def held_to_references(result: Result, instance: Instance) -> Result:
    """The result as the references judge it. They are in no run's id, so this is never stored."""
    if result.answer and instance.answer and result.answer.casefold() != instance.answer.casefold():
        return _refuted(
            result, f"it answered {result.answer}, but the references say {instance.answer}"
        )
    return _held_to_optimum(result, instance)


def _held_to_optimum(result: Result, instance: Instance) -> Result:
    """A cost that rounds the optimum becomes it. One that beats it is invalid unless checked."""
    optimum, cost = instance.reference_costs.reference, result.cost
    if optimum is None or not instance.reference_costs.proven or cost in (optimum, math.inf):
        return result
    if _is_rounding(cost, optimum, is_exact=result.checked):
        kept = [row for row, each in enumerate(result.trace.cost[:-1]) if each > optimum] + [-1]
        trace = Trace(*([column[row] for row in kept] for column in result.trace))
        trace.cost[-1] = optimum
        return replace(result, trace=trace)
    if cost > optimum or result.checked:
        return result
    return _refuted(result, "it claimed to beat the proven optimum, and showed no solution")


def _refuted(result: Result, reason: str) -> Result:
    refuted = replace(result)
    refuted.fail(Status.INVALID, reason)
    return refuted


def _is_rounding(cost: float, optimum: float, is_exact: bool) -> bool:
    """Whether either is the other with fewer digits. A table rounds, and so may a solver."""
    if optimum % 1 and math.isclose(cost, optimum, rel_tol=1e-9):
        return True
    if cost < optimum and optimum % 1 and any(round(cost, n) == optimum for n in range(1, 13)):
        return True
    if is_exact or (cost > optimum and not optimum % 1):
        return False
    by_digits = (float(f"{optimum:.{digits}g}") for digits in range(6, 16))
    by_decimals = (round(optimum, n) for n in range(13) if cost < optimum)
    return cost in (*by_digits, *by_decimals)
