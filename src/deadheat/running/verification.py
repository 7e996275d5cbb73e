"""Holding a solver's claims against the problem, outside the solver's own process."""

import math
import pickle
from typing import Any

from deadheat.core.plugins import Plugin
from deadheat.core.runs import Status
from deadheat.problems.lookup import find_problem
from deadheat.running.claims import Claims, Offer
from deadheat.running.contract import Request, Rules
from deadheat.running.instances import Instances
from deadheat.running.result import Result
from deadheat.running.solutions import Printed, spell


class Verifier:
    """Evaluates the solution that goes with a claimed cost."""

    def __init__(self, rules: Rules) -> None:
        self._sign = rules.sign
        self._problem = find_problem(rules.problem)
        self._is_users = isinstance(rules.problem, Plugin)
        self._first_label = getattr(self._problem, "first_label", 0)
        self.instances = Instances(self._problem.read if self._problem else lambda given: given)

    def judge(self, claims: Claims, request: Request, result: Result) -> None:
        """Add one start's claims to the run's result, or find the run invalid."""
        solution = None
        try:
            if claims.fault:
                raise ValueError(claims.fault)
            if self._problem and claims.trace.cost and claims.last:
                solution = self._solution_with_best_cost(claims, self.instances.unpacked(request))
        except ValueError as fault:
            result.fail(Status.INVALID, str(fault))
            return
        if claims.best <= result.cost and solution is not None:
            result.checked, result.solution = True, spell(solution, self._first_label)
        elif claims.best < result.cost:
            result.checked, result.solution = False, ""
        known = result.cost
        stale = sum(cost >= known for cost in claims.trace.cost) if known < math.inf else 0
        for ours, theirs in zip(result.trace, claims.trace, strict=True):
            ours += theirs[stale:]

    def _solution_with_best_cost(self, claims: Claims, instance: Any) -> Any:
        """The solution with the best cost claimed, or None. Raises ValueError on a false one."""
        for offer in (claims.after, claims.before, claims.last):
            if offer is None:
                continue
            try:
                solution, cost = self._evaluate(offer, instance)
            except ValueError:
                continue
            if _agree(cost, claims.best):
                _correct(claims, cost)
                return solution
        if (suspect := claims.after or claims.before) is None:
            return None
        try:
            cost = self._evaluate(suspect, instance)[1]
        except ValueError as fault:
            if isinstance(suspect.solution, Printed) and suspect.solution.maybe_torn:
                return None
            raise ValueError(
                str(fault).rstrip(".") + self._shift_advice(suspect, instance)
            ) from None
        found_too_late = suspect.late and cost < claims.best
        outdated = not claims.after and any(_agree(cost, other) for other in claims.trace.cost)
        if found_too_late or outdated:
            return None
        claimed, true = self._sign * claims.best, self._sign * cost
        advice = self._shift_advice(suspect, instance, claims.best)
        raise ValueError(
            f"it claimed a cost of {claimed:.15g}, but its solution has {true:.15g}{advice}"
        )

    def _shift_advice(self, offer: Offer, instance: Any, claimed: float | None = None) -> str:
        """For a printed solution that is valid, at any `claimed` cost, once shifted by one."""
        ours = self._first_label
        for shift in (1, -1) if isinstance(offer.solution, Printed) else ():
            try:
                cost = self._evaluate(offer, instance, shift)[1]
            except ValueError:
                continue
            if (theirs := ours + shift) >= 0 and (claimed is None or _agree(cost, claimed)):
                setting = f"Set `first_label = {theirs}` in the problem's class, or have"
                return (
                    f". It is valid if its numbers count from {theirs}, but the problem's "
                    f"`first_label` is {ours}. {setting if self._is_users else 'Have'} the "
                    f"program count from {ours}"
                )
        return ""

    def _evaluate(self, offer: Offer, instance: Any, shift: int = 0) -> tuple[Any, float]:
        assert self._problem
        try:
            if isinstance(offer.solution, Printed):
                solution = offer.solution.parse(self._first_label + shift)
            else:
                solution = pickle.loads(offer.solution)
            return solution, self._sign * float(self._problem.evaluate(instance, solution))
        except Exception as error:  # whatever a bad solution provokes in a user's `evaluate`
            raise ValueError(f"its solution is not valid: {error}") from None


def _agree(true: float, claimed: float) -> bool:
    """Whole costs must be exact. Others may have been printed with six digits."""
    whole = true.is_integer() and claimed.is_integer()
    return true == claimed or (
        not whole and math.isclose(true, claimed, rel_tol=1e-5, abs_tol=1e-9)
    )


def _correct(claims: Claims, true: float) -> None:
    """End the trace at the true cost, so that rounding a claim never wins a comparison."""
    costs = claims.trace.cost
    costs[-1] = true
    while len(costs) > 1 and costs[-2] <= true:
        for column in claims.trace:
            del column[-2]
