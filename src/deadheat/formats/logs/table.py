"""A table from a text file, Parquet or a DataFrame, whose columns are read as names or numbers."""

import contextlib
import functools
import itertools
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet

from deadheat.core.errors import DeadheatError
from deadheat.formats.spreadsheet import Sheet, read_number, read_sheet

_CELLS_FOR_MARK = 50_000  # of each column, when looking for the decimal mark


@dataclass(frozen=True)
class Table:
    name: str
    headings: tuple[str, ...]
    columns: list[pa.ChunkedArray]
    sheet: Sheet | None = None

    def __post_init__(self) -> None:
        if not self.columns or not len(self):
            raise DeadheatError(f"{self.name}: there is no row under the header. Check the file.")

    def __len__(self) -> int:
        return len(self.columns[0])

    def refuse(self, faulty: np.ndarray, message: str) -> None:
        """Raise `message` at the first row that is `faulty`, if there is one."""
        if faulty.any():
            row = int(faulty.argmax())
            lines = itertools.islice(self.sheet.rows(), row, None) if self.sheet else None
            place = f"line {next(lines)[0]}" if lines else f"row {row + 1}"
            raise DeadheatError(f"{self.name}, {place}: {message}")

    def text(self, position: int) -> pd.Categorical:
        try:
            cells = self.columns[position].cast(pa.string())
        except pa.ArrowException:
            raise DeadheatError(
                f"{self.name}: the column {self.headings[position]!r} holds "
                f"{self.columns[position].type}. Give it text or numbers."
            ) from None
        encoded = cells.fill_null("").dictionary_encode().combine_chunks()
        distinct = pd.Categorical(pc.utf8_trim_whitespace(encoded.dictionary).to_pandas())
        return distinct.take(encoded.indices.to_numpy())

    def names(self, position: int) -> pd.Categorical:
        names = self.text(position)
        self.refuse(names == "", f"{self.headings[position]!r} is empty. Fill in every row.")
        return names

    def numbers(self, positions: Sequence[int]) -> list[np.ndarray]:
        """These columns, which share one decimal mark. NaN stands for an empty cell."""
        mark = self.sheet.decimal_mark(self._cells_with_marks(positions)) if self.sheet else "."
        return [self._numbers(position, mark) for position in positions]

    def _cells_with_marks(self, positions: Sequence[int]) -> Iterator[str]:
        for position in positions:
            cells = (
                cell
                for chunk in self.columns[position].chunks
                for cell in chunk.filter(pc.match_substring_regex(chunk, "[.,]")).to_pylist()
            )
            yield from itertools.islice(cells, _CELLS_FOR_MARK)

    def _numbers(self, position: int, mark: str) -> np.ndarray:
        with contextlib.suppress(pa.ArrowException):
            chunks = self.columns[position].chunks
            return np.concatenate([_plain_numbers(chunk, mark) for chunk in chunks])
        cells = self.text(position)
        numbers = np.empty(len(cells.categories))
        for code, cell in enumerate(cells.categories):
            try:
                numbers[code] = read_number(cell, mark)
            except DeadheatError as error:
                self.refuse(cells.codes == code, f"{self.headings[position]}: {error}")
        return np.asarray(numbers[cells.codes])


def _plain_numbers(column: pa.Array, mark: str) -> np.ndarray:
    """The fast way, for a column with no thousands separators and no typography."""
    if pa.types.is_string(column.type):
        if mark == ",":
            column = pc.replace_substring(pc.replace_substring(column, ".", "_"), ",", ".")
        column = pc.if_else(pc.is_in(column, pa.array(["", "NA"])), None, column)
    return np.asarray(column.cast(pa.float64(), safe=False))


def read_table(path: Path, expected: Collection[str]) -> Table:
    if path.suffix.lower() in (".parquet", ".pq"):
        try:
            return table_of(pd.read_parquet(path), str(path))
        except (OSError, pa.ArrowException) as error:
            raise DeadheatError(f"{path}: cannot be read as Parquet ({error}).") from None
    sheet = read_sheet(path, expected)
    try:
        columns = _regular_columns(sheet)
    except pa.ArrowInvalid:  # rows of unequal length, which the sheet pads or names
        rows = [cells for _, cells in sheet.rows()]
        columns = [pa.chunked_array([cells], pa.string()) for cells in zip(*rows, strict=True)]
    return Table(str(path), sheet.headings, columns, sheet)


def _regular_columns(sheet: Sheet) -> list[pa.ChunkedArray]:
    schema = pa.schema((str(position), pa.string()) for position in range(len(sheet.headings)))
    batches = pa.csv.open_csv(
        sheet.path,
        pa.csv.ReadOptions(column_names=schema.names, skip_rows=sheet.header_line),
        pa.csv.ParseOptions(delimiter=sheet.delimiter, newlines_in_values=True),
        pa.csv.ConvertOptions(column_types=schema),
    )
    rows = (_rows_of(batch, sheet.headings) for batch in batches)
    return list(pa.Table.from_batches(rows, schema).columns)


def _rows_of(batch: pa.RecordBatch, headings: Sequence[str]) -> pa.RecordBatch:
    """The rows that Sheet.rows would give: trimmed, and neither blank nor the header again."""
    columns = [pc.utf8_trim_whitespace(column) for column in batch.columns]
    filled, unlike_header = (
        functools.reduce(pc.or_, map(pc.not_equal, columns, cells))
        for cells in ([""] * len(columns), headings)
    )
    return pa.record_batch(columns, schema=batch.schema).filter(pc.and_(filled, unlike_header))


def table_of(frame: pd.DataFrame, name: str) -> Table:
    if any(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index):
        frame = frame.reset_index(allow_duplicates=True)
    columns = [
        pa.table({"": column.astype("string") if column.dtype == object else column})[0]
        for _, column in frame.items()
    ]
    return Table(name, tuple(str(heading).strip() for heading in frame.columns), columns)
