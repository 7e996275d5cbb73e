"""A table from any format, whose columns are read as names or as numbers."""

import contextlib
import fnmatch
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from deadheat.core.errors import DeadheatError, located
from deadheat.formats.numbers import EXACT_UP_TO, MISSING, decimal_mark, is_number, read_number
from deadheat.report.wording import listed

FILE_NAME = "file name"
TABLE_NUMBER = "table number"
"""Two columns that every table has unwritten. The second counts up where the header repeats."""

UNNAMED_FIRST = "column 1"
"""What `headed` calls a first column that has no heading, as an index of pandas or R has none."""

_SAMPLE = 2000  # cells, where a column's kind is in question


def keyword(heading: str) -> str:
    """`Best known`, `bestKnown` and `CPU (seconds)` as `bestknown` and `cpuseconds`."""
    return re.sub(r"[\W_]+", "", heading).casefold()


def quoted(names: Iterable[str], most: int = 8) -> str:
    return listed(map(repr, names), most)


def fitting(value: str, names: Collection[str]) -> list[str]:
    """The name that is `value`, or else those that fit it as a pattern such as `ta*`."""
    if value in names:
        return [value]
    return [name for name in names if fnmatch.fnmatchcase(name, value)]


class NotANumber(DeadheatError):
    """A cell under `heading` that had to be a number."""

    def __init__(self, message: str, heading: str = "") -> None:
        super().__init__(message)
        self.heading = heading


