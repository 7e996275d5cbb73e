"""The error of a run, and the statistic of many. Needs numpy alone: tuners call it very often."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from deadheat.core.errors import DeadheatError
from deadheat.core.measures import ErrorKind, ReferenceCosts, Statistic

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Cost = TypeVar("Cost", float, Floats)

ROUNDING = 1e-9
"""Two costs this close, relative to their size, are never taken to contradict each other."""

DIGITS = 12
"""Costs that agree in this many digits tie. Fewer would hide the progress of numerical solvers."""

_POWERS_OF_TEN = 10.0 ** np.arange(301)
_NO_OVERLAP = 1e-5  # rounding leaves less than this in a running sum of a million weights


class ErrorScale(NamedTuple):
    """The map from costs to errors.

    On one instance, error = (cost − zero) / unit, and no solution has the error `unsolved`.
    """

    zero: float
    unit: float
    unsolved: float = math.inf


def run_errors(
    costs: Floats, reference_costs: ReferenceCosts, kind: ErrorKind, maximize: bool = False
) -> Floats:
    """The errors of runs on one instance, against the best of the reference and these costs.

    An infinite cost means no solution. With `maximize`, all costs are negated values.
    """
    costs = np.asarray(costs, dtype=float)
    solved = np.isfinite(costs)
    found = costs[solved]
    lowest, highest = float(found.min(initial=math.inf)), float(found.max(initial=-math.inf))
    scale = error_scale(lowest, highest, reference_costs, kind, maximize)
    return np.where(solved, (costs - scale.zero) / scale.unit, scale.unsolved)


def error_scale(
    lowest: float, highest: float, reference_costs: ReferenceCosts, kind: ErrorKind, maximize: bool
) -> ErrorScale:
    """The scale of an instance whose runs ended at costs from `lowest` to `highest`."""
    if lowest == math.inf:
        return ErrorScale(0.0, 1.0, 1.0 if kind == "uniform" else math.inf)
    best = best_cost(lowest, reference_costs, maximize)
    if kind == "uniform":
        return _uniform_scale(best, highest, reference_costs.random_cost)
    if kind == "differential":
        return _differential_scale(best, highest, reference_costs.worst_cost, maximize)
    if kind == "absolute":
        return ErrorScale(best, 1.0)
    if (value := shown(best, maximize)) <= 0:
        raise DeadheatError(
            f"the relative error needs a best value above 0, but it is {value:.12g}. "
            "Use the absolute error."
        )
    return ErrorScale(best, value)


def check_error_is_defined(
    kind: ErrorKind | None, reference_costs: ReferenceCosts, maximize: bool
) -> None:
    """Before any run: refuses an error that would be undefined whatever the runs find."""
    harmless = reference_costs.worst_cost if kind == "differential" else None
    costs = reference_costs.reference, harmless, shown(1.0, maximize)
    cost = next(each for each in costs if each is not None)
    error_scale(cost, cost, reference_costs, kind or "absolute", maximize)


def best_cost(lowest: float, reference_costs: ReferenceCosts, maximize: bool) -> float:
    """c*: the better of the given reference and the lowest cost found."""
    given = reference_costs.reference
    if given is None:
        return lowest
    if reference_costs.proven and lowest < given and not _same(lowest, given):
        raise DeadheatError(
            f"a run reached {shown(lowest, maximize):.12g}, which beats the proven optimum "
            f"{shown(given, maximize):.12g}. Correct the reference or the solver's costs."
        )
    return min(given, lowest)


def shown(cost: Cost, maximize: bool) -> Cost:
    """A cost with the sign that the user knows it by."""
    return 0.0 - cost if maximize else cost


def settled(costs: Floats) -> Floats:
    """Fractions to `DIGITS` significant digits, so that one sum taken in two orders is one cost."""
    inexact = np.isfinite(costs) & (costs != np.rint(costs))
    if not inexact.any():
        return costs
    magnitude = np.floor(np.log10(np.abs(np.where(inexact, costs, 10.0**DIGITS)))).astype(np.intp)
    unit = _POWERS_OF_TEN.take(DIGITS - 1 - magnitude, mode="clip")
    return np.asarray(np.rint(costs * unit) / unit)


def as_loss(value: Cost, statistic: str) -> Cost:
    """A value of this kind of statistic, signed so that less is better."""
    return -value if statistic == "below" else value


def default_error(
    reference_costs: Sequence[ReferenceCosts], lowest: Iterable[float], maximize: bool = False
) -> ErrorKind:
    """The best error that is defined on every instance, given the `lowest` cost found on each.

    An instance with no solution and no reference has infinite errors of any kind, and no say.
    """
    solved = []
    for each, cost in zip(reference_costs, lowest, strict=True):
        if (best := min(cost, math.inf if each.reference is None else each.reference)) < math.inf:
            solved.append(replace(each, reference=best))
    reference_costs = solved or reference_costs
    if all(each.random_cost is not None for each in reference_costs):
        return "uniform"
    if all(shown(each.reference or 0.0, maximize) > 0 for each in reference_costs):
        return "relative"
    return "absolute"


def statistic_of(errors: Floats, statistic: Statistic) -> float:
    """The statistic of equally weighted errors. Lower is better, except for `below`."""
    return float(statistics_of(np.asarray(errors, dtype=float).ravel(), statistic))


def statistics_of(errors: Floats, statistic: Statistic) -> Floats:
    """The same along the last axis."""
    if statistic.kind == "quantile":
        weights = np.full(errors.shape, 1 / errors.shape[-1])
        return quantile(np.sort(errors), weights, statistic.level)
    values = errors if statistic.kind == "mean" else is_below(errors, statistic.level)
    return np.asarray(values.mean(axis=-1))


def quantile(ordered: Floats, weights: Floats, level: float) -> Floats:
    """Along the last axis, whose `weights` add up to 1: the mean over a window one run wide.

    With equal weights it is numpy's default quantile, which however gives NaN beside infinity.
    """
    runs = 1 / (weights**2).sum(axis=-1, keepdims=True)
    passed = np.clip(np.cumsum(weights, axis=-1) * runs - level * (runs - 1), 0, 1)
    overlap = np.diff(passed, axis=-1, prepend=0)
    overlap[overlap < _NO_OVERLAP] = 0
    lowest = np.take_along_axis(ordered, (overlap > 0).argmax(axis=-1, keepdims=True), axis=-1)
    above = (overlap > 0) & (ordered > lowest)
    excess = np.subtract(ordered, lowest, where=above, out=np.zeros(ordered.shape))
    return np.asarray(lowest[..., 0] + (excess * overlap).sum(axis=-1))


def is_below(errors: Floats, threshold: float) -> NDArray[np.bool_]:
    """An error of 0 always counts, so a threshold of 0 asks for the reference itself."""
    return np.asarray((errors < threshold) | (errors == 0))


def _uniform_scale(best: float, highest: float, random_cost: float | None) -> ErrorScale:
    if random_cost is None:
        raise DeadheatError(
            "the uniform error needs the mean cost of a random solution, which is not known "
            "here. Use the relative or the absolute error."
        )
    if best < random_cost and not _same(best, random_cost):
        unit = random_cost - best
        return ErrorScale(best, unit, max(1.0, (highest - best) / unit))
    if _same(highest, random_cost):
        return ErrorScale(best, 1.0, 1.0)
    # Nothing better than chance is known, so every error is at least 1: spread them up to 2.
    unit = highest - random_cost
    return ErrorScale(random_cost - unit, unit, 2.0)


def _differential_scale(
    best: float, highest: float, worst: float | None, maximize: bool
) -> ErrorScale:
    if worst is None:
        raise DeadheatError(
            "the differential error needs the worst cost, which is not known here. "
            "Add a `worst` column to the references, or use another error."
        )
    if highest > worst and not _same(highest, worst):
        raise DeadheatError(
            f"a run ended at {shown(highest, maximize):.12g}, beyond the worst value "
            f"{shown(worst, maximize):.12g}. Correct the worst value, or use another error."
        )
    return ErrorScale(best, worst - best if worst > best else 1.0)


def _same(one: float, other: float) -> bool:
    """Whole numbers are exact, however large."""
    if one % 1 == 0 and other % 1 == 0:
        return one == other
    return math.isclose(one, other, rel_tol=ROUNDING)
