"""The rank diagram: mean ranks on an axis, and bars that join the algorithms without a winner.

The bars come from the pairwise verdicts, not from a critical difference. Each algorithm has a row,
and bars join rows, so it stays plain which are joined where mean ranks are equal or close.
"""

from collections.abc import Sequence
from itertools import chain, combinations, pairwise
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from deadheat.report.escaping import labels
from deadheat.report.figures.bars import Bar, bars, lanes
from deadheat.report.figures.canvas import COLUMN, FAINT, GREY, INK, panel
from deadheat.report.figures.font import BOLD_TYPE
from deadheat.report.figures.lettering import text_width, wrapped
from deadheat.report.view import ClassView, Row, loser
from deadheat.report.wording import count, listed, percent
from deadheat.stats.errors import Floats

_FONT, _LINE = 6, 0.09
"""The size of the text in points, and the height of its lines in inches."""
_NAMES, _VALUES, _BARS, _EDGE, _TOP = 1.3, 0.36, 1.0, 0.05, 0.34
"""The most width for names, that for mean ranks, the most for bars, and the margins, in inches."""
_LANE, _MOST_LANES, _USUAL_HEIGHT = 0.08, 25, 3.0
_BAR: dict[str, Any] = {"color": INK, "solid_capstyle": "round", "clip_on": False}


def class_ranks(view: ClassView) -> Figure:
    row = view.class_row
    scope = count(row.instances, "instance")
    return _diagram(view, view.rows(view.comparison.summary), view.pairs, scope, row.enough)


def overall_ranks(views: list[ClassView]) -> Figure:
    comparison = views[0].comparison
    pairs = list(comparison.overall.itertuples())
    scope = f"{count(pairs[0].instances, 'instance')}, {len(views)} classes"
    enough = pairs[0].instances >= pairs[0].needed
    return _diagram(views[0], comparison.overall_ranks, pairs, scope, enough)


def _diagram(
    view: ClassView, ranks: pd.DataFrame, pairs: Sequence[Row], scope: str, enough: bool
) -> Figure:
    ranks = ranks.sort_values(["mean_rank", "losses"], kind="stable")
    names, means = list(ranks["algorithm"]), ranks["mean_rank"].to_numpy()
    control = view.comparison.control
    packed, unjoined = ([], 0) if control else _lanes(names, pairs)
    key = _key(view, dict(zip(names, means, strict=True)), pairs, enough, unjoined)
    notes = wrapped(key, COLUMN - 2 * _EDGE, _FONT, most_lines=20).splitlines()
    texts = _name_lines(names)
    heights = _LINE * np.array([len(lines) for lines in texts])
    heights += np.clip((_USUAL_HEIGHT - heights.sum()) / len(names), 0.022, 0.07)
    rows = np.cumsum(heights) - heights / 2
    left = 2 * _EDGE + 0.04 + text_width(chain(*texts), _FONT)
    lane = min(_LANE, _BARS / max(len(packed), 1))
    right = _EDGE + _VALUES + (0.56 if control else lane * len(packed))
    bottom = 0.12 + _LINE * len(notes)
    figure = Figure((COLUMN, bottom + heights.sum() + _TOP))
    axes = panel(figure, left, bottom, heights.sum(), right)
    _draw_axis(axes, len(names), heights.sum(), COLUMN - left - right)
    margins = _in_inches(figure, axes)
    font: dict[str, Any] = {"size": _FONT, "va": "center", "color": INK}
    for name, lines, mean, row in zip(names, texts, means, rows, strict=True):
        look = view.appearances[name]
        axes.axhline(row, color=FAINT, linewidth=0.4, zorder=0)
        axes.plot([mean, mean], [0, row], color=look.colour, linewidth=0.5, alpha=0.6)
        axes.plot(mean, row, color=look.colour, marker=look.marker, ms=4.4, clip_on=False, zorder=4)
        margins.text(left - 0.07, row, "\n".join(lines), ha="right", linespacing=1, **font)
        margins.text(COLUMN - right + _VALUES - 0.03, row, f"{mean:.2f}", ha="right", **font)
    start = COLUMN - right + _VALUES
    for number, groups in enumerate(packed):
        for group in groups:
            _draw_bar(margins, start + lane * (number + 0.5), rows, group, lane)
    if control:
        margins.text(start + 0.04, rows[names.index(control)], "control", **BOLD_TYPE, **font)
    for pair in pairs if control else ():
        place = names.index(pair.b)
        word = {control: "worse", pair.b: "better"}.get(pair.winner, "no winner")
        margins.text(start + 0.04, rows[place], word, **font)
    title = f"mean rank over {scope} (1 is best)"
    margins.text(COLUMN / 2, -_TOP + 0.08, title, ha="center", va="center")
    margins.text(
        _EDGE,
        heights.sum() + 0.06,
        "\n".join(notes),
        size=_FONT,
        va="top",
        color=GREY,
        linespacing=1,
    )
    return figure


