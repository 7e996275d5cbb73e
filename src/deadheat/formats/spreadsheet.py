"""Tables as spreadsheets and people save them: where the header is, and how numbers are spelled."""

import csv
import io
import itertools
import math
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from deadheat.core.errors import DeadheatError
from deadheat.core.text import read_text

HEADER_WITHIN = 100  # rows
MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—"})

_DELIMITERS = "\t;,|"
_NUMBERS = {
    mark: re.compile(
        rf"[+-]?((\d+|[1-9]\d{{0,2}}([{group} '’]\d{{3}})+)([{mark}]\d*)?|[{mark}]\d+)(e[+-]?\d+)?"
        r"|[+-]?inf(inity)?",
        re.ASCII | re.IGNORECASE,
    )
    for mark, group in (".,", ",.")
}
_TYPOGRAPHY = str.maketrans("−\u00a0\u202f", "-  ")

Row = tuple[int, list[str]]
"""A row's last line in the file, and its cells."""


def keyword(heading: str) -> str:
    """`Best known`, `bestKnown` and `CPU (seconds)` as `bestknown` and `cpuseconds`."""
    return re.sub(r"[\W_]+", "", heading).casefold()


@dataclass(frozen=True)
class Sheet:
    path: Path
    delimiter: str
    header_line: int
    headings: tuple[str, ...]

    def rows(self) -> Iterator[Row]:
        """The rows under the header that are not blank, each with a cell for every heading."""
        width = len(self.headings)
        for line, cells in _split(self.path, read_text(self.path), self.delimiter):
            if line <= self.header_line or tuple(cells) == self.headings:  # as in joined files
                continue
            if any(cells[width:]):
                raise DeadheatError(
                    f"{self.path}, line {line}: {len(cells)} cells under {width} headings. "
                    f"Put quotes around a cell that contains {self.delimiter!r}."
                )
            yield line, (cells + [""] * width)[:width]

    def decimal_mark(self, cells: Iterable[str]) -> str:
        """The mark that these numbers use. One cell that can be read in only one way settles it."""
        doubtful = None
        for cell in cells:
            marks = [mark for mark in _NUMBERS if _NUMBERS[mark].fullmatch(_plain(cell))]
            if len(marks) == 1:
                return marks[0]
            if marks and ("," in cell or ("." in cell and self.delimiter != ",")):
                doubtful = doubtful or cell
        if doubtful:
            raise DeadheatError(
                f"{self.path}: {doubtful!r} may be {read_number(doubtful, '.'):g} or "
                f"{read_number(doubtful, ','):g}, and no other number in the table settles it. "
                "Save it with commas between cells, decimal points and no thousands separators."
            )
        return "."


def read_sheet(path: Path, expected: Collection[str]) -> Sheet:
    """The header is the row with most `expected` keywords, or else the first that is full."""
    if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise DeadheatError(f"{path}: workbooks are not read. Save the sheet as CSV.")
    start = read_text(path)[: 2**20]
    candidates = []
    for delimiter in _DELIMITERS:
        rows = list(itertools.islice(_split(path, start, delimiter), HEADER_WITHIN))
        widths = sorted(_width(cells) for _, cells in rows)
        for line, cells in rows:
            known = len({keyword(cell) for cell in cells}.intersection(expected))
            filled, usual = sum(map(bool, cells)), widths[len(widths) // 2]
            # A header may lack the heading of its first column, but a title lacks more.
            full = _width(cells) >= usual > 1 and 2 * filled >= usual
            if filled > 1 and (full or known):
                sheet = Sheet(path, delimiter, line, tuple(cells))
                candidates.append(((-known, not full, line), sheet))
    if not candidates:
        raise DeadheatError(
            f"{path}: there is no table here. It needs a header and rows, with commas, "
            "semicolons or tabs between the cells."
        )
    return min(candidates, key=lambda candidate: candidate[0])[1]


def find_column(headings: Iterable[str], names: Collection[str]) -> int | None:
    """The position of the column with the first of `names` that is there."""
    keywords = [keyword(heading) for heading in headings]
    for name in names:
        if keywords.count(keyword(name)) > 1:
            raise DeadheatError(f"two columns are called {name!r}. Remove or rename one.")
        if keyword(name) in keywords:
            return keywords.index(keyword(name))
    return None


def is_number(cell: str) -> bool:
    return any(pattern.fullmatch(_plain(cell)) for pattern in _NUMBERS.values())


def read_number(cell: str, mark: str) -> float:
    """NaN where the cell is empty or says that there is no value."""
    text = _plain(cell)
    if text.casefold() in MISSING:
        return math.nan
    if _NUMBERS[mark].fullmatch(text):
        return float(re.sub(rf"[^\w+{mark}-]", "", text).replace(mark, "."))
    if is_number(cell):
        raise DeadheatError(
            f"{cell!r} does not go with the decimal mark {mark!r} of the table's other numbers. "
            "Write them all alike."
        )
    raise DeadheatError(f"{cell!r} is not a number. Write it as 1234.5, with no unit or remark.")


def _plain(cell: str) -> str:
    return cell.translate(_TYPOGRAPHY).strip()


def _width(cells: list[str]) -> int:
    return max(position for position, cell in enumerate(cells, 1) if cell)


def _split(path: Path, text: str, delimiter: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            if any(cells := [cell.strip() for cell in row]):
                yield reader.line_num, cells
    except csv.Error as error:
        raise DeadheatError(
            f"{path}, line {reader.line_num}: {error}. Look above it for an open quote."
        ) from None
