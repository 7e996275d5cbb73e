"""A table as LaTeX floats that need no package, and fit the text of a default `article`.

Without a package nothing can be scaled. So long names are wrapped, columns that do not fit go in
a further panel below, and rows that do not fit go in a further float. Widths are in points.
"""

import textwrap
from collections.abc import Iterator

from deadheat.report.escaping import latex
from deadheat.report.tables.table import Table

_TEXT_WIDTH = 345
_GAP = 8
_NAMES_WIDTH = 170
_HEADING_CHARACTERS = 8
_LINES_IN_A_FLOAT = 40
_LINES_OF_HEADINGS = 5
_RULE = r"\noalign{\smallskip}\hline\noalign{\smallskip}"
_WIDTHS = {
    **dict.fromkeys("ijl.,:;!' \u00a0", 2.85),
    **dict.fromkeys("frst()-", 3.4),
    **dict.fromkeys("0123456789acegoz", 4.25),
    **dict.fromkeys("bdhknpquvxy_", 4.75),
    **dict.fromkeys("MW∞", 8.75),
}
"""Upper bounds for Computer Modern at 8 points."""

_Cell = list[str]
"""Its lines."""


def floats(table: Table, note: str) -> str:
    """The `note` goes under each."""
    names = min(table.words, 2)  # the columns that say which row it is
    headings = [
        textwrap.wrap(each, _HEADING_CHARACTERS, break_long_words=False, break_on_hyphens=False)
        for each in table.headings
    ]
    rows = [
        [_wrapped(each, _NAMES_WIDTH / names) for each in row[:names]]
        + [[each] for each in row[names:]]
        for row in table.rows
    ]
    panels = _panels([headings, *rows], names)
    texts: list[str] = []
    for part in _parts(rows, _LINES_IN_A_FLOAT // len(panels) - _LINES_OF_HEADINGS):
        lines = [
            r"\begin{table*}[tp]",
            r"\centering\footnotesize\setlength{\tabcolsep}{4pt}",
            rf"\caption{{{latex(table.caption)}{' (Continued.)' if texts else ''}}}",
            *(_tabular(headings, part, panel, table.words) for panel in panels),
            *([rf"\smallskip\parbox{{\linewidth}}{{{latex(note)}}}"] if note else []),
            r"\end{table*}",
        ]
        texts.append("\n".join(lines) + "\n\n")
    return "".join(texts)


def _width(text: str) -> float:
    return sum(_WIDTHS.get(each) or (42 if "(U+" in latex(each) else 7.1) for each in text)


def _wrapped(text: str, width: float) -> _Cell:
    most = min(len(text), int(width / min(_WIDTHS.values())))
    attempts = (textwrap.wrap(text, characters) for characters in range(most, 0, -1))
    return next((lines for lines in attempts if all(_width(x) <= width for x in lines)), [])


def _panels(rows: list[list[_Cell]], names: int) -> list[list[int]]:
    """The columns of each. All start with the names."""
    widths = [
        max((_width(line) for cell in column for line in cell), default=0) + _GAP
        for column in zip(*rows, strict=True)
    ]
    panels = [list(range(names))]
    for column in range(names, len(widths)):
        if sum(widths[each] for each in (*panels[-1], column)) - _GAP > _TEXT_WIDTH:
            panels.append(list(range(names)))
        panels[-1].append(column)
    return panels


def _parts(rows: list[list[_Cell]], most_lines: int) -> Iterator[list[list[_Cell]]]:
    start, lines = 0, 0
    for place, row in enumerate(rows):
        height = max(map(len, row))
        if lines and lines + height > most_lines:
            yield rows[start:place]
            start, lines = place, 0
        lines += height
    if rows:
        yield rows[start:]


def _tabular(headings: list[_Cell], rows: list[list[_Cell]], panel: list[int], words: int) -> str:
    sides = {column: "l" if column < words else "r" for column in panel}

    def line(row: list[_Cell], edge: str) -> str:
        return " & ".join(_stack(row[each], edge, side) for each, side in sides.items()) + r" \\"

    lines = [
        rf"\begin{{tabular}}{{@{{}}{''.join(sides.values())}@{{}}}}",
        _RULE,
        line(headings, "b"),
        _RULE,
        *(line(row, "t") for row in rows),
        r"\noalign{\smallskip}\hline",
        r"\end{tabular}\par",
    ]
    return "\n".join(lines)


def _stack(cell: _Cell, edge: str, side: str) -> str:
    text = r"\\".join(map(latex, cell))
    if len(cell) < 2:
        return text
    return rf"\begin{{tabular}}[{edge}]{{@{{}}{side}@{{}}}}{text}\end{{tabular}}"
