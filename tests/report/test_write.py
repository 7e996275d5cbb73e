import re
from dataclasses import replace

import numpy as np
import pytest

from deadheat.core.errors import DeadheatError
from deadheat.core.measures import Analysis
from deadheat.report.folder import MANIFEST, replace_files
from deadheat.report.tables.csv import csv_tables
from deadheat.report.write import report_files
from deadheat.stats.analyse import analyse
from tests.report import synthetic
from tests.report.reading import table_in

COLUMNS = {
    "instances": "class,instance,set,sha256,reference,random_cost",
    "tuning": "class,algorithm,repeat,tuner,runs,cpu_seconds,parameters",
    "runs": "run_id,class,algorithm,repeat,instance,run,seed,status,cost,error,cpu_seconds,work",
    "summary": "class,algorithm,value,low,high,failed",
    "pairwise": "class,a,b,p_a_better,p_value,winner",
    "over_time": "class,a,b,effort,p_a_better,confidence,winner,robust",
}


@pytest.mark.parametrize("name", COLUMNS)
def test_tables_start_with_the_promised_columns(hostile_report, name):
    assert ",".join(table_in(hostile_report, name)[0]).startswith(COLUMNS[name])


def test_figures_are_a_column_wide_with_fonts_that_publishers_take(hostile_report):
    for pdf in hostile_report.glob("figures/*.pdf"):
        content = pdf.read_bytes()
        assert float(re.search(rb"MediaBox \[ 0 0 ([\d.]+)", content)[1]) == pytest.approx(3.4 * 72)
        assert b"/Type3" not in content
        assert pdf.with_suffix(".png").is_file()


@pytest.mark.slow
def test_the_same_results_give_the_same_bytes():
    def files():
        found = synthetic.evidence({"a": (9, 1), "b": (9, 2)})
        return report_files(analyse(found, Analysis()), synthetic.record(found))

    assert files() == files()


def test_users_see_their_own_values_and_the_final_references(tmp_path):
    found = replace(synthetic.evidence({"a": (9, 1), "b": (9, 2)}), maximize=True)
    found.instances[["reference", "proven"]] = 1500.0, False
    replace_files(tmp_path, csv_tables(analyse(found, Analysis()), synthetic.record(found)))
    training, first, *_ = table_in(tmp_path, "instances")
    assert (training["set"], training["reference"]) == ("train", "-900.0")
    best = found.runs["cost"][found.runs["instance"] == "i00"].min()
    assert (first["sha256"], first["source"]) == ("ab" * 32, "improved")
    assert float(first["reference"]) == float(f"{-best:.12g}")
    costs = [float(row["cost"]) for row in table_in(tmp_path, "runs")]
    assert np.array_equal(costs, -found.runs["cost"])
    assert table_in(tmp_path, "races")[0]["cost"] == "-950.0"


def test_only_an_earlier_reports_files_are_deleted(tmp_path):
    replace_files(tmp_path, {"figures/old.pdf": b"1", "tables/kept.csv": b"1", "notes.json": b"1"})
    (tmp_path / "figures/mine.pdf").write_bytes(b"mine")
    replace_files(tmp_path, {"tables/kept.csv": b"2"})
    left = {path.name: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    del left[MANIFEST]
    assert left == {"mine.pdf": b"mine", "kept.csv": b"2", "notes.json": b"1"}


def test_a_users_file_is_never_overwritten(tmp_path):
    (tmp_path / "report.html").write_bytes(b"mine")
    with pytest.raises(DeadheatError, match=r"report\.html: the report would overwrite"):
        replace_files(tmp_path, {"tables/new.csv": b"", "report.html": b""})
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"mine"]


def test_an_edited_manifest_deletes_nothing_outside(tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "mine").write_bytes(b"")
    (tmp_path / "out" / MANIFEST).write_text('["../mine", "figures/../../mine"]')
    replace_files(tmp_path / "out", {"figures/new.pdf": b""})
    assert (tmp_path / "mine").exists()


def test_a_file_in_place_of_the_folder_is_a_short_message(tmp_path):
    (tmp_path / "out").write_bytes(b"")
    with pytest.raises(DeadheatError, match="cannot be written"):
        replace_files(tmp_path / "out", {"report.html": b""})
