"""The standings at the top of the page, whose bars and strips the browser draws."""

import math
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from deadheat.report.figures.scales import AxisScale, effort_ticks, value_scale
from deadheat.report.view import ClassView


@dataclass(frozen=True)
class Standing:
    """One algorithm's line in the standings.

    Places are percentages of a column's width; `point` is None for an infinite value.

    `strip` has the share of the effort axis that each stretch takes, and whether the algorithm
    "leads" in it (beats all others), is "unbeaten" or is "beaten".
    """

    algorithm: str
    point: float | None
    low: float
    high: float
    strip: list[tuple[str, float]]


def standings(view: ClassView) -> list[Standing]:
    rows = view.standings.values()
    values = np.array([(row.value, row.low, row.high) for row in rows], dtype=float)
    scale = _scale(view)
    low, high = scale.limits
    places = 100 * (scale.bound(values) - low) / (high - low)
    return [
        Standing(
            row.algorithm,
            point if math.isfinite(row.value) else None,
            start,
            end,
            _strip(view, row.algorithm) if view.is_judged_over_time else [],
        )
        for row, (point, start, end) in zip(rows, places.tolist(), strict=True)
    ]


def value_ticks(view: ClassView) -> dict[float, str]:
    scale = _scale(view)
    low, high = scale.limits
    ticks = list(scale.ticks.items())[:: math.ceil(len(scale.ticks) / 4) or 1]
    return {100 * (float(scale.place(tick)) - low) / (high - low): label for tick, label in ticks}


def _scale(view: ClassView) -> AxisScale:
    return value_scale(view, [(row.value, row.high) for row in view.standings.values()])


def strip_ticks(view: ClassView) -> dict[float, str]:
    first, last = view.efforts[[0, -1]]
    ticks = effort_ticks(first, last, view.axis_unit, most=4)
    decades = math.log10(last / first)
    return {100 * (place - math.log10(first)) / decades: text for place, text in ticks.items()}


def _strip(view: ClassView, algorithm: str) -> list[tuple[str, float]]:
    curve = view.curves[algorithm]
    final = view.standings[algorithm]
    # The last point is the budget, where the strip must agree with the headline.
    wins, losses = (
        np.append(curve[each][:-1], getattr(final, each)) for each in ("wins", "losses")
    )
    states = np.where(losses > 0, "beaten", "unbeaten")
    states[wins == len(view.standings) - 1] = "leads"
    return [(state, 100 * len(list(points)) / len(states)) for state, points in groupby(states)]
