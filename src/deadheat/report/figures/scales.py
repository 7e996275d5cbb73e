"""The axes for efforts, errors and costs: their scales and their ticks."""

import math
from dataclasses import dataclass, replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from deadheat.report.view import ClassView
from deadheat.report.wording import CLOCKS, Unit, amount, number
from deadheat.stats.errors import Floats

_WIDE_RATIO = 30


@dataclass(frozen=True)
class AxisScale:
    """The range and the ticks of an axis.

    It is linear from `low` to `high` or, given a `floor`, logarithmic with all below it at `low`.
    """

    low: float
    high: float
    ticks: dict[float, str]
    floor: float | None = None

    def place(self, values: ArrayLike) -> Floats:
        """Infinite values come out infinite, and matplotlib leaves them out of a line."""
        numbers = np.asarray(values, dtype=float)
        if self.floor is None:
            return numbers
        return np.where(numbers < self.floor, self.low, np.log10(np.maximum(numbers, self.floor)))

    def bound(self, values: ArrayLike) -> Floats:
        """The edge of a band, which stops at the edge of the panel."""
        places = self.place(values)
        if self.floor is not None and 0 not in self.ticks:
            places = np.where(np.asarray(values) < self.floor, -np.inf, places)
        return np.clip(places, *self.limits)

    @property
    def limits(self) -> tuple[float, float]:
        room = 0.04 * (self.high - self.low)
        return self.low - room, self.high + room

    def apply(self, axes: Axes, axis: Axis) -> None:
        axis.set_ticks(self.place(list(self.ticks)), list(self.ticks.values()))
        (axes.set_xlim if axis is axes.xaxis else axes.set_ylim)(*self.limits)
        axis.grid(True)


def value_scale(view: ClassView, values: ArrayLike) -> AxisScale:
    """The axis of the chosen statistic: logarithmic where the values differ by much."""
    wide_ratio = _WIDE_RATIO / 10 if view.is_integral else _WIDE_RATIO  # integrals all start at 1
    scale = _gap_scale(values, math.inf if view.comparison.statistic == "below" else wide_ratio)
    return replace(
        scale, ticks={tick: view.measure.value(tick, padded=False) for tick in scale.ticks}
    )


def cost_scale(gaps: ArrayLike, reference: float, maximize: bool) -> AxisScale:
    """An axis of distances from the reference, whose ticks are labelled with round costs."""
    scale = _gap_scale(gaps)
    sign = -1 if maximize else 1
    if scale.floor is None:
        low, high = sorted((reference, reference + sign * scale.high))
        costs = round_steps(low, high)
    else:
        costs = [
            round(reference + sign * gap, 1 - math.floor(math.log10(gap))) if gap else reference
            for gap in scale.ticks
        ]
    placed = ((abs(cost - reference), cost) for cost in costs)
    ticks = {gap: number(cost, 12) for gap, cost in placed if not 0 < gap < (scale.floor or 0)}
    return replace(scale, ticks=ticks)


def round_steps(low: float, high: float, most: int = 5) -> list[float]:
    """Round numbers to label a linear axis with, at most `most` steps from end to end."""
    steps = MaxNLocator(most, steps=[1, 2, 5, 10]).tick_values(low, high)
    return [float(step) for step in steps if low <= step <= high]


def _gap_scale(values: ArrayLike, wide_ratio: float = _WIDE_RATIO) -> AxisScale:
    numbers = np.asarray(values, dtype=float)
    finite = numbers[np.isfinite(numbers)]
    positive = finite[finite > 0]
    if not positive.size or positive.max() < wide_ratio * positive.min():
        high = float(positive.max()) if positive.size else 1.0
        return AxisScale(0, high, dict.fromkeys(round_steps(0, 1.04 * high), ""))
    floor = float(positive.min()) / 1.5
    low, high = math.log10(floor), math.log10(positive.max())
    powers = dict.fromkeys(decades(floor, 10**high), "")
    if positive.size == finite.size:
        return AxisScale(low, high, powers, floor)
    return AxisScale(low - 0.14 * (high - low), high, {0.0: ""} | powers, floor)


def decades(low: float, high: float, most: int = 6) -> list[float]:
    """Round numbers to label a logarithmic axis with."""
    first, last = math.ceil(math.log10(low) - 1e-9), math.floor(math.log10(high) + 1e-9)
    if last - first >= 2:
        step = math.ceil((last - first + 1) / most)
        return [10.0**power for power in range(last, first - 1, -step)][::-1]
    digits = (1, 2, 5) if last <= first and most >= 5 else (1, 3)
    steps = (digit * 10.0**power for power in range(first - 1, last + 1) for digit in digits)
    return [each for each in steps if low <= each <= high] or [high]


def effort_ticks(low: float, high: float, effort: Unit, most: int = 6) -> dict[float, str]:
    """Each tick's label by its place, which is the logarithm of its effort."""
    return {math.log10(tick): amount(tick, effort) for tick in decades(low, high, most)}


def effort_axis(axes: Axes, view: ClassView, labelled: bool = True) -> Floats:
    """Lay out a logarithmic axis that ends at the budget, and give the place of each effort."""
    efforts, effort = view.efforts, view.axis_unit
    low, high = efforts[[0, -1]]
    ticks = effort_ticks(low, high, effort)
    axes.set_xticks(list(ticks), list(ticks.values()) if labelled else [""] * len(ticks))
    axes.set_xlim(math.log10(low), math.log10(high))
    if labelled:
        label = f"{CLOCKS[effort]}, up to the budget of {amount(high, effort, 6)}"
        if view.in_shares:
            label = f"{CLOCKS[view.comparison.effort]}, as a share of the instance's budget"
        axes.set_xlabel(label)
    return np.log10(efforts)
