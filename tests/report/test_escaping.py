"""Users' names stay text wherever they go."""

import csv
import io
import re
import shutil
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deadheat.core.measures import Analysis
from deadheat.report.escaping import file_names, labels, latex
from deadheat.report.tables.csv import csv_tables
from deadheat.report.text.answer import verdict_text
from deadheat.stats.analyse import analyse
from tests.report import synthetic
from tests.report.reading import compile_latex, page_in, table_in, text_of


def test_names_are_text_in_the_page(hostile_report):
    page = page_in(hostile_report)
    for name in synthetic.HOSTILE:
        assert f"{name} " in page.text
    assert "reading <input>" in page.text
    assert "../<i>50%" in page.text
    assert "input" not in {tag for tag, _ in page.elements}


def test_names_are_text_in_figures(hostile_report):
    (figure,) = hostile_report.glob("figures/instances--*.pdf")
    text = text_of(figure)
    for name in ["<b>", "a_b$", "=1+1", "NA", r"[$\foo{$", "@SUM($x^$)"]:
        assert name in text


def test_file_names_are_plain_and_stay_inside(hostile_report):
    assert [path.name for path in hostile_report.parent.iterdir()] == ["report"]
    for path in hostile_report.glob("figures/*"):
        assert re.fullmatch(r"[a-z0-9_-]+\.(pdf|png)", path.name)


def test_no_cell_is_a_formula(hostile_report):
    names = {row["algorithm"] for row in table_in(hostile_report, "summary")}
    assert names == {name.replace("=", "'=") for name in synthetic.HOSTILE}
    for path in hostile_report.glob("tables/*.csv"):
        for row in table_in(hostile_report, path.stem):
            assert not [cell for cell in row.values() if cell.startswith(("=", "@", "+"))]


def test_a_progress_bar_in_a_solvers_output_stays_in_its_cell():
    found = synthetic.evidence({"a": (9, 1)}, instances=1, runs=1, crashes=["a"])
    record = synthetic.record(found)
    failures = (replace(record.provenance.failures[0], output="10%\r=1+1"),)
    record = replace(record, provenance=replace(record.provenance, failures=failures))
    text = csv_tables(analyse(found, Analysis()), record)["tables/failures.csv"].decode()
    (row,) = csv.DictReader(io.StringIO(text, newline=""))
    assert row["output"].splitlines() == ["10%", "=1+1"]


def test_tables_and_figures_compile_in_latex(hostile_report, tmp_path):
    shutil.copytree(hostile_report, tmp_path, dirs_exist_ok=True)
    tables = [rf"\input{{tables/{name}}}" for name in ("summary", "pairwise", "audit")]
    figures = [rf"\includegraphics{{figures/{pdf.name}}}" for pdf in tmp_path.glob("figures/*.pdf")]
    every_sign = latex("".join(map(chr, [*range(0x250), *range(0x370, 0x400), 0x2014, 0x1F600])))
    compile_latex(tmp_path, "\n\n".join([*tables, *figures, every_sign]))
    text = text_of(tmp_path / "paper.pdf")
    assert "../<i>50%" in text


@pytest.mark.parametrize(
    ("text", "expected"),
    [("a_b$", r"a\_b\$"), ("é-μ", r"\'{e}{-}$\mu$"), ("2×10⁻⁷", r"2$\times$10$^{-7}$")],
)
def test_latex_keeps_the_meaning(text, expected):
    assert latex(text) == expected


@given(st.lists(st.text("aA1 _(.)-é/", max_size=50), unique=True))
def test_different_names_get_different_files_and_labels(names):
    assert len(set(file_names(names).values())) == len(names)
    assert len(set(labels(names, 8).values())) == len(names)


def test_a_name_cannot_steer_the_terminal():
    found = synthetic.evidence({"a\x1b[2J": (9, 1)}, instances=1)
    assert "\x1b" not in verdict_text(analyse(found, Analysis()), None)
