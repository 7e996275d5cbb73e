"""A table as LaTeX, to input into a paper of one or two columns.

Long names are wrapped, many columns go in further panels below, and many rows in further floats.
graphicx shrinks what is still too large. The paper's preamble is not ours to change, so without
that package a smaller type size has to do.
"""

import math
import textwrap
import unicodedata
from collections.abc import Iterator

from deadheat.report.escaping import latex
from deadheat.report.tables.table import Table

_PANEL_CHARACTERS = 104
_NAMES_CHARACTERS = 44
_HEADING_CHARACTERS = 8
_GAP_CHARACTERS = 2
_UNBROKEN_CHARACTERS = 10
_LINES_IN_A_FLOAT = 40
_LINES_OF_HEADINGS = 5
_RULE = r"\noalign{\smallskip}\hline\noalign{\smallskip}"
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


def latex_table(table: Table, note: str) -> str:
    """One or more `table*` environments, with the `note` under each."""
    names = min(table.words, 2)  # the columns that say which row it is
    name_length = _NAMES_CHARACTERS // names
    panels = _panels(table, names, name_length)
    most_lines = _LINES_IN_A_FLOAT // len(panels) - _LINES_OF_HEADINGS
    texts: list[str] = []
    for part in _parts(table.rows, most_lines, name_length):
        rows = [
            [*(_name(each, name_length) for each in row[:names]), *map(latex, row[names:])]
            for row in part
        ]
        lines = [
            r"\begin{table*}[tp]",
            r"\centering\footnotesize\setlength{\tabcolsep}{4pt}",
            rf"\caption{{{latex(table.caption)}{' (Continued.)' if texts else ''}}}",
            r"\def\panels{\begin{tabular}{@{}c@{}}",
            " \\\\\n".join(_tabular(table, rows, panel) for panel in panels),
            r"\end{tabular}}",
            _FIT,
            *([rf"\smallskip\parbox{{\linewidth}}{{{latex(note)}}}"] if note else []),
            r"\end{table*}",
        ]
        texts.append("\n".join(lines) + "\n\n")
    return "".join(texts)


def _length(text: str) -> int:
    """In characters as printed, where one that pdflatex lacks becomes (U+4E2D)."""
    return len(text) + 7 * latex(text).count("(U+")


def _heading_lines(heading: str) -> list[str]:
    return textwrap.wrap(
        heading, _HEADING_CHARACTERS, break_long_words=False, break_on_hyphens=False
    )


def _panels(table: Table, names: int, name_length: int) -> list[list[int]]:
    """The columns of each. All start with the names."""
    lengths = [
        max(map(_length, [*_heading_lines(heading), *cells]), default=0)
        for heading, *cells in zip(table.headings, *table.rows, strict=True)
    ]
    lengths[:names] = [min(length, name_length) for length in lengths[:names]]
    panels = [list(range(names))]
    for column in range(names, len(lengths)):
        taken = sum(lengths[each] + _GAP_CHARACTERS for each in panels[-1])
        if taken + lengths[column] > _PANEL_CHARACTERS:
            panels.append(list(range(names)))
        panels[-1].append(column)
    return panels


def _parts(rows: list[list[str]], most_lines: int, name_length: int) -> Iterator[list[list[str]]]:
    """The rows of each float."""
    start, lines = 0, 0
    for place, row in enumerate(rows):
        longest = max(map(_length, row))
        height = 1 if longest <= name_length else math.ceil(longest / name_length) + 1
        if lines and lines + height > most_lines:
            yield rows[start:place]
            start, lines = place, 0
        lines += height
    if rows:
        yield rows[start:]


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
    headings = (_heading(table.headings[column], side) for column, side in sides.items())
    lines = [
        rf"\begin{{tabular}}{{@{{}}{''.join(sides.values())}@{{}}}}",
        _RULE,
        " & ".join(headings) + r" \\",
        _RULE,
        *(" & ".join(row[column] for column in panel) + r" \\" for row in rows),
        r"\noalign{\smallskip}\hline",
        r"\end{tabular}",
    ]
    return "\n".join(lines)


def _heading(heading: str, side: str) -> str:
    lines = _heading_lines(heading)
    text = r"\\".join(map(latex, lines))
    if len(lines) < 2:
        return text
    return rf"\begin{{tabular}}[b]{{@{{}}{side}@{{}}}}{text}\end{{tabular}}"
