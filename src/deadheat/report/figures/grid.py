"""Taillard's extension to many methods: every pair's probability diagram in one figure."""

from itertools import combinations
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure

from deadheat.report.escaping import labels, printable
from deadheat.report.figures.canvas import COLUMN, FAINT, GREY, PAGE, panel
from deadheat.report.figures.diagram import BOLD, LEVEL, SHADE, THIN, key_of, stretches
from deadheat.report.figures.lettering import NORMAL, text_width, wrapped
from deadheat.report.view import ClassView
from deadheat.report.wording import CLOCKS, amount
from deadheat.stats.errors import Floats

_FILL = 0.9
"""The share of its cell that a diagram takes."""


def grid(view: ClassView, names: list[str], title: str = "", rows: int | None = None) -> Figure:
    """The first `rows` of `names`, or all, against the later ones.

    All cells share one Axes: 66 Axes of their own would take many seconds to draw.
    """
    side, full = len(names) - 1, labels(names)
    rows, width = rows or side, COLUMN if side <= 4 else PAGE
    size = min(NORMAL, 0.55 * 72 * (width - 1.5) / side)
    beside = [wrapped(full[name], 0.9 if side <= 4 else 1.3, size) for name in names[:rows]]
    left = 0.12 + text_width(beside, size)
    cell = (width - left - 0.1) / side
    above = [wrapped(full[name], cell * _FILL, size) for name in names[1:]]
    lines = 1 + max(text.count("\n") for text in above)
    if upright := cell < 0.5 and lines > 1:
        above = [wrapped(full[name], 1.3, size) for name in names[1:]]
    top = 0.1 + (text_width(above, size) if upright else 0.115 * lines) + 0.16 * bool(title)
    key = key_of(view, effect=False)
    tallest = 0.016 * size * (1 + max(text.count("\n") for text in beside))
    height = rows * max(min(0.72 * cell, 0.7), tallest)
    figure = Figure((width, key.height + 0.2 + height + top))
    axes = panel(figure, left, key.height + 0.2, height, right=0.1)
    axes.set(xlim=(0, side), ylim=(-rows, 0))
    axes.set_axis_off()
    for place, text in enumerate(beside):
        axes.text(place - 0.04 / cell, -place - _FILL / 2, text, size=size, ha="right", va="center")
    turn: dict[str, Any] = {"ha": "center", "va": "bottom", "rotation": 90 * upright, "size": size}
    for place, text in enumerate(above):
        axes.text(place + _FILL / 2, 0.03 * rows / height, text, **turn)
    efforts, effort = view.pair_over_time(*names[:2])["effort"].to_numpy(), view.axis_unit
    _draw_cells(axes, view, names, rows, np.log(efforts))
    span = f"{amount(efforts[0], effort)} to {amount(efforts[-1], effort)}"
    note = f"across: {CLOCKS[effort]}, {span} (log); up: the row is better"
    figure.text(
        0.5, (key.height + 0.04) / figure.get_figheight(), note, ha="center", color=GREY, size=6
    )
    figure.text(0.5, 1 - 0.04 / figure.get_figheight(), printable(title), ha="center", va="top")
    key.draw(figure, "lower center")
    return figure


def _draw_cells(axes: Axes, view: ClassView, names: list[str], rows: int, logs: Floats) -> None:
    frames, shades, colours, levels, thin, bold = [], [], [], [], [], []
    alpha = view.comparison.alpha
    for (row, first), (column, second) in combinations(enumerate(names), 2):
        if row >= rows:
            break
        over_time = view.pair_over_time(first, second)
        confidence = over_time["confidence"].to_numpy()
        across = column - 1 + _FILL * (logs - logs[0]) / (logs[-1] - logs[0])
        up = np.array([-row - _FILL, -row - _FILL / 2, -row])
        heights = up[1] + 0.88 * _FILL * (np.append(confidence, [alpha, 1 - alpha]) - 0.5)
        curve = heights[:-2]
        frames.append(_box(across, up))
        for name, half in ((first, up[1:]), (second, up[:2])):
            for stretch in stretches(across, over_time["winner"] == name):
                shades.append(_box(stretch, half))
                colours.append(view.appearances[name].colour)
        levels += [[(across[0], level), (across[-1], level)] for level in heights[-2:]]
        thin.append(np.column_stack([across, curve]))
        for stretch in stretches(across, over_time["robust"]):
            bold.append(np.column_stack([stretch, np.interp(stretch, across, curve)]))
    for collection in (
        PolyCollection(frames, facecolors="#fafafa", edgecolors=FAINT, linewidths=0.5),
        PolyCollection(shades, facecolors=colours, alpha=SHADE, linewidths=0),
        LineCollection(levels, **LEVEL),
        LineCollection(thin, **THIN),
        LineCollection(bold, **BOLD),
    ):
        axes.add_collection(collection, autolim=False).set_clip_on(False)


def _box(across: Floats, up: Floats) -> list[tuple[float, float]]:
    return [(across[0], up[0]), (across[-1], up[0]), (across[-1], up[-1]), (across[0], up[-1])]
