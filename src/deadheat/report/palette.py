"""The colour, marker and dashes of each algorithm, in every figure and table."""

from collections.abc import Sequence
from dataclasses import dataclass

from deadheat.report.escaping import labels

# Okabe and Ito's colours, then five of Paul Tol's. Both sets were made for colour blindness.
_COLOURS = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#222222", "#56b4e9", "#d55e00"),
    *("#332288", "#999933", "#882255", "#888888", "#117733"),
)
# Grey print keeps only the markers and dashes, so no two algorithms share them.
_MARKERS = dict(zip("os^Dv<>Xp*Ph", "●■▲◆▼◀▶✖⬟★✚⬢", strict=True))
_DASHES = ((), (4, 1.4), (1.2, 1.2), (5, 1.2, 1.2, 1.2), (8, 1.5))


@dataclass(frozen=True)
class Appearance:
    """One algorithm's label, colour, marker and dashes.

    `marker` is matplotlib's name for the shape that `symbol` shows in the page.
    """

    label: str
    colour: str
    marker: str
    symbol: str
    dashes: tuple[float, ...]


def appearances(algorithms: Sequence[str]) -> dict[str, Appearance]:
    shapes = list(_MARKERS.items())
    return {
        name: Appearance(
            label,
            _COLOURS[place % len(_COLOURS)],
            *shapes[(place + place // len(shapes)) % len(shapes)],
            _DASHES[place % len(_DASHES)],
        )
        for place, (name, label) in enumerate(labels(algorithms).items())
    }