def _lanes(names: list[str], pairs: Sequence[Row]) -> tuple[list[list[Bar]], int]:
    """The lanes of bars that fit, and how many pairs without a winner they leave unjoined."""
    places = {name: place for place, name in enumerate(names)}
    undecided = np.zeros((len(names),) * 2, dtype=bool)
    for pair in pairs:
        a, b = places[pair.a], places[pair.b]
        undecided[a, b] = undecided[b, a] = not pair.winner
    groups = sorted(bars(undecided), key=len, reverse=True)
    while len(packed := lanes(groups)) > _MOST_LANES:
        groups.pop()
    joined = {pair for group in groups for pair in combinations(group, 2)}
    return packed, int(undecided.sum()) // 2 - len(joined)


def _key(
    view: ClassView, means: dict[str, float], pairs: Sequence[Row], enough: bool, unjoined: int
) -> str:
    """It stands in the figure, which may be printed without our caption."""
    level = f"paired tests, Holm, {percent(view.comparison.alpha)}"
    if view.comparison.control:
        parts = [f"Each was tested against the control only ({level})."]
    elif all(pair.winner for pair in pairs):
        parts = [f"No bars: every pair has a winner ({level})."]
    else:
        parts = [f"Dots on one bar have no winner among them ({level})."]
    if not enough:
        parts.append("There are too few instances for any winner.")
    if unjoined:
        parts.append(f"No room is left to join {count(unjoined, 'more such pair')}.")
    short = labels(means, 40)
    if upsets := [p for p in pairs if p.winner and means[p.winner] >= means[loser(p)]]:
        wins = [f"{short[p.winner]} beats {short[loser(p)]}" for p in upsets]
        more = f", and so in {count(len(wins) - 2, 'more pair')}" * (len(wins) > 2)
        parts.append(f"Despite the mean ranks, {listed(wins[:2])}{more}.")
    return " ".join(parts)


def _draw_axis(axes: Axes, algorithms: int, height: float, width: float) -> None:
    room = (algorithms - 1) * 0.03 / width
    axes.set(xlim=(1 - room, algorithms + room), ylim=(height, 0), yticks=[])
    locator = MaxNLocator(max(int(width / 0.22), 2), steps=[1, 2, 5, 10], integer=True)
    ticks = locator.tick_values(1, algorithms)
    apart = 0.14 * (algorithms - 1) / width
    axes.set_xticks([1, *(round(tick) for tick in ticks if 1 + apart < tick <= algorithms)])
    axes.xaxis.tick_top()
    for side, spine in axes.spines.items():
        spine.set_visible(side == "top")


def _in_inches(figure: Figure, axes: Axes) -> Axes:
    """Invisible axes across the whole figure, with the same rows as `axes`."""
    box = axes.get_position()
    margins = figure.add_axes((0, box.y0, 1, box.height))
    margins.set(xlim=(0, COLUMN), ylim=axes.get_ylim())
    margins.set_axis_off()
    return margins


def _draw_bar(margins: Axes, across: float, rows: Floats, group: Bar, lane: float) -> None:
    """It is thin where it passes a row that is not its own."""
    dot = min(3.4, 62 * lane)
    for upper, lower in pairwise(group):
        width = dot / 2 if lower == upper + 1 else 0.3
        margins.plot([across] * 2, rows[[upper, lower]], linewidth=width, **_BAR)
    margins.plot([across] * len(group), rows[group], "o", markersize=dot, **_BAR)


def _name_lines(names: list[str]) -> list[list[str]]:
    """Long names are wrapped. They are shortened only where the figure would outgrow a page."""
    most_lines = min(max(80 // len(names), 1), 4)
    for length in range(120, 8, -4):
        texts = [
            wrapped(label, _NAMES, _FONT, most_lines=20).splitlines()
            for label in labels(names, length).values()
        ]
        if max(map(len, texts)) <= most_lines:
            break
    return texts
