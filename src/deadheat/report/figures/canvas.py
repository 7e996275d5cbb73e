"""The style, size and layout that all figures share.

Panels are placed by hand, in inches: matplotlib's automatic layout would draw each figure twice.
"""

import io
import math
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FixedFormatter
from PIL import Image

from deadheat.core.provenance import PILOT_NOTICE
from deadheat.report.figures.font import BOLD_TYPE, families
from deadheat.report.figures.lettering import NORMAL, SMALL, size_to_fit, text_width, wrapped
from deadheat.report.palette import Appearance

COLUMN, PAGE = 3.4, 7.0
INK, GREY, FAINT = "#222222", "#666666", "#e6e6e6"
_LEGEND_ROW = 0.14
_UPRIGHT_HALF = 0.02
"""With the gap between labels, this gives an upright one the height of a line."""
_DPI = 250

_STYLE: dict[Any, Any] = {
    "font.size": NORMAL,
    "text.parse_math": False,
    "pdf.fonttype": 42,  # publishers refuse the default, Type 3
    "axes.linewidth": 0.5,
    "axes.edgecolor": GREY,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.titlesize": NORMAL,
    "grid.color": FAINT,
    "grid.linewidth": 0.4,
    "lines.linewidth": 1.0,
    "lines.markersize": 3.6,
    "lines.markeredgewidth": 0,
    "legend.frameon": False,
    "legend.fontsize": SMALL,
    **{f"{axis}tick.labelsize": SMALL for axis in "xy"},
    **{f"{axis}tick.color": GREY for axis in "xy"},
    **{f"{axis}tick.labelcolor": INK for axis in "xy"},
    **{f"{axis}tick.major.size": 2 for axis in "xy"},
    **{f"{axis}tick.major.pad": 2 for axis in "xy"},
    **{f"{axis}tick.major.width": 0.5 for axis in "xy"},
}


@contextmanager
def style() -> Iterator[None]:
    """Our settings in place of the user's, which might send names through TeX."""
    ours = {**matplotlib.rcParamsDefault, **_STYLE, "font.family": families()}
    del ours["backend"]
    with matplotlib.rc_context(ours), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not")
        yield


def mark_if_pilot(figure: Figure, pilot: bool) -> None:
    """A pilot's notice lies across the middle, where no cropping removes it."""
    if pilot:
        font: dict[str, Any] = {"color": "#b3261e", "alpha": 0.3, "rotation": 20, **BOLD_TYPE}
        text = PILOT_NOTICE.replace(": ", ":\n")
        figure.text(0.5, 0.5, text, size=11, ha="center", va="center", zorder=9, **font)


def pdf(figure: Figure) -> bytes:
    content = io.BytesIO()
    figure.savefig(content, format="pdf", dpi=_DPI, metadata={"CreationDate": None})
    return content.getvalue()


def png(figure: Figure) -> bytes:
    """In 256 colours, which take a third of the room in the page."""
    figure.set_dpi(_DPI)
    pixels, size = FigureCanvasAgg(figure).print_to_buffer()  # type: ignore[no-untyped-call]
    image = Image.frombytes("RGBA", size, pixels).convert("RGB")
    content = io.BytesIO()
    image.quantize(method=Image.Quantize.MAXCOVERAGE).save(
        content, "png", dpi=(_DPI, _DPI), compress_level=4
    )
    return content.getvalue()


def panel(figure: Figure, left: float, bottom: float, height: float, right: float = 0.16) -> Axes:
    """Axes with these margins, in inches."""
    across, up = figure.get_size_inches()
    return figure.add_axes((left / across, bottom / up, 1 - (left + right) / across, height / up))


def margin_for(labels: Iterable[str]) -> float:
    """Room for these tick labels and an axis label."""
    return 0.27 + text_width(labels)


def label_below(figure: Figure, text: str) -> None:
    """An axis label that is centred on the figure, since it may be wider than its panel."""
    size = size_to_fit(text, figure.get_figwidth() - 0.1)
    figure.text(0.5, 0.04 / figure.get_figheight(), text, ha="center", va="bottom", size=size)


def thin_ticks(figure: Figure) -> None:
    """Blanks each label of a horizontal axis that would touch the one before it, or the edge."""
    for axes in (each for each in figure.axes if each.axison):
        formatter, (low, high) = axes.xaxis.get_major_formatter(), axes.get_xlim()
        places = list(axes.xaxis.get_majorticklocs())
        labels, box = formatter.format_ticks(places), axes.get_position()
        width, free_from, shown = figure.get_figwidth(), 0.0, []
        ticks = axes.xaxis.get_major_ticks(len(places))
        for place, label, tick in zip(places, labels, ticks, strict=True):
            middle = width * (box.x0 + box.width * (place - low) / (high - low))
            half = _UPRIGHT_HALF if tick.label1.get_rotation() else text_width([label]) / 2
            fits = free_from <= middle - half and middle + half <= width
            shown.append(label if fits or not low <= place <= high else "")
            free_from = middle + half + 0.05 if fits and label else free_from
        if shown != labels:
            axes.xaxis.set_major_formatter(FixedFormatter(shown))


def line_style(appearance: Appearance, place: int = 0, points: int = 1) -> dict[str, Any]:
    """A line with a few markers, staggered by `place` so that equal curves all stay visible."""
    every = max(points // 5, 1)
    return {
        "color": appearance.colour,
        "marker": appearance.marker,
        "markevery": (round(place * 0.382 * every) % every, every),
        "linestyle": (0, appearance.dashes) if appearance.dashes else "solid",
    }


class Legend:
    """A figure's legend, in as many columns as fit across it."""

    def __init__(self, entries: dict[str, Artist]) -> None:
        self._entries = {wrapped(label, COLUMN - 0.4): each for label, each in entries.items()}
        widest = 0.35 + text_width(self._entries)
        rows = math.ceil(len(entries) / max(int(COLUMN / widest), 1))
        self._columns = math.ceil(len(entries) / rows)
        breaks = sum(label.count("\n") for label in self._entries)
        self.height = 0.1 + _LEGEND_ROW * (rows + breaks)

    @classmethod
    def of(cls, appearances: Sequence[Appearance], **overrides: Any) -> "Legend":
        return cls(
            {
                appearance.label: Line2D([], [], **line_style(appearance) | overrides)
                for appearance in appearances
            }
        )

    def draw(self, figure: Figure, where: Any = "upper center") -> None:
        # Matplotlib leaves out a label that starts with an underscore.
        labels = [f" {label}" for label in self._entries]
        handles = list(self._entries.values())
        spacing = {"handletextpad": 0.2, "columnspacing": 1.0, "borderaxespad": 0.1}
        figure.legend(handles, labels, loc=where, ncols=self._columns, handlelength=2.4, **spacing)
