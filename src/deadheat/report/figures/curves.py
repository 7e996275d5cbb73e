"""The figures of every algorithm over time: its error, and its share of runs at a target."""

import textwrap
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from deadheat.report.figures.canvas import COLUMN, Legend, line_style, margin_for, panel
from deadheat.report.figures.scales import AxisScale, effort_axis, value_scale
from deadheat.report.view import ClassView
from deadheat.report.wording import percent
from deadheat.stats.errors import Floats

Band = tuple[Floats, Floats, Floats]
"""A curve, and the bounds below and above it."""


def error_bands(view: ClassView, names: Sequence[str]) -> tuple[dict[str, Band], AxisScale]:
    columns = ["value", "low", "high"]
    bands = {name: tuple(view.curves[name][columns].to_numpy(float).T) for name in names}
    return bands, value_scale(view, [band[0] for band in bands.values()])


def draw_bands(
    axes: Axes, view: ClassView, places: Floats, bands: dict[str, Band], scale: AxisScale
) -> None:
    shade = 0.16 if len(bands) <= 4 else 0.07
    for order, (name, (value, low, high)) in enumerate(bands.items()):
        appearance = view.appearances[name]
        edges = scale.bound(low), scale.bound(high)
        known = np.isfinite(value).tolist()
        axes.fill_between(
            places, *edges, where=known, color=appearance.colour, alpha=shade, linewidth=0
        )
        axes.plot(places, scale.place(value), **line_style(appearance, order, len(places)))
    scale.apply(axes, axes.yaxis)


def label_values(axes: Axes, text: str) -> None:
    axes.set_ylabel(textwrap.fill(text, 30), labelpad=3)


def values_margin(scale: AxisScale, text: str) -> float:
    return margin_for(list(scale.ticks.values())) + 0.12 * (len(text) > 30)


def error_over_time(view: ClassView) -> Figure:
    bands, scale = error_bands(view, list(view.curves))
    legend = Legend.of([view.appearances[name] for name in bands])
    figure = Figure((COLUMN, 2.4 + legend.height))
    axes = panel(figure, values_margin(scale, view.measure), 0.38, 2.0)
    draw_bands(axes, view, effort_axis(axes, view), bands, scale)
    label_values(axes, view.measure)
    legend.draw(figure)
    return figure


def run_time_distributions(view: ClassView) -> Figure:
    rows = view.rows(view.comparison.run_times)
    reached = rows.groupby("target")["reached"].transform("max") > 0
    targets = (rows[reached] if reached.any() else rows).groupby("target")
    legend = Legend.of([view.appearances[name] for name in view.curves])
    height = 1.8 if len(targets) == 1 else 1.0
    figure = Figure((COLUMN, 0.38 + (height + 0.22) * len(targets) + legend.height))
    scale = AxisScale(0, 1, {share: percent(share) for share in (0, 0.25, 0.5, 0.75, 1)})
    for level, (target, curves) in enumerate(targets):
        axes = panel(figure, 0.52, 0.38 + (height + 0.22) * level, height)
        places = effort_axis(axes, view, labelled=not level)
        for order, (name, curve) in enumerate(curves.groupby("algorithm", sort=False)):
            line = line_style(view.appearances[name], order, len(places))
            axes.plot(places, curve["reached"].to_numpy(), **line)
        scale.apply(axes, axes.yaxis)
        axes.set_ylabel("runs", labelpad=3)
        goal = f"an error of {view.error(target)} or less" if target else "the reference"
        axes.set_title(f"reached {goal}", loc="left", pad=3, y=1)
    legend.draw(figure)
    return figure
