"""The figures of every algorithm over time: its error, and its share of runs at a target."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from deadheat.report.figures.canvas import COLUMN, GREY, Legend, line_style, margin_for, panel
from deadheat.report.figures.lettering import NORMAL, wrapped
from deadheat.report.figures.scales import AxisScale, effort_axis, value_scale
from deadheat.report.view import ClassView
from deadheat.report.wording import count, percent
from deadheat.stats.errors import Floats

Band = tuple[Floats, Floats, Floats]
"""A curve, and the bounds below and above it."""


def error_bands(view: ClassView, names: Sequence[str]) -> tuple[dict[str, Band], AxisScale]:
    columns = ["value", "low", "high"]
    bands = {name: tuple(view.curves[name][columns].to_numpy(float).T) for name in names}
    values = [*(band[0] for band in bands.values()), *(_early_curve(view, n) for n in names)]
    return bands, value_scale(view, values)


def _early_curve(view: ClassView, name: str) -> Floats:
    """The mean of the runs with a solution, while most have one but the mean of all is infinite."""
    curve = view.curves[name]
    if view.comparison.statistic != "mean" or "mean_of_solved" not in curve:
        return np.full(len(curve), np.nan)
    is_early = np.isinf(curve["value"].shift(1).fillna(curve["value"])) & (curve["solved"] >= 0.5)
    return np.where(is_early, curve["mean_of_solved"], np.nan)


def draw_early_curves(
    axes: Axes, view: ClassView, places: Floats, names: Sequence[str], scale: AxisScale
) -> None:
    curves = {name: _early_curve(view, name) for name in names}
    if shown := {name: curve for name, curve in curves.items() if np.isfinite(curve).sum() > 1}:
        for name, curve in shown.items():
            colour = view.appearances[name].colour
            axes.plot(places, scale.place(curve), color=colour, linewidth=0.7, alpha=0.45)
        note = "pale: without the runs that have no solution yet"
        axes.text(0.02, 0.01, note, size=5.5, color=GREY, va="bottom", transform=axes.transAxes)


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
    axes.set_ylabel(_beside_axis(text), labelpad=3)


def values_margin(scale: AxisScale, text: str) -> float:
    return margin_for(scale.ticks.values()) + 0.12 * _beside_axis(text).count("\n")


def _beside_axis(text: str) -> str:
    return wrapped(text, 1.35, NORMAL)


def error_over_time(view: ClassView) -> Figure:
    bands, scale = error_bands(view, list(view.curves))
    legend = Legend.of([view.appearances[name] for name in bands])
    figure = Figure((COLUMN, 2.4 + legend.height))
    axes = panel(figure, values_margin(scale, view.measure.name), 0.38, 2.0)
    draw_bands(axes, view, places := effort_axis(axes, view), bands, scale)
    draw_early_curves(axes, view, places, list(bands), scale)
    label_values(axes, view.measure.name)
    legend.draw(figure)
    return figure


def run_time_distributions(view: ClassView) -> Figure:
    rows = view.rows(view.comparison.run_times)
    reached = rows.groupby("target")["reached"].transform("max") > 0
    error = view.measure.error
    panels = {
        f"reached {f'an error of {error(target)} or less' if target else 'the reference'}": own
        for target, own in (rows[reached] if reached.any() else rows).groupby("target")
    }
    return _shares_over_time(view, panels, "runs")


def target_distribution(view: ClassView) -> Figure:
    targets = view.rows(view.comparison.expected_times)["target"]
    ends = " to ".join(dict.fromkeys(map(view.measure.error, (targets.max(), targets.min()))))
    title = f"{count(targets.nunique(), 'target')}: {ends}"
    rows = view.rows(view.comparison.target_distribution)
    return _shares_over_time(view, {title: rows}, "targets reached")


def _shares_over_time(view: ClassView, panels: dict[str, pd.DataFrame], what: str) -> Figure:
    """`panels` go by their titles, from the bottom up."""
    legend = Legend.of([view.appearances[name] for name in view.curves])
    height = 1.8 if len(panels) == 1 else 1.0
    figure = Figure((COLUMN, 0.38 + (height + 0.22) * len(panels) + legend.height))
    scale = AxisScale(0, 1, {share: percent(share) for share in (0, 0.25, 0.5, 0.75, 1)})
    for level, (title, curves) in enumerate(panels.items()):
        axes = panel(figure, 0.52, 0.38 + (height + 0.22) * level, height)
        places = effort_axis(axes, view, labelled=not level)
        for order, (name, curve) in enumerate(curves.groupby("algorithm", sort=False)):
            line = line_style(view.appearances[name], order, len(places))
            axes.plot(places, curve["reached"].to_numpy(), **line)
        scale.apply(axes, axes.yaxis)
        axes.set_ylabel(what, labelpad=3)
        axes.set_title(title, loc="left", pad=3, y=1)
    legend.draw(figure)
    return figure
