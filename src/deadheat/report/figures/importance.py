"""The figure of one algorithm's parameters: their shares, and the effects of the leading ones.

The effects stand side by side in one pair of axes, since every further pair is slow to draw.
"""

import math
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from deadheat.report.figures.canvas import COLUMN, GREY, INK, Legend, panel
from deadheat.report.figures.lettering import LINE, text_width, wrapped
from deadheat.report.figures.scales import AxisScale, decades, round_steps
from deadheat.report.record import Record
from deadheat.report.text.importance import NOTABLE, shares_of, whole_percent
from deadheat.report.view import ClassView
from deadheat.report.wording import number

MOST_BARS, MOST_EFFECTS, MOST_CHOICES = 6, 3, 6
_EFFECTS_HEIGHT, _WIDEST_NAME, _LONGEST_CHOICE = 1.05, 1.6, 1.3
_WIDE_RATIO = 10
_MARGIN = 0.15
"""On each side of an effect, as a share of its slot."""
_MARKS: dict[str, dict[str, Any]] = {
    "start": {"marker": "s", "ms": 4.6, "mfc": "none", "mec": INK, "mew": 0.7, "ls": ""},
    "tuned": {"marker": "v", "ms": 3.8, "color": INK, "ls": ""},
}
_AXIS_NOTES = {"log": "(log scale)", "relative": "(place in its range)"}


def importance_caption(algorithm: str, is_capped: bool = False) -> str:
    return (
        f"What the parameters of {algorithm} do, as estimated from its tuning runs, with 90% "
        "intervals. Above, each one's share of the variance over the whole space. Below, the "
        "effects of the leading ones, each averaged over all values of the others."
        + " Slow runs were cut short, so the effects may understate the effort."
        * is_capped
    )


def importance(view: ClassView, record: Record, algorithm: str) -> Figure:
    """For one of the algorithms that are `explained`."""
    shares, appearance = shares_of(view, record, algorithm), view.appearances[algorithm]
    leading = shares["parameter"][: np.clip((shares["share"] >= NOTABLE).sum(), 1, MOST_EFFECTS)]
    effects = [
        _trimmed(view.rows(record.effects, algorithm=algorithm, parameter=n)) for n in leading
    ]
    together = pd.concat(effects)
    scale = _scale(view, together, is_log=shares["scale"].iloc[0] != "error")
    left = 0.3 + text_width(scale.ticks.values())
    slot = (COLUMN - left - 0.08) / len(effects)
    ticks = [_ticks(rows, slot) for rows in effects]
    below = 0.1 + max(
        text_width([text]) if is_upright else LINE
        for texts, is_upright in ticks
        for text in texts.values()
    )
    titles = [_title(rows, slot) for rows in effects]
    bottom = below + 0.05 + LINE * max(map(_lines, titles))
    names = [wrapped(name, _WIDEST_NAME, most_lines=4) for name in shares["parameter"][:MOST_BARS]]
    bars = len(names) * (0.04 + LINE * max(map(_lines, names))) * (len(shares) > 1)
    marks: dict[str, Artist] = {
        mark: Line2D([], [], **style)
        for mark, style in _MARKS.items()
        if mark in set(together["mark"])
    }
    legend = Legend({appearance.label: Line2D([], [], color=appearance.colour), **marks})
    top = bottom + _EFFECTS_HEIGHT + (0.45 if bars else 0.05)
    figure = Figure((COLUMN, top + bars + legend.height))
    if bars:
        margin = max(left, 0.12 + text_width(names))
        _draw_shares(panel(figure, margin, top, bars, 0.38), shares, names, appearance.colour)
    axes = panel(figure, left, bottom, _EFFECTS_HEIGHT, 0.08)
    for place, (rows, title) in enumerate(zip(effects, titles, strict=True)):
        _draw_effect(axes, place, rows, scale, appearance.colour)
        where = place + 0.5, -below / _EFFECTS_HEIGHT
        axes.text(
            *where, title, ha="center", va="top", size=6.5, transform=axes.get_xaxis_transform()
        )
    _label_values(axes, ticks)
    scale.apply(axes, axes.yaxis)
    axes.set_ylabel("typical penalised effort" if view.is_timed else "training error", labelpad=3)
    legend.draw(figure)
    return figure


def _draw_shares(axes: Axes, shares: pd.DataFrame, names: list[str], colour: str) -> None:
    rows, places = shares[: len(names)], range(len(names))
    axes.barh(
        places, rows["share"], min(0.62, 0.9 / max(map(_lines, names))), color=colour, alpha=0.7
    )
    axes.hlines(places, rows["low"], rows["high"], INK, linewidth=0.7)
    for place, row in enumerate(rows.itertuples()):
        axes.text(row.high + 0.015, place, whole_percent(row.share), va="center", size=6.5)
    axes.set_yticks(places, names)
    axes.set_xticks([0, 0.5, 1], ["0%", "50%", "100%"])
    axes.set(xlim=(0, 1), ylim=(len(names) - 0.5, -0.5))
    axes.tick_params("y", length=0)
    axes.set_xlabel(f"share of the variance in {rows['scale'].iloc[0]}", labelpad=2)


