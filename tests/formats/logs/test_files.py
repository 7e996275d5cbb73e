"""Workbooks, archives, ARFF, and the formats that are not read."""

import gzip
import zipfile

import openpyxl
import pandas as pd
import pytest

from deadheat.core.errors import DeadheatError
from deadheat.formats import files, spreadsheet

FRAME = pd.DataFrame({"instance": [7, 8], "A": [1.234, 2], "B": [3, 4]})
TEXT = FRAME.to_csv(index=False)
ARFF = """% runs
@RELATION runs
@ATTRIBUTE instance_id STRING
@ATTRIBUTE repetition NUMERIC
@ATTRIBUTE algorithm STRING
@ATTRIBUTE PAR10 NUMERIC
@ATTRIBUTE runstatus {ok, timeout, crash}
@DATA
'p, large',1,A,3,ok
'p, large',1,B,600,timeout
'p, large',1,C,?,crash
"""


@pytest.mark.parametrize("suffix", ["xlsx", "ods"])
def test_a_workbook_reads_as_its_csv_does(read, tmp_path, suffix):
    FRAME.to_excel(path := tmp_path / f"book.{suffix}", index=False, startrow=2, startcol=1)
    assert read(path).runs.equals(read(TEXT).runs)


def test_one_of_several_sheets_is_asked_for(read, answer, tmp_path):
    with pd.ExcelWriter(path := tmp_path / "book.xlsx") as book:
        pd.DataFrame({"Read me": ["Our runs"]}).to_excel(book, sheet_name="notes", index=False)
        for name, cost in ("GA", 1), ("SA", 2):
            pd.DataFrame({"instance": ["p"], "cost": cost}).to_excel(book, sheet_name=name)
    assert answer(path, case="in 'SA'").runs["cost"].tolist() == [2]
    assert answer(path, case="all hold").runs["algorithm"].tolist() == ["GA", "SA"]
    with pytest.raises(DeadheatError, match=r"no sheet 'TS'\. It has 'notes', 'GA' and 'SA'"):
        read(path, sheet=["TS"])


def test_a_formulas_error_is_no_empty_cell(read, tmp_path):
    book = openpyxl.Workbook()
    for row in [], ["algorithm", "instance", "cost"], ["A", "p", 1], ["B", "p", "#DIV/0!"]:
        book.active.append(row)
    book.save(path := tmp_path / "book.xlsx")
    with pytest.raises(DeadheatError, match="row 4: cost: '#DIV/0!' is not a number"):
        read(path)


def test_aslibs_runs_keep_their_statuses(answer, tmp_path):
    (tmp_path / "algorithm_runs.arff").write_text(ARFF)
    (tmp_path / "feature_values.arff").write_text("not runs")
    assert answer(tmp_path).runs[["instance", "status", "cost"]].values.tolist() == [
        ["p, large", "ok", 3],
        ["p, large", "timeout", 600],
        ["p, large", "crashed", float("inf")],
    ]


def test_packed_tables_read_alike(read, tmp_path):
    (packed := tmp_path / "runs.csv.gz").write_bytes(gzip.compress(TEXT.encode()))
    with zipfile.ZipFile(zipped := tmp_path / "runs.zip", "w") as archive:
        archive.writestr("runs/table.csv", TEXT)
        archive.writestr("runs/README.md", "Our runs")
        archive.writestr("__MACOSX/runs/._table.csv", b"\xff")
    assert read(packed).runs.equals(read(TEXT).runs)
    assert read(zipped).runs.equals(read(TEXT).runs)


@pytest.mark.parametrize("name", ["runs.zip", "runs.tar.gz", "runs.csv.gz", "runs.xlsx"])
def test_what_unpacks_to_too_much_is_refused(read, tmp_path, monkeypatch, name):
    write = FRAME.to_excel if name.endswith("xlsx") else FRAME.to_csv
    write(tmp_path / name)
    monkeypatch.setattr(files, "MOST_UNPACKED", 20)
    with pytest.raises(DeadheatError, match="limit of 20 bytes when unpacked"):
        read(tmp_path / name)


def test_too_many_cells_are_refused(read, monkeypatch):
    monkeypatch.setattr(spreadsheet, "MOST_CELLS", 5)
    with pytest.raises(DeadheatError, match="9 cells, and the limit is 5"):
        read(TEXT)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("runs.rds", "R data is not read"),
        ("runs.mat", "MATLAB data is not read"),
        ("runs.json", "no other JSON is read"),
        ("runs.xlsx", "cannot be read as xlsx"),
        ("runs.parquet", "cannot be read as parquet"),
        ("runs.arff", "cannot be read as arff"),
        ("runs.zip", "cannot be read"),
        ("runs.tgz", "cannot be read"),
        ("runs.csv.xz", "cannot be read"),
    ],
)
def test_a_format_that_is_not_read_or_is_damaged_is_named(read, tmp_path, name, message):
    (tmp_path / name).write_text(TEXT)
    with pytest.raises(DeadheatError, match=f"{name}: .*{message}"):
        read(tmp_path / name)
