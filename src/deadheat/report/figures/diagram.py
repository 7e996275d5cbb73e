"""Taillard's diagram of two algorithms, with the stricter verdict marked on it.

É. D. Taillard, "Comparison of non-deterministic iterative methods" (2001).
"""

import math
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Rectangle

from deadheat.core.runs import Effort
from deadheat.report.figures.canvas import COLUMN, GREY, INK, Legend, panel
from deadheat.report.figures.curves import (
    Band,
    draw_bands,
    draw_early_curves,
    error_bands,
    label_values,
    values_margin,
)
from deadheat.report.figures.lettering import NORMAL, size_to_fit
from deadheat.report.figures.scales import AxisScale, cost_scale, effort_axis, effort_ticks
from deadheat.report.view import ClassView, Row
from deadheat.report.wording import CLOCKS
from deadheat.stats.errors import Floats

THIN: dict[str, Any] = {"color": INK, "linewidth": 0.7}
BOLD: dict[str, Any] = {"color": INK, "linewidth": 2.2}
LEVEL: dict[str, Any] = {"color": GREY, "linewidth": 0.4, "linestyle": (0, (5, 3))}
_EFFECT: dict[str, Any] = {"color": GREY, "linewidth": 0.9, "linestyle": (0, (1, 1.2))}
_TICKS: dict[str, Any] = {"color": GREY, "marker": 2, "ms": 2, "mew": 0.5, "linestyle": ""}
SHADE = 0.3
_SCALE_HEIGHT = 0.3


def diagram(view: ClassView, first: str, second: str) -> Figure:
    """The lower panel shows the confidence that `first` is the better."""
    pair = view.pair(first, second)
    bands, scale, measure = _upper_curves(view, first, second)
    rates = {} if view.in_shares else _rates(view, pair, first, second)
    names = Legend.of([view.appearances[first], view.appearances[second]])
    key = key_of(view, effect=True)
    base = key.height + 0.36
    figure = Figure((COLUMN, base + 2.6 + _SCALE_HEIGHT * len(rates) + names.height))
    left = values_margin(scale, measure)
    upper, lower = panel(figure, left, base + 1.3, 1.25), panel(figure, left, base, 1.08)

    draw_bands(upper, view, places := effort_axis(upper, view, labelled=False), bands, scale)
    if not view.only_instance:
        draw_early_curves(upper, view, places, list(bands), scale)
    label_values(upper, measure)
    if view.only_instance and view.comparison.maximize and not view.is_integral:
        upper.invert_yaxis()
    for level, (owner, rate) in enumerate(rates.items()):
        _second_scale(upper, view.comparison.effort, rate, owner, level)
    _lower_panel(lower, view, first, second)
    names.draw(figure)
    key.draw(figure, "lower center")
    return figure


def stretches(places: Floats, marked: pd.Series) -> Iterator[Floats]:
    """The ends of each run of marked points, half-way to the points beside it."""
    edges = np.concatenate([places[:1], (places[:-1] + places[1:]) / 2, places[-1:]])
    start = 0
    for is_marked, points in groupby(marked.to_numpy(bool)):
        end = start + len(list(points))
        if is_marked:
            yield np.concatenate([[edges[start]], places[start:end], [edges[end]]])
        start = end


def key_of(view: ClassView, effect: bool) -> Legend:
    slowed = f"even if {view.comparison.speed_factor:g}× slower"
    entries = {
        "confidence": Line2D([], [], **THIN),
        "chance of a better run": Line2D([], [], **_EFFECT),
        "wins (in its colour)": Patch(color=GREY, alpha=SHADE, linewidth=0),
        f"wins {slowed}": Line2D([], [], **BOLD),
    }
    if not effect:
        del entries["chance of a better run"]
    return Legend(entries)


def _upper_curves(view: ClassView, *names: str) -> tuple[dict[str, Band], AxisScale, str]:
    instance, maximize = view.only_instance, view.comparison.maximize
    if instance is None or view.is_integral:
        return *error_bands(view, names), view.measure.name
    bands = {}
    for name in names:
        costs = view.curves[name][["mean_cost", "cost_low", "cost_high"]].to_numpy(float).T
        with np.errstate(invalid="ignore"):
            gaps = instance.reference - costs if maximize else costs - instance.reference
        bands[name] = gaps[0], gaps[1:].min(axis=0), gaps[1:].max(axis=0)
    reference = instance.reference if math.isfinite(instance.reference) else 0.0
    scale = cost_scale([band[0] for band in bands.values()], reference, maximize)
    measure = "mean value" if maximize else "mean cost"
    return bands, scale, f"{measure} (log of gap)" if scale.floor else measure


def _rates(view: ClassView, pair: Row, *names: str) -> dict[str, float]:
    """The work per second behind each second scale, by the label of whose it is."""
    rates = {
        view.appearances[name].label: view.audit[name].work_per_second
        for name in reversed(names)
        if 0 < view.audit[name].work_per_second < math.inf
    }
    return {"both": math.prod(rates.values()) ** 0.5} if pair.same_rate else rates


def _second_scale(axes: Axes, effort: Effort, rate: float, owner: str, level: int) -> None:
    other: Effort = "cpu_seconds" if effort == "work" else "work"
    shift = math.log10(rate) * (1 if other == "work" else -1)
    low, high = axes.get_xlim()
    ticks = effort_ticks(10 ** (low + shift), 10 ** (high + shift), other, most=5)
    places = [place - shift for place in ticks]
    line = 1.04 + level * _SCALE_HEIGHT / 1.25
    outside: dict[str, Any] = {"transform": axes.get_xaxis_transform(), "clip_on": False}
    axes.plot([low, high], [line, line], color=GREY, linewidth=0.5, **outside)
    axes.plot(places, [line] * len(places), **_TICKS, **outside)
    for place, label in zip(places, ticks.values(), strict=True):
        axes.text(place, line + 0.04, label, ha="center", size=6, **outside)
    title = f"{CLOCKS[other]} of {owner}"
    size = _size_to_fit(axes, title, 6)
    axes.text((low + high) / 2, line + 0.135, title, ha="center", size=size, color=GREY, **outside)


def _lower_panel(axes: Axes, view: ClassView, first: str, second: str) -> None:
    over_time, places = view.pair_over_time(first, second), effort_axis(axes, view)
    alpha, confidence = view.comparison.alpha, over_time["confidence"].to_numpy()
    for name, half in ((first, 0.5), (second, -0.06)):
        appearance = view.appearances[name]
        for stretch in stretches(places, over_time["winner"] == name):
            size = stretch[-1] - stretch[0], 0.56
            axes.add_patch(Rectangle((stretch[0], half), *size, fc=appearance.colour, alpha=SHADE))
    for level in (alpha, 1 - alpha):
        axes.axhline(level, **LEVEL)
    axes.plot(places, over_time["p_a_better"].to_numpy(), **_EFFECT)
    axes.plot(places, confidence, **THIN)
    for stretch in stretches(places, over_time["robust"]):
        axes.plot(stretch, np.interp(stretch, places, confidence), **BOLD)
    axes.set_yticks([alpha, 0.5, 1 - alpha], [f"{tick:g}" for tick in (alpha, 0.5, 1 - alpha)])
    axes.set_ylim(-0.06, 1.06)
    axes.set_ylabel("probability", labelpad=3)
    title = f"is {view.appearances[first].label} better?"
    axes.set_title(title, loc="left", pad=2.5, y=1, size=_size_to_fit(axes, title, NORMAL))


def _size_to_fit(axes: Axes, text: str, size: float) -> float:
    return size_to_fit(text, COLUMN * axes.get_position().width, size)
