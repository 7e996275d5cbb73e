"""The figure of a tuning: which configurations ran on which instances, and which led."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from deadheat.report.figures.canvas import COLUMN, GREY, INK, Legend, panel
from deadheat.report.record import Record
from deadheat.report.view import ClassView
from deadheat.stats.errors import Integers

_ROW = 0.72
_INCUMBENT: dict[str, Any] = {"color": INK, "linewidth": 0.7}
_FAILED: dict[str, Any] = {
    "color": INK,
    "marker": "x",
    "markersize": 2,
    "markeredgewidth": 0.4,
    "linestyle": "",
}
_CAPPED: dict[str, Any] = {"color": "#b3261e", "marker": ".", "markersize": 2.2, "linestyle": ""}
_MOST_CELLS = 150, 300


def races(view: ClassView, record: Record, algorithms: Sequence[str]) -> Figure:
    """The first tuning of each of `algorithms`."""
    legend = Legend(
        {
            "in the race": Line2D([], [], color=GREY, linewidth=3, alpha=0.6),
            "incumbent": Line2D([], [], **_INCUMBENT),
            "failed run": Line2D([], [], **_FAILED),
        }
        | ({"capped run": Line2D([], [], **_CAPPED)} if _capped(record.races).any() else {})
    )
    figure = Figure((COLUMN, 0.14 + (_ROW + 0.34) * len(algorithms) + legend.height))
    for level, name in enumerate(reversed(algorithms)):
        runs = view.rows(record.races, algorithm=name)
        repeat = runs["repeat"].min()
        runs = runs[runs["repeat"] == repeat]
        bottom = 0.34 + (_ROW + 0.34) * level
        what, when = panel(figure, 0.5, bottom, _ROW, 2.0), panel(figure, 1.52, bottom, _ROW)
        appearance = view.appearances[name]
        _draw_runs(
            what, pd.factorize(runs["instance"])[0] + 1, runs, appearance.colour, lives=False
        )
        _draw_runs(when, np.arange(len(runs)) + 1, runs, appearance.colour, lives=True)
        _draw_incumbent(
            when, view.rows(record.incumbents, algorithm=name, repeat=repeat), len(runs)
        )
        when.set_yticks([])
        what.set_title(appearance.label, loc="left", pad=3, y=1)
        what.set_ylabel("configuration", labelpad=3)
        if not level:
            what.set_xlabel("training instance", labelpad=2)
            when.set_xlabel("tuning run", labelpad=2)
    legend.draw(figure)
    return figure


def _draw_runs(axes: Axes, across: Integers, runs: pd.DataFrame, colour: str, lives: bool) -> None:
    """As an image, whose size does not grow with the allowance.

    With `lives`, each configuration's row is filled from its first run to its last.
    """
    ids = runs["configuration"].to_numpy()
    rows, columns = (ids.min() - 0.5, ids.max() + 0.5), (0.5, across.max() + 0.5)
    cells = np.minimum([np.ptp(ids) + 1, across.max()], _MOST_CELLS)
    ran = np.histogram2d(ids, across, bins=cells, range=[rows, columns])[0] > 0
    if lives:
        ran = (ran.cumsum(axis=1) > 0) & (ran[:, ::-1].cumsum(axis=1) > 0)[:, ::-1]
    image = np.where(ran[..., None], 0.35 + 0.65 * np.array(to_rgb(colour)), 1.0)
    axes.imshow(
        image, origin="lower", extent=(*columns, *rows), aspect="auto", interpolation="none"
    )
    for marked, mark in ((_capped(runs), _CAPPED), ((runs["status"] != "ok").to_numpy(), _FAILED)):
        axes.plot(across[marked], ids[marked], rasterized=marked.sum() > 500, **mark)
    axes.set(xlim=columns, ylim=(rows[0], rows[1] + 0.02 * (rows[1] - rows[0])))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10], integer=True, min_n_ticks=1))


def _capped(runs: pd.DataFrame) -> np.ndarray:
    return np.asarray(runs["capped"], dtype=bool) if "capped" in runs else np.zeros(len(runs), bool)


def _draw_incumbent(axes: Axes, leads: pd.DataFrame, runs: int) -> None:
    if len(leads):
        ids = leads["configuration"].tolist()
        axes.plot([*leads["runs"], runs], [*ids, ids[-1]], drawstyle="steps-post", **_INCUMBENT)