def _draw_effect(axes: Axes, slot: int, rows: pd.DataFrame, scale: AxisScale, colour: str) -> None:
    curve = rows[rows["mark"] == ""]
    across = _across(slot, curve["position"])
    middle, low, high = (scale.bound(curve[column]) for column in ("error", "low", "high"))
    if _is_discrete(curve):
        axes.vlines(across, low, high, colour, linewidth=0.8)
        axes.plot(across, middle, "o" if curve["axis"].iloc[0] == "choices" else "o-", color=colour)
    else:
        axes.fill_between(across, low, high, color=colour, alpha=0.2, linewidth=0)
        axes.plot(across, middle, color=colour)
    for mark, style in _MARKS.items():
        if len(marked := rows[rows["mark"] == mark]):
            axes.plot(_across(slot, marked["position"]), scale.bound(marked["error"]), **style)
    if slot:
        axes.axvline(slot, color=GREY, linewidth=0.5)


def _label_values(axes: Axes, ticks: list[tuple[dict[float, str], bool]]) -> None:
    placed = [
        (float(_across(slot, position)), text, is_upright)
        for slot, (texts, is_upright) in enumerate(ticks)
        for position, text in texts.items()
    ]
    axes.set_xticks([each[0] for each in placed], [each[1] for each in placed])
    for label, (_, _, is_upright) in zip(axes.get_xticklabels(), placed, strict=True):
        label.set_rotation(90 * is_upright)
    axes.set_xlim(0, len(ticks))


def _across(slot: int, positions: Any) -> Any:
    return slot + _MARGIN + (1 - 2 * _MARGIN) * np.asarray(positions)


def _is_discrete(curve: pd.DataFrame) -> bool:
    return len(curve) <= MOST_CHOICES and curve["axis"].iloc[0] != "log"


def _trimmed(rows: pd.DataFrame) -> pd.DataFrame:
    """Of many choices: the worst, those that are marked, and then the best."""
    curve = rows[rows["mark"] == ""]
    if rows["axis"].iloc[0] != "choices" or _is_discrete(curve):
        return rows
    ranked = curve.sort_values("error")["position"].tolist()
    wanted = dict.fromkeys([ranked[-1], *rows["position"][rows["mark"] != ""], *ranked])
    kept = sorted(list(wanted)[:MOST_CHOICES])
    places = {position: (place + 0.5) / len(kept) for place, position in enumerate(kept)}
    rows = rows.assign(
        position=rows["position"].map(places), note=f"({len(kept)} of {len(curve)} values)"
    )
    return rows.dropna(subset="position")


def _title(rows: pd.DataFrame, slot: float) -> str:
    first = rows.iloc[0]
    lines = first["parameter"], first.get("note") or _AXIS_NOTES.get(first["axis"], "")
    return "\n".join(wrapped(line, slot - 0.05, most_lines=4) for line in lines if line)


def _ticks(rows: pd.DataFrame, slot: float) -> tuple[dict[float, str], bool]:
    """Labels by position, and whether they must stand upright to fit."""
    curve = rows[rows["mark"] == ""]
    values = dict(zip(curve["position"], curve["value"], strict=True))
    if curve["axis"].iloc[0] in ("linear", "log"):
        texts = {position: number(float(value)) for position, value in values.items()}
    else:
        texts = {
            position: wrapped(value, _LONGEST_CHOICE, most_lines=1)
            for position, value in values.items()
        }
    if not _is_discrete(curve):
        first, *_, last = texts.items()
        middle = _round_middle(curve) or list(texts.items())[len(texts) // 2]
        texts = dict([first, middle, last])
        if _is_crowded(texts, slot):
            texts = dict([first, last])
    return texts, _is_crowded(texts, slot)


def _is_crowded(texts: dict[float, str], slot: float) -> bool:
    places = slot * _across(0, list(texts))
    widths = np.array([text_width([text]) for text in texts.values()])
    starts, ends = places - widths / 2, places + widths / 2
    return bool((np.append(starts, slot) - np.append(0, ends + 0.03) < -0.02).any())


def _round_middle(curve: pd.DataFrame) -> tuple[float, str] | None:
    """The position and label of a number of one digit near the middle of a range."""
    if curve["axis"].iloc[0] not in ("linear", "log"):
        return None
    values = curve["value"].to_numpy(float)
    value = float(f"{values[len(values) // 2]:.1g}")
    position = float(np.interp(value, values, curve["position"]))
    return (position, number(value)) if abs(position - 0.5) < 0.12 else None


def _scale(view: ClassView, effects: pd.DataFrame, is_log: bool) -> AxisScale:
    """It spans the effects, and their intervals unless those are far wider."""
    least, most = effects["error"].min(), effects["error"].max()
    low = max(effects["low"].min(), least - (most - least) / 2)
    high = min(effects["high"].max(), most + (most - least) / 2) or 1.0
    if is_log and 0 < _WIDE_RATIO * least < most:
        low, high = max(low, least / 2), min(high, 2 * most)
        ticks = {tick: view.measure.error(tick) for tick in decades(low, high, 4)}
        return AxisScale(math.log10(low), math.log10(high), ticks, low)
    low = low if low < high else 0.0
    return AxisScale(
        low, high, {step: view.measure.error(step) for step in round_steps(low, high, 4)}
    )


def _lines(text: str) -> int:
    return text.count("\n") + 1
