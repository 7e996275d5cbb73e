"""A table as LaTeX, to input into a paper of one or two columns.

Long names are wrapped, many columns go in further panels, and many rows in further floats, which
keep the table's number. A narrow table takes one column, and a wide one both.
graphicx shrinks what is still too large. The paper's preamble is not ours to change, so without
that package a smaller type size has to do.
"""

import math
import textwrap
import unicodedata
from collections.abc import Iterator
from functools import partial
from itertools import groupby, product

from deadheat.report.escaping import latex
from deadheat.report.tables.table import MARKS, Bold, Table

_PANEL_CHARACTERS = 104
_COLUMN_CHARACTERS = 64
"""A table this wide fits one column of two once it is shrunk by about an eighth."""
_NAMES_CHARACTERS = 44
_HEADING_CHARACTERS = 6
_GROUP_CHARACTERS = 26
_GAP_CHARACTERS = 1
_UNBROKEN_CHARACTERS = 10
_LINES_IN_A_FLOAT = 40
_LINES_OF_HEADINGS = 5
_WAITING_FLOATS = 12
"""LaTeX fails if many more wait for a place."""
_RULE = r"\noalign{\smallskip}\hline\noalign{\smallskip}"
_FILL = r"\leaders\hrule height.58ex depth-.5ex\hfill\kern0pt"
_RELUCTANT_BREAK = r"\penalty500"
_FIT = r"""\sbox0{\panels}
\ifdefined\resizebox
  \ifdim\wd0>\linewidth \sbox0{\resizebox{\linewidth}{!}{\usebox0}}\fi
  \ifdim\dimexpr\ht0+\dp0>.75\textheight \sbox0{\resizebox*{!}{.75\textheight}{\usebox0}}\fi
\else
  \def\smaller#1{\ifdim\wd0>\linewidth \sbox0{#1\tabcolsep2pt\panels}\fi
    \ifdim\dimexpr\ht0+\dp0>.75\textheight \sbox0{#1\tabcolsep2pt\panels}\fi}
  \smaller\scriptsize \smaller\tiny
\fi
\centerline{\usebox0}"""


def latex_table(table: Table, label: str, note: str = "") -> str:
    """One or more floats, with the `note` under each. The first has the `label`."""
    if table.why_empty:  # a paper that refers to it must still compile
        caption = _caption(table.why_empty, label)
        return f"\\begin{{table}}[tp]\n{caption}\n\\end{{table}}\n\n"
    names = min(table.words, 2)  # the columns that say which row it is
    name_length = _NAMES_CHARACTERS // names
    widths = _widths(table, table.words, name_length)
    panels = _panels(table, widths, names + table.repeated)
    kind = "table" if sum(widths) <= _COLUMN_CHARACTERS else "table*"
    parts = list(_parts(table, _LINES_IN_A_FLOAT - _LINES_OF_HEADINGS, name_length))
    together = _LINES_IN_A_FLOAT // (_height(table.rows, name_length) + _LINES_OF_HEADINGS) or 1
    texts: list[str] = []
    for first, part in product(range(0, len(panels), together), parts):
        rows = [_cells(table.rows[place], table.words, name_length) for place in part]
        if table.totals and part.stop == len(table.rows):
            rows[-table.totals][0] = f"{_RULE} {rows[-table.totals][0]}"
        caption = _caption(table.caption, label) + r"\smallskip"
        lines = [
            *[r"\clearpage"] * (len(texts) % _WAITING_FLOATS == 0 and bool(texts)),
            rf"\begin{{{kind}}}[tp]",
            r"\centering\footnotesize\setlength{\tabcolsep}{4pt}",
            rf"\tablename~\ref{{{label}}}, continued.\par\smallskip" if texts else caption,
            r"\def\panels{\begin{tabular}{@{}c@{}}",
            " \\\\ \\noalign{\\medskip}\n".join(
                _tabular(table, rows, each) for each in panels[first : first + together]
            ),
            r"\end{tabular}}",
            _FIT,
            *([rf"\smallskip\parbox{{\linewidth}}{{{latex(note)}}}"] if note else []),
            rf"\end{{{kind}}}",
        ]
        texts.append("\n".join(lines) + "\n\n")
    return "".join(texts)


def _caption(text: str, label: str) -> str:
    return rf"\caption{{{latex(text)}}}\label{{{label}}}"


def _cells(row: list[str], names: int, name_length: int) -> list[str]:
    return [*(_name(each, name_length) for each in row[:names]), *map(_number, row[names:])]


def _number(cell: str) -> str:
    digits = cell.rstrip(MARKS)
    text = rf"\textbf{{{latex(digits)}}}" if isinstance(cell, Bold) else latex(digits)
    return text if digits == cell else rf"{text}\rlap{{{latex(cell[len(digits) :])}}}"


def _length(text: str) -> int:
    """In characters as printed, where one that pdflatex lacks becomes (U+4E2D)."""
    return len(text) + 7 * latex(text).count("(U+")


