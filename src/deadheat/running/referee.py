"""Holding a solver's claims against the problem, outside the solver's own process."""

import math
import pickle
import re
from collections import OrderedDict
from pathlib import Path
from typing import Any, NamedTuple

from deadheat.core.errors import DeadheatError
from deadheat.core.expressions import read_value
from deadheat.core.runs import Status
from deadheat.problems.lookup import find_problem
from deadheat.running.claims import Claims, Offer
from deadheat.running.contract import Result, Rules

CACHE_BYTES = 2**28
MAX_KEPT_SOLUTION = 5000


class Printed(NamedTuple):
    """A solution as a command printed it."""

    text: str
    maybe_torn: bool


class Packed(NamedTuple):
    """A pickled instance. Each unpacking is a fresh copy whose arrays are shared and read-only."""

    body: bytes
    arrays: list[bytes]

    def unpack(self) -> Any:
        return pickle.loads(self.body, buffers=self.arrays)

    @property
    def size(self) -> int:
        return len(self.body) + sum(map(len, self.arrays))


class Referee:
    def __init__(self, rules: Rules) -> None:
        self._sign = rules.sign
        self._problem = find_problem(rules.problem)
        self._instances: OrderedDict[str, tuple[Any, Packed]] = OrderedDict()
        self._cached_bytes = 0

    def packed(self, path: str) -> Packed:
        return self._read(path)[1]

    def judge(self, claims: Claims, path: str, result: Result) -> None:
        """Add one start's claims to the run's result, or find the run invalid."""
        solution = None
        try:
            if claims.fault:
                raise ValueError(claims.fault)
            if self._problem and claims.trace.cost:
                solution = self._witness(claims, self._read(path)[0])
        except ValueError as fault:
            result.fail(Status.INVALID, str(fault))
            return
        if claims.best <= result.cost and solution is not None:
            result.checked, result.solution = True, self._spell(solution)
        elif claims.best < result.cost:
            result.checked, result.solution = False, ""
        known = result.cost
        stale = sum(cost >= known for cost in claims.trace.cost) if known < math.inf else 0
        for ours, theirs in zip(result.trace, claims.trace, strict=True):
            ours += theirs[stale:]

    def _witness(self, claims: Claims, instance: Any) -> Any:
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
        except ValueError:
            if isinstance(suspect.solution, Printed) and suspect.solution.maybe_torn:
                return None
            raise
        found_too_late = suspect.late and cost < claims.best
        outdated = not claims.after and any(_agree(cost, other) for other in claims.trace.cost)
        if found_too_late or outdated:
            return None
        claimed, true = self._sign * claims.best, self._sign * cost
        raise ValueError(f"it claimed a cost of {claimed:.15g}, but its solution has {true:.15g}")

    def _evaluate(self, offer: Offer, instance: Any) -> tuple[Any, float]:
        assert self._problem
        try:
            if isinstance(offer.solution, Printed):
                solution = self._parse(offer.solution.text)
            else:
                solution = pickle.loads(offer.solution)
            return solution, self._sign * float(self._problem.evaluate(instance, solution))
        except Exception as error:  # whatever a bad solution provokes in a user's `evaluate`
            raise ValueError(f"its solution is not valid: {error}") from None

    def _parse(self, text: str) -> list[Any]:
        first = getattr(self._problem, "first_label", 0)
        words = re.findall(r"[^\s,;\[\]()]+", text)
        try:
            return [int(word) - first for word in words]
        except ValueError:
            return [read_value.__wrapped__(word) for word in words]

    def _spell(self, solution: Any) -> str:
        items = solution.tolist() if hasattr(solution, "tolist") else solution
        if not isinstance(items, list | tuple) or len(items) > MAX_KEPT_SOLUTION:
            return ""
        first = getattr(self._problem, "first_label", 0)
        return " ".join([str(item + first if isinstance(item, int) else item) for item in items])

    def _read(self, path: str) -> tuple[Any, Packed]:
        if path in self._instances:
            self._instances.move_to_end(path)
            return self._instances[path]
        while self._cached_bytes > CACHE_BYTES:
            self._cached_bytes -= self._instances.popitem(last=False)[1][1].size
        packed = _pack(self._problem.read(Path(path)) if self._problem else Path(path), path)
        self._cached_bytes += packed.size
        self._instances[path] = packed.unpack(), packed
        return self._instances[path]


def _pack(instance: Any, path: str) -> Packed:
    arrays: list[pickle.PickleBuffer] = []
    try:
        body = pickle.dumps(instance, 5, buffer_callback=arrays.append)
    except (pickle.PicklingError, TypeError, AttributeError) as error:
        raise DeadheatError(
            f"{path}: the instance cannot be handed to a solver ({error}). "
            "Make `read` return plain data: arrays, numbers, lists, dicts or dataclasses."
        ) from None
    return Packed(body, [array.raw().tobytes() for array in arrays])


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
