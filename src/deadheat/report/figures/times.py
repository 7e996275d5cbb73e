"""The figures of times to solve: the cactus plot of all algorithms, and a pair's scatter plot."""

import math
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from deadheat.report.figures.canvas import COLUMN, FAINT, GREY, Legend, line_style, panel
from deadheat.report.figures.lettering import size_to_fit
from deadheat.report.figures.scales import effort_ticks
from deadheat.report.view import ClassView
from deadheat.report.wording import CLOCKS

_VIRTUAL_BEST: dict[str, Any] = {"color": "#b0b0b0", "linewidth": 2.6}
_GUIDE: dict[str, Any] = {"color": GREY, "linewidth": 0.4}
_RASTER_FROM = 1000


def cactus(view: ClassView) -> Figure:
    """Of an algorithm's n runs on an instance, each solves an nth of it."""
    runs, (low, high) = _runs(view), _span(view)
    names = [name for name in view.algorithms if name in view.standings]
    curves = [
        (view.appearances[name].label, runs[runs["algorithm"] == name], view.appearances[name])
        for name in names
    ]
    entries: dict[str, Artist] = {
        label: Line2D([], [], **line_style(appearance)) for label, _, appearance in curves
    }
    has_virtual_best = bool(view.pairs) and not view.only_instance
    if has_virtual_best:
        entries["(virtual best)"] = Line2D([], [], **_VIRTUAL_BEST)
    legend = Legend(entries)
    figure = Figure((COLUMN, 2.4 + legend.height))
    axes = panel(figure, 0.5, 0.38, 2.0)
    places = np.linspace(low, high, 400)
    if has_virtual_best:
        fastest = view.rows(view.comparison.by_instance, fastest=True)[["instance", "algorithm"]]
        solved = _solved_by(runs.merge(fastest), places)
        axes.plot(places, solved, drawstyle="steps-post", **_VIRTUAL_BEST)
    for order, (_, own, appearance) in enumerate(curves):
        line = line_style(appearance, order, len(places))
        axes.plot(places, _solved_by(own, places), drawstyle="steps-post", **line)
    ticks = effort_ticks(10**low, 10**high, view.comparison.effort)
    axes.set_xticks(list(ticks), list(ticks.values()))
    total = view.class_row.instances
    axes.set(xlim=(low, high), ylim=(-0.02 * total, 1.03 * total))
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10], integer=total > 1))
    axes.yaxis.grid(True)
    cutoff = f"{'largest ' * view.in_shares}cutoff of {view.measure.effort(view.budgets[1], 6)}"
    axes.set_xlabel(f"{CLOCKS[view.comparison.effort]}, up to the {cutoff}")
    solved_label = f"instances solved, of {total:,}" if total > 1 else "share of runs solved"
    axes.set_ylabel(solved_label, labelpad=3)
    legend.draw(figure)
    return figure


def scatter(view: ClassView, first: str, second: str) -> Figure:
    """A point for each instance. One that a side never solved lies past the cutoff."""
    runs, (low, high) = _runs(view), _span(view)
    unsolved = high + 0.09 * (high - low)
    cells = runs.groupby(["algorithm", "instance"], observed=True)
    places = cells["place"].mean().clip(lower=low).where(cells["solved"].any(), unsolved)
    figure = Figure((COLUMN, 3.15))
    axes = panel(figure, 0.68, 0.42, 2.56)
    ticks = effort_ticks(10**low, 10**high, view.comparison.effort, most=5)
    ticks = {at: text for at, text in ticks.items() if at < high - 0.08 * (high - low)}
    ticks[unsolved] = "unsolved"
    limits = low - 0.03 * (high - low), unsolved + 0.04 * (high - low)
    for axis, name in ((axes.xaxis, first), (axes.yaxis, second)):
        axis.set_ticks(list(ticks), list(ticks.values()))
        label = f"{CLOCKS[view.comparison.effort]} of {view.appearances[name].label}"
        axis.set_label_text(label, size=size_to_fit(label, 2.5))
    axes.set(xlim=limits, ylim=limits)
    for shade in (axes.axvspan, axes.axhspan):
        shade(high, limits[1], color=FAINT, alpha=0.6, linewidth=0)
    axes.plot([low, high], [low, high], **_GUIDE)
    if high - low > 1:
        for ends in (([low, high - 1], [low + 1, high]), ([low + 1, high], [low, high - 1])):
            axes.plot(*ends, linestyle=(0, (5, 3)), **_GUIDE)
    across, up = places[first], places[second].reindex(places[first].index)
    colours = [view.appearances[name].colour for name in (first, second)]
    axes.scatter(
        across,
        up,
        s=9,
        c=np.select([across < up, up < across], colours, GREY),
        alpha=0.7,
        linewidths=0,
        rasterized=len(across) > _RASTER_FROM,
        zorder=3,
    )
    return figure


def _runs(view: ClassView) -> pd.DataFrame:
    """With the logarithm of each one's effort as its `place`. An unsolved one is at its cutoff."""
    runs = view.runs
    efforts = runs["error"].where(runs["solved"], runs["budget"])
    places = np.log10(efforts.clip(lower=10 ** _span(view)[0]))
    return runs[["algorithm", "instance", "solved"]].assign(place=places)


def _span(view: ClassView) -> tuple[float, float]:
    times, most = view.runs["error"][view.runs["solved"]], view.budgets[1]
    least = np.min(times[times > 0].to_numpy(), initial=view.budgets[0] / 5)
    return math.log10(least / 1.3), math.log10(most)


def _solved_by(runs: pd.DataFrame, places: np.ndarray) -> np.ndarray:
    weights = runs["solved"] / runs.groupby("instance", observed=True)["solved"].transform("size")
    first = np.minimum(np.searchsorted(places, runs["place"]), len(places) - 1)
    return np.cumsum(np.bincount(first, weights, len(places)))