def _heading_lines(heading: str, length: int = 0) -> list[str]:
    length = max(length, _HEADING_CHARACTERS, len(heading) // 2)
    return textwrap.wrap(heading, length, break_long_words=False, break_on_hyphens=False)


def _widths(table: Table, names: int, name_length: int) -> list[int]:
    """Each column's, in characters, with the gap after it."""
    lengths = [
        max(map(_length, [*_heading_lines(heading), *cells]), default=0)
        for heading, *cells in zip(table.headings, *table.rows, strict=True)
    ]
    lengths[:names] = [min(length, name_length) for length in lengths[:names]]
    first = 0
    for group, span in table.spans():  # a long heading widens its group
        wanted = min(_length(group), _GROUP_CHARACTERS) + 2 - span * _GAP_CHARACTERS
        lengths[first] += max(0, wanted - sum(lengths[first : first + span]))
        first += span
    return [length + _GAP_CHARACTERS for length in lengths]


def _panels(table: Table, widths: list[int], names: int) -> list[list[int]]:
    """The columns of each. All start with the names, and a group stays whole if it can."""
    room = _PANEL_CHARACTERS - sum(widths[:names])
    panels: list[list[int]] = [[]]
    groups = groupby(range(names, len(widths)), partial(_block_of, table))
    for columns in (list(same) for _, same in groups):
        fits = sum(widths[each] for each in columns) <= room
        for block in [columns] if fits else [[each] for each in columns]:
            if panels[-1] and sum(widths[each] for each in (*panels[-1], *block)) > room:
                panels.append([])
            panels[-1] += block
    return [[*range(names), *columns] for columns in panels]


def _block_of(table: Table, column: int) -> str | int:
    """Columns of one block stay together: a group, or a value and its interval."""
    if table.groups:
        return table.groups[column]
    return column - 1 if table.headings[column].endswith("% interval") else column


def _height(rows: list[list[str]], name_length: int) -> int:
    """In lines."""
    longest = (max(map(_length, row)) for row in rows)
    return sum(1 if each <= name_length else math.ceil(each / name_length) + 1 for each in longest)


def _parts(table: Table, most_lines: int, name_length: int) -> Iterator[range]:
    """The rows of each float. The totals stay with the last."""
    start, lines = 0, 0
    for place, row in enumerate(table.rows[: len(table.rows) - table.totals]):
        height = _height([row], name_length)
        if lines and lines + height > most_lines:
            yield range(start, place)
            start, lines = place, 0
        lines += height
    if table.rows:
        yield range(start, len(table.rows))


def _name(text: str, most_characters: int) -> str:
    if _length(text) <= most_characters:
        return latex(text)
    words = " ".join(map(_breakable, unicodedata.normalize("NFC", text).split(" ")))
    return rf"\parbox[t]{{{most_characters / 2:g}em}}{{\raggedright\strut {words}\strut}}"


def _breakable(word: str) -> str:
    """LaTeX hyphenates only plain words, and a name need not be one."""
    starts = range(0, len(word), _UNBROKEN_CHARACTERS)
    pieces = (latex(word[start : start + _UNBROKEN_CHARACTERS]) for start in starts)
    text = (_RELUCTANT_BREAK + "{}").join(pieces).replace("(U+", _RELUCTANT_BREAK + "(U+")
    return text.replace(" ", _RELUCTANT_BREAK + r"\ ")  # these were no-break spaces


def _tabular(table: Table, rows: list[list[str]], panel: list[int]) -> str:
    sides = {column: "l" if column < table.words else "r" for column in panel}
    headings = (_heading(table, column, side) for column, side in sides.items())
    lines = [
        rf"\begin{{tabular}}{{@{{}}{''.join(sides.values())}@{{}}}}",
        _RULE,
        *_groups(table, panel),
        " & ".join(headings) + r" \\",
        _RULE,
        *(" & ".join(row[column] for column in panel) + r" \\" for row in rows),
        r"\noalign{\smallskip}\hline",
        r"\end{tabular}",
    ]
    return "\n".join(lines)


def _groups(table: Table, panel: list[int]) -> list[str]:
    """A row of common headings. Where there is room, each has a rule on either side."""
    cells, spans = [], table.spans(panel)
    has_room = all(5 * span > len(group) + 4 for group, span in spans if group)
    for group, span in spans:
        name = _name(group, _GROUP_CHARACTERS)
        text = f"{_FILL}~{name}~{_FILL}" if group and has_room else name
        cells.append(rf"\multicolumn{{{span}}}{{c}}{{{text}}}")
    return [" & ".join(cells) + r" \\"] if cells else []


def _heading(table: Table, column: int, side: str) -> str:
    longest = min(max(len(row[column]) for row in table.rows), _NAMES_CHARACTERS // 2)
    lines = _heading_lines(table.headings[column], longest)
    text = r"\\".join(map(latex, lines))
    if len(lines) < 2:
        return text
    return rf"\begin{{tabular}}[b]{{@{{}}{side}@{{}}}}{text}\end{{tabular}}"
