"""The LaTeX tables stay on the page and legible, whatever the paper's preamble."""

import re

import pytest

from deadheat.report.tables.latex import latex_table
from deadheat.report.tables.table import Table
from tests.report.reading import compile_latex, text_of

SETTING = "12: drop = 10, noise = 0.039736, accept = anneal, temp = 237.46".replace(
    " = ", "\u00a0=\u00a0"
)
NAMES = [SETTING, "W" * 60, "中" * 9, "iterated-local-search-with-restarts"]
CELL = "0.635% to 2.07%"
MEASURES = [f"Measure {number}" for number in range(9)]
TABLES = [
    Table("Wide.", ["Setting", *MEASURES], [[name, *[CELL] * 9] for name in NAMES * 6]),
    Table("Pairs.", ["A", "B", *MEASURES], [[name, name, *[CELL] * 9] for name in NAMES], words=2),
    Table("Long.", ["Name", "Value"], [[f"name {number}", CELL] for number in range(150)]),
    Table("Tall.", ["Name", "Value"], [["W" * 88, CELL]] * 20),
]
# LaTeX's own \centerline says nothing of a table that passes the margins.
REPORT_OVERFLOW = r"\def\centerline#1{\hbox to\linewidth{\hfil#1\hfil}}"


def heights_of(word, pdf):
    boxes = re.findall(rf'yMin="(\S+)" xMax="\S+" yMax="(\S+)">{word}<', text_of(pdf, "-bbox"))
    return [float(bottom) - float(top) for top, bottom in boxes]


@pytest.mark.parametrize("columns", ["onecolumn", "twocolumn"])
@pytest.mark.parametrize("packages", [r"\usepackage{graphicx}", ""], ids=["graphicx", "none"])
@pytest.mark.slow
def test_wide_and_long_tables_fit_an_article(hostile_report, tmp_path, columns, packages):
    tables = [path.read_text() for path in hostile_report.glob("tables/*.tex")]
    tables += [latex_table(table, table.caption, "A note. " * 60) for table in TABLES]
    preamble = rf"\documentclass[{columns}]{{article}}{packages}{REPORT_OVERFLOW}"
    compile_latex(tmp_path, r"\clearpage".join(["Tenpoint", *tables]), preamble)
    log = (tmp_path / "paper.log").read_text(errors="replace")
    assert "Overfull" not in log and "Float too large" not in log

    (ten_points,) = heights_of("Tenpoint", tmp_path / "paper.pdf")
    sizes = [10 * each / ten_points for each in heights_of("0.635%", tmp_path / "paper.pdf")]
    assert len(sizes) == sum(row.count(CELL) for table in TABLES for row in table.rows)
    assert min(sizes) > 4.9 and max(sizes) < 8.1


def test_a_table_that_fits_is_not_scaled(tmp_path):
    table = Table("Small.", ["Name", "Value"], [["a", CELL]])
    compile_latex(tmp_path, r"{\footnotesize 0.635\%}" + latex_table(table, "tab"))
    in_text, in_table = heights_of("0.635%", tmp_path / "paper.pdf")
    assert in_table == pytest.approx(in_text, rel=0.01)


def test_graphicx_scales_what_is_too_wide_for_any_type_size(tmp_path):
    table = Table("Pairs.", ["A", "B", *MEASURES], [["W" * 22] * 2 + [CELL] * 9], words=2)
    preamble = rf"\documentclass{{article}}\usepackage{{graphicx}}{REPORT_OVERFLOW}"
    compile_latex(tmp_path, latex_table(table, "tab"), preamble)
    assert "Overfull" not in (tmp_path / "paper.log").read_text(errors="replace")