@dataclass(frozen=True)
class Table:
    """Columns by heading. `name` is its place in messages, and `label` its file's or sheet's name.

    `lines` has each row's number in the file. `facts` is what the file says about itself.
    The words in `infinite` are read as that number.
    """

    name: str
    label: str
    columns: dict[str, pa.Array]
    lines: np.ndarray
    delimiter: str = ""
    facts: Mapping[str, Any] = field(default_factory=dict)
    infinite: Collection[str] = ()

    def __post_init__(self) -> None:
        if not self.columns or not len(self):
            raise DeadheatError(f"{self.name}: there is no row under the header. Check the file.")

    def __len__(self) -> int:
        return len(self.lines)

    def place(self, faulty: np.ndarray) -> str:
        return f"{self.name}, {'line' if self.delimiter else 'row'} {self.lines[faulty.argmax()]}"

    def refuse(self, faulty: np.ndarray, message: str) -> None:
        """Raise `message` at the first row that is `faulty`, if there is one."""
        if faulty.any():
            raise DeadheatError(f"{self.place(faulty)}: {message}")

    def called(self, names: Iterable[str]) -> list[str]:
        """The headings that are one of `names` in any spelling, in the order of `names`."""
        keywords = {heading: keyword(heading) for heading in self.columns}
        return [h for name in map(keyword, names) for h in keywords if keywords[h] == name]

    def matching(self, name: str) -> list[str]:
        """The heading that a user means by `name`, or those that fit a pattern such as `z*`."""
        if name in (*self.columns, FILE_NAME, TABLE_NUMBER):
            return [name]
        if "*" in name or "?" in name:
            return fnmatch.filter(self.columns, name)
        return alike if len(alike := self.called([name])) == 1 else []

    def find(self, name: str) -> list[str]:
        if found := self.matching(name):
            return found
        raise DeadheatError(
            f"{self.name}: there is no column {name!r}. It has {quoted(self.columns, 20)}."
        )

    def rows(self, chosen: np.ndarray) -> Self:
        columns = {heading: column.filter(chosen) for heading, column in self.columns.items()}
        return replace(self, columns=columns, lines=self.lines[chosen])

    def cells(self, heading: str) -> pa.Array:
        if heading not in self.columns:
            return pa.repeat(self.label if heading == FILE_NAME else "1", len(self))
        try:
            return self.columns[heading].cast(pa.string()).fill_null("")
        except pa.ArrowException:
            raise DeadheatError(
                f"{self.name}: the column {heading!r} holds {self.columns[heading].type}. "
                "Give it text or numbers."
            ) from None

    def text(self, heading: str) -> pd.Categorical:
        encoded = self.cells(heading).dictionary_encode()
        distinct = pd.Categorical(pc.utf8_trim_whitespace(encoded.dictionary).to_pandas())
        return distinct.take(encoded.indices.to_numpy())

    def sample(self, heading: str) -> list[str]:
        """The distinct values at the top of a column, less those that stand for none."""
        top = self.columns[heading][:_SAMPLE].to_pylist()
        return [cell for cell in dict.fromkeys(map(str, top)) if cell.casefold() not in MISSING]

    def is_numeric(self, heading: str) -> bool:
        """Whether most of its values are numbers, perhaps with a remark such as `12* (0.3)`."""
        top = [re.split(r"[*(±%]|\s[^\d]", cell)[0].strip() for cell in self.sample(heading)[:50]]
        return 2 * sum(map(is_number, top)) >= len(top)

    def numbers(self, headings: Sequence[str]) -> list[np.ndarray]:
        """These columns, which share one decimal mark. NaN stands for an empty cell."""
        with located(self.name):
            mark = decimal_mark(self._cells_with_marks(headings), self.delimiter in ("", ","))
        return [self._numbers(heading, mark) for heading in headings]

    def _cells_with_marks(self, headings: Sequence[str]) -> Iterator[str]:
        for column in map(self.columns.get, headings):
            if column is not None and pa.types.is_string(column.type):
                marked = pc.or_(pc.match_substring(column, "."), pc.match_substring(column, ","))
                yield from (cell.as_py() for cell in column.filter(marked)[:50_000])

    def _numbers(self, heading: str, mark: str) -> np.ndarray:
        column = self.columns[heading] if heading in self.columns else self.cells(heading)
        if mark == "," and pa.types.is_string(column.type):
            column = pc.replace_substring(pc.replace_substring(column, ".", "_"), ",", ".")
        with contextlib.suppress(pa.ArrowException):  # plain numbers need no look at each cell
            if pa.types.is_string(column.type):
                column = pc.if_else(pc.is_in(column, pa.array(["", "NA"])), None, column)
            plain = np.asarray(column.cast(pa.float64(), safe=False))
            if pa.types.is_floating(column.type):
                return plain
            if not (np.abs(plain[np.isfinite(plain)]) >= EXACT_UP_TO).any():
                return plain
        cells = self.text(heading)
        numbers, faults = np.empty(len(cells.categories)), {}
        for code, cell in enumerate(cells.categories):
            try:
                numbers[code] = np.inf if cell in self.infinite else read_number(cell, mark)
            except DeadheatError as error:
                faults[code] = error
        if (faulty := np.isin(cells.codes, list(faults))).any():
            cause = faults[cells.codes[faulty.argmax()]]
            raise NotANumber(f"{self.place(faulty)}: {heading}: {cause}", heading)
        return np.asarray(numbers[cells.codes])


def headed(headings: Sequence[str], columns: Sequence[pa.Array]) -> dict[str, pa.Array]:
    """Columns under distinct headings: a blank or repeated one gets the column's number."""
    plain = [re.sub(r"^Unnamed: \d+$", "", " ".join(heading.split())) for heading in headings]
    uses = Counter(plain)
    return {
        name if name and uses[name] == 1 else f"{name} column {number}".strip(): column
        for number, (name, column) in enumerate(zip(plain, columns, strict=True), 1)
    }


def table_of(frame: pd.DataFrame, name: str, label: str) -> Table:
    if any(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index):
        frame = frame.reset_index(names=[n or "" for n in frame.index.names], allow_duplicates=True)
    columns = [
        pa.table({"": cells.astype("string") if cells.dtype == object else cells})[0]
        for _, cells in frame.items()
    ]
    headings = [" ".join(map(str, h)) if isinstance(h, tuple) else str(h) for h in frame.columns]
    whole = [column.combine_chunks() for column in columns]
    return Table(name, label, headed(headings, whole), np.arange(len(frame)) + 1)
