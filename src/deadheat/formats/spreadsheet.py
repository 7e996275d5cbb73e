"""Rows of cells as spreadsheets and people lay them out: where the header is, and what is data."""

import csv
import functools
import io
import itertools
import re
from collections.abc import Collection, Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from deadheat.core.errors import DeadheatError
from deadheat.formats.numbers import is_number
from deadheat.formats.table import TABLE_NUMBER, Table, headed, keyword

HEADER_WITHIN = 100  # rows
MOST_CELLS = 10**8
_MARKDOWN_RULE = re.compile(r"[ :]*---[ :-]*")

Row = tuple[int, list[str]]
"""A row's last line in the file, and its cells."""


def text_table(name: str, label: str, text: str, expected: Collection[str]) -> Table:
    """The table in delimited text. The delimiter is the one that gives the best header."""
    tops = {each: _top(_split(name, text[: 2**20], each)) for each in "\t;,|"}
    delimiter = min(tops, key=lambda each: _header(tops[each], expected)[0])
    check_cells(name, text.count(delimiter) + text.count("\n"))
    return grid_table(name, label, _split(name, text, delimiter, whole=True), expected, delimiter)


def grid_table(
    name: str, label: str, rows: Iterator[Row], expected: Collection[str], delimiter: str = ""
) -> Table:
    """The rows under the header, less blank ones and the header's repetitions."""
    top = _top(rows)
    if (at := _header(top, expected)[1]) is None:
        raise DeadheatError(
            f"{name}: there is no table here. It needs a header and rows, with commas, "
            "semicolons or tabs between the cells."
        )
    headings, first = _headings(top, at)
    header = (top[at][1] + [""] * len(headings))[: len(headings)]
    lines, columns = _columns(name, itertools.chain(top[first:], rows), len(headings), delimiter)
    filled, unlike_header = (
        np.asarray(functools.reduce(pc.or_, map(pc.not_equal, columns, cells)))
        for cells in ([""] * len(columns), header)
    )
    named = headed(headings, columns)
    for heading, written in zip(list(named), headings, strict=True):
        if not written and not pc.any(pc.not_equal(named[heading], "")).as_py():
            del named[heading]
    if not unlike_header.all():
        named[TABLE_NUMBER] = pa.array(np.cumsum(~unlike_header) + 1)
    table = Table(name, label, named, lines, delimiter)
    return table if (data := filled & unlike_header).all() else table.rows(data)


def check_cells(name: str, cells: int) -> None:
    if cells > MOST_CELLS:
        raise DeadheatError(
            f"{name}: it spans {cells:,} cells, and the limit is {MOST_CELLS:,}. "
            "Give only the part to compare."
        )


def _top(rows: Iterable[Row]) -> list[Row]:
    trimmed = ((line, [cell.strip() for cell in cells]) for line, cells in rows)
    return list(itertools.islice((row for row in trimmed if any(row[1])), HEADER_WITHIN))


def _header(top: list[Row], expected: Collection[str]) -> tuple[tuple[int, ...], int | None]:
    """The row above the data with most `expected` keywords, or else the first that is full."""
    widths = [max(at for at, cell in enumerate(cells, 1) if cell) for _, cells in top]
    usual = sorted(widths)[len(widths) // 2] if top else 0
    candidates: list[tuple[tuple[int, ...], int | None]] = [((1,), None)]
    full_rows = 0
    for at, (line, cells) in enumerate(top):
        known = len({keyword(cell) for cell in cells}.intersection(expected))
        # A header may lack the heading of its first column, but a title lacks more.
        filled = sum(map(bool, cells))
        full = widths[at] >= usual > 1 and 2 * filled >= usual
        if filled > 1 and (full or known):
            candidates.append(((-known, not full, line), at))
        if (full_rows := full_rows + (full and any(map(is_number, cells)))) > 2:
            break
    return min(candidates, key=lambda candidate: candidate[0])


def _headings(top: list[Row], at: int) -> tuple[list[str], int]:
    """The headings, and where the data start. `GA` above `best, time` gives `GA best, GA time`."""
    for lower in range(max(at, 1), min(at + 2, len(top))):
        above, below = top[lower - 1][1], top[lower][1]
        words = [cell for cell in below if cell]
        is_grouped = sum(map(bool, above)) > 1 and len(set(words)) < len(words)
        is_header = lower == at or ("" in above[1:] and not below[0])
        if is_grouped and is_header and not any(map(is_number, words)):
            group, headings = "", []
            for upper, cell in itertools.zip_longest(above, below, fillvalue=""):
                group = upper or group
                headings.append(f"{group} {cell}".strip() if cell else upper)
            return headings, lower + 1
    return top[at][1], at + 1


def _columns(
    name: str, rows: Iterator[Row], width: int, delimiter: str
) -> tuple[np.ndarray, list[pa.Array]]:
    lines: list[int] = []
    parts = [pa.array([], pa.string())]
    while batch := list(itertools.islice(rows, 500)):
        flat: list[str] = []
        for line, cells in batch:
            if len(cells) != width:
                if not cells:
                    continue
                if any(cell.strip() for cell in cells[width:]):
                    raise DeadheatError(
                        f"{name}, line {line}: {len(cells)} cells under {width} headings. "
                        f"Put quotes around a cell that contains {delimiter!r}."
                    )
                cells = (cells + [""] * width)[:width]
            flat += cells
            lines.append(line)
        check_cells(name, len(lines) * width)
        parts.append(pc.utf8_trim_whitespace(pa.array(flat, pa.string())))
    grid = pa.concat_arrays(parts)
    return np.array(lines), [grid.take(np.arange(at, len(grid), width)) for at in range(width)]


def _split(name: str, text: str, delimiter: str, whole: bool = False) -> Iterator[Row]:
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8")  # a quarter of a StringIO's size
    reader = csv.reader(itertools.chain(lines, ["\n"]), delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            if not (delimiter == "|" and _MARKDOWN_RULE.fullmatch("".join(row))):
                yield reader.line_num, row
        if whole and row:  # the blank line that was added went into a cell
            raise csv.Error("the file ends inside a cell")
    except csv.Error as error:
        raise DeadheatError(
            f"{name}, line {reader.line_num}: {error}. Look above it for an open quote."
        ) from None
