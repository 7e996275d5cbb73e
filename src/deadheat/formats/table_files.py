"""The formats that hold tables: delimited text, workbooks, Parquet and ARFF."""

import io
import zipfile
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

import arff
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetTypeEnum

from deadheat.core.errors import DeadheatError
from deadheat.formats.files import Files, check_sizes, reading, unpacked_name
from deadheat.formats.numbers import is_number
from deadheat.formats.question import MOST_ANSWERS, Question
from deadheat.formats.spreadsheet import Row, check_cells, grid_table, text_table
from deadheat.formats.table import Table, quoted, table_of

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
SUFFIXES = (".csv", ".tsv", ".parquet", ".pq", ".arff", *WORKBOOKS)

_NOT_READ = {
    "JSON": ".json .jsonl .ndjson",
    "R data": ".rds .rda .rdata",
    "MATLAB data": ".mat",
    "a Python pickle": ".pkl .pickle",
    "NumPy data": ".npy .npz",
    "HDF5": ".h5 .hdf5",
    "Feather": ".feather .arrow",
    "a database": ".db .sqlite .sqlite3",
    "a document": ".pdf .doc .docx .odt .tex .md .html .htm .numbers",
    "XML or YAML": ".xml .yaml .yml",
    "this kind of archive": ".7z .rar .zst",
}


def read_tables(
    files: Files, path: Path, expected: Collection[str], sheets: Sequence[str] = ()
) -> list[Table]:
    """The file's table, or its `sheets`. A header is known by its `expected` keywords."""
    suffix, name, label = unpacked_name(path).suffix.lower(), str(path), unpacked_name(path).stem
    for kind, suffixes in _NOT_READ.items():
        if suffix in suffixes.split():
            raise DeadheatError(f"{path}: {kind} is not read. Save the table as CSV.")
    try:
        if suffix in WORKBOOKS:
            return _sheets(path, io.BytesIO(files.read(path)), expected, sheets)
        if suffix in (".parquet", ".pq"):
            shape = pq.read_metadata(buffer := io.BytesIO(files.read(path)))
            check_cells(name, shape.num_rows * shape.num_columns)
            frame = pd.read_parquet(buffer)
            return [replace(table_of(frame, name, label), facts=frame.attrs.get("deadheat", {}))]
        if suffix == ".arff":
            content = arff.load(io.StringIO(files.text(path), newline=None))
            headings = [heading for heading, _ in content["attributes"]]
            return [table_of(pd.DataFrame(content["data"], columns=headings), name, label)]
    except (OSError, ValueError, pa.ArrowException, CalamineError, arff.ArffException) as error:
        # liac-arff fails to word an error whose line has a percent sign.
        cause = f"line {error.line}" if isinstance(error, arff.ArffException) else error
        raise DeadheatError(
            f"{path}: cannot be read as {suffix[1:]} ({cause}). Save it again, or as CSV."
        ) from None
    return [text_table(name, label, files.text(path), expected)]


def _sheets(
    path: Path, content: io.BytesIO, expected: Collection[str], wanted: Sequence[str]
) -> list[Table]:
    if zipfile.is_zipfile(content):
        with reading(path):
            check_sizes(path, (member.file_size for member in zipfile.ZipFile(content).filelist))
    content.seek(0)
    book = CalamineWorkbook.from_filelike(content)
    names = [each.name for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    if unknown := [name for name in wanted if name not in names]:
        raise DeadheatError(f"{path}: there is no sheet {unknown[0]!r}. It has {quoted(names)}.")
    sheets = {name: _rows(path, book, name) for name in wanted or names}
    filled = [n for n in sheets if any(is_number(c) for _, cells in sheets[n] for c in cells)]
    if filled[1:] and not wanted:
        raise Question(
            f"{path} has numbers in the sheets {quoted(filled)}.",
            {
                f"the results are in {name!r}": {"sheet": [name]}
                for name in filled[: MOST_ANSWERS - 1]
            }
            | {"all hold results, such as one algorithm's each": {"sheet": filled}},
        )
    return [
        grid_table(
            f"{path}, sheet {name!r}" if names[1:] else str(path),
            name if wanted[1:] else path.stem,
            iter(sheets.get(name, [])),
            expected,
        )
        for name in wanted or filled or [""]
    ]


def _rows(path: Path, book: CalamineWorkbook, name: str) -> list[Row]:
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    check_cells(str(path), sheet.height * sheet.width)
    rows = ([*map(_text, row)] for row in sheet.to_python(preserve_errors=True))
    return list(enumerate(rows, (sheet.start or (0, 0))[0] + 1))


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return cell.value if isinstance(cell, CellError) else str(cell)
