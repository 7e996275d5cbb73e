"""The figures of parameter studies: the error by a parameter's value, or by configuration."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from deadheat.report.ablation import step_name, values_of
from deadheat.report.escaping import labels, printable
from deadheat.report.figures.canvas import COLUMN, GREY, INK, Legend, label_below, panel
from deadheat.report.figures.curves import label_values, values_margin
from deadheat.report.figures.lettering import text_width, wrapped
from deadheat.report.figures.scales import value_scale
from deadheat.report.study_view import StudyView
from deadheat.report.tables.table import UNKNOWN
from deadheat.report.view import Row
from deadheat.stats.errors import Floats

_COMPARED: dict[str, Any] = {"color": INK, "linewidth": 0.7, "linestyle": (0, (4, 2))}
_CROWD = 60
_PANEL_WIDTH = 2.4


def sweep(study: StudyView) -> Figure:
    description, rows = study.description, study.settings
    if description.axis in ("linear", "log"):
        places = np.array([float(row.setting) for row in rows])
        places = np.log10(places) if description.axis == "log" else places
    else:
        places = np.arange(len(rows), dtype=float)
    others = "retuned" if description.retuned else f"as {study.baseline}"
    names = list(labels((row.setting for row in rows), 20).values())
    # A number's label can be left out, since its neighbours tell it. A name's cannot.
    is_crowded = len(names) * (text_width(names) + 0.05) > _PANEL_WIDTH
    upright = text_width(names) if is_crowded and description.axis not in ("linear", "log") else 0
    is_joined = description.axis != "choices"
    figure, axes = _against(study, rows, places, f"others {others}", is_joined, below=upright)
    axes.set_xticks(places, names, rotation=90 if upright else 0)
    axes.set_xlabel(printable(description.parameter) + " (log scale)" * (description.axis == "log"))
    return figure


def robustness(study: StudyView) -> Figure:
    rows = study.ranked
    figure, axes = _against(
        study, rows, np.arange(1, len(rows) + 1, dtype=float), "sampled", joined=False
    )
    axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], integer=True))
    axes.set_xlabel("configurations, from the best to the worst")
    return figure


def ablation(study: StudyView) -> Figure:
    """Each step is a row, since parameters' names need the width."""
    view, steps = study.view, study.steps
    value, low, high = np.array([(row.value, row.low, row.high) for row in steps]).T
    names = [f"{'+ ' * bool(row.step)}{wrapped(_step_label(row))}" for row in steps]
    height = 0.1 + sum(0.1 + 0.1 * len(name.splitlines()) for name in names)
    figure = Figure((COLUMN, 0.6 + height))
    axes = panel(figure, text_width(names) + 0.12, 0.4, height, right=0.22)
    scale, places = value_scale(view, [*value, *high]), range(len(steps))
    appearance = view.appearances[study.description.algorithm]
    axes.hlines(places, scale.bound(low), scale.bound(high), appearance.colour, lw=0.8, alpha=0.6)
    axes.plot(scale.place(value), places, color=appearance.colour, marker=appearance.marker)
    for place in np.flatnonzero(np.isinf(value)).tolist():
        axes.text(scale.limits[1], place, "∞", ha="left", va="center", color=appearance.colour)
    scale.apply(axes, axes.xaxis)
    axes.set_yticks(places, names)
    axes.set_ylim(len(steps) - 0.5, -0.5)
    label_below(figure, view.measure.name)
    figure.text(0.5, 1 - 0.03 / figure.get_figheight(), appearance.label, ha="center", va="top")
    return figure


def _step_label(row: Row) -> str:
    values = values_of(row.parameter, row)
    return step_name(row) if values == UNKNOWN else f"{row.parameter} = {values}"


def _against(
    study: StudyView, rows: list[Row], places: Floats, label: str, joined: bool, below: float = 0
) -> tuple[Figure, Axes]:
    """Each setting with its interval, over a band for the algorithm as it is compared."""
    view, compared = study.view, study.compared
    appearance = view.appearances[study.description.algorithm]
    value, low, high = np.array([(row.value, row.low, row.high) for row in rows]).T
    scale = value_scale(view, [*value, *high, compared.value, compared.high])
    dots: dict[str, Any] = {
        "color": appearance.colour,
        "marker": appearance.marker,
        "ls": "-" * joined,
    }
    entries: dict[str, Artist] = {f"{appearance.label}, {label}": Line2D([], [], **dots)}
    legend = Legend(entries | {f"as {study.baseline}": Line2D([], [], **_COMPARED)})
    figure = Figure((COLUMN, 2.3 + below + legend.height))
    axes = panel(figure, values_margin(scale, view.measure.name), 0.38 + below, 1.85)
    axes.axhspan(*scale.bound([compared.low, compared.high]), color=GREY, alpha=0.14, linewidth=0)
    axes.axhline(float(scale.bound(compared.value)), **_COMPARED)
    crowded = len(rows) > _CROWD
    axes.vlines(
        places,
        scale.bound(low),
        scale.bound(high),
        appearance.colour,
        lw=0.8,
        alpha=0.3 if crowded else 0.7,
    )
    axes.plot(places, scale.place(value), markersize=1.5 if crowded else 3.6, **dots)
    for place in places[np.isinf(value)]:
        axes.text(place, scale.limits[1], "∞", ha="center", va="center", color=appearance.colour)
    room = (0.06 if len(places) > 3 else 0.25) * (np.ptp(places) or 1)
    axes.set_xlim(places[0] - room, places[-1] + room)
    scale.apply(axes, axes.yaxis)
    label_values(axes, view.measure.name)
    legend.draw(figure)
    return figure, axes
