"""The table by instance."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from deadheat.core.measures import Analysis
from deadheat.report.tables.by_instance import by_instance_table
from deadheat.report.tables.latex import latex_table
from deadheat.report.tables.table import Bold
from deadheat.report.view import class_views
from deadheat.stats.analyse import analyse
from tests.report import synthetic
from tests.report.reading import compile_latex, text_of
from tests.stats.conftest import _evidence as evidence_of


def table_of(evidence, most_cells=10_000):
    return by_instance_table(class_views(analyse(evidence, Analysis()))[0], most_cells)


def marked(row):
    return [f"<{cell}>" if isinstance(cell, Bold) else cell for cell in row]


@pytest.mark.parametrize("sign", [1, -1], ids=["minimised", "maximised"])
def test_it_has_best_mean_and_gap_with_the_best_in_bold_and_a_row_of_means(sign):
    def costs(known, *above):
        return [sign * known + each for each in above]

    results = {
        "a": [costs(100, -2, 10), costs(200, 0, 0)],
        "b": [costs(100, 1, 2), costs(200, 0, 8)],
    }
    evidence = evidence_of(results, maximize=sign < 0, reference=[sign * 100.0, sign * 200.0])
    evidence.runs["checked"] = True
    table = table_of(evidence)
    assert table.headings == ["Instance", "Best known", *["Best", "Mean", "Gap (%)"] * 2]
    assert table.spans() == [("", 2), ("a", 3), ("b", 3)]
    expected = {
        1: ["i0", "100", "<98*>", "104.0", "4.00", "101", "<101.5>", "1.50"],
        -1: ["i0", "100", "<102*>", "96.0", "4.00", "99", "<98.5>", "1.50"],
    }
    assert marked(table.rows[0]) == expected[sign]
    assert marked(table.rows[1])[2::3] == ["<200>", "<200>"]
    assert table.rows[2][0] == "Mean" and table.rows[2][4::3] == ["2.00", "1.75"]
    assert marked(table.rows[3]) == ["Gap (%)", "", "<−1.00>", "", "", "0.50", "", ""]
    assert "whose solution was checked" in table.caption
    assert rf"\textbf{{{100 - 2 * sign}}}\rlap{{{{*}}}} &" in latex_table(table, "tab:x")


def test_a_published_column_with_a_gap_has_no_mean():
    evidence = evidence_of({"a": [[5], [7]]}, reference=[4.0, 7.0])
    rows = [("c", "i0", "whole", 4), ("c", "i1", "whole", 9), ("c", "i1", "gappy", 7.25)]
    published = pd.DataFrame(rows, columns=["class", "instance", "method", "value"])
    table = table_of(replace(evidence, published=published))
    assert [row[-2:] for row in table.rows] == [
        ["4", "–"],
        ["9", "7.25"],
        ["6.5", "–"],
        ["14.29", "–"],
    ]
    assert not any(isinstance(cell, Bold) for row in table.rows for cell in row)


def test_a_reference_of_0_has_no_gap_and_no_solution_is_never_bold():
    table = table_of(evidence_of({"a": [[0], [np.inf]], "b": [[3], [np.inf]]}))
    assert table.headings == ["Instance", "Best found", "Result", "Result"]
    assert list(map(marked, table.rows[:2])) == [["i0", "0", "<0>", "3"], ["i1", "–", "∞", "∞"]]


def test_a_table_that_is_cut_short_has_the_means_of_all():
    table = table_of(evidence_of({"a": [[cost] for cost in range(1, 101)]}), most_cells=30)
    assert len(table.rows) == 11 and table.rows[-1][:3] == ["Mean", "50.5", "50.5"]
    assert "the first 10 instances" in table.caption


@pytest.mark.slow
def test_a_long_table_breaks_over_pages_under_one_number(tmp_path):
    gaps = dict.fromkeys("abcd", (90, 5))
    table = table_of(synthetic.evidence(gaps, instances=400, runs=2, steps=2), 40_000)
    body = r"See Table~\ref{tab:long}." + latex_table(table, "tab:long")
    for _ in range(2):
        compile_latex(tmp_path, body, r"\documentclass[twocolumn]{article}\usepackage{graphicx}")
    text = text_of(tmp_path / "paper.pdf")
    assert set(re.findall(r"Table\s+(\S)", text)) == {"1"}
    assert sorted(re.findall(r"\bi\d+", text)) == sorted([f"i{n:02}" for n in range(400)] * 2)
    assert "Float too large" not in (tmp_path / "paper.log").read_text(errors="replace")


def test_a_value_that_rounds_to_the_best_known_one_is_no_record():
    table = table_of(evidence_of({"a": [[524.606], [524.604]]}, reference=524.61))
    assert [row[2].endswith("†") for row in table.rows[:2]] == [False, True]


def test_an_instance_that_nobody_solved_has_no_best_time():
    evidence = evidence_of({"a": [[1], [1]], "b": [[1], [1]]}, budget=2.0)
    evidence.runs["solved_at"] = [0.5, np.inf, 1.5, np.inf]
    table = table_of(replace(evidence, objective="time"))
    assert list(map(marked, table.rows[:2])) == [
        ["i0", "1", "<0.50>", "1", "1.50"],
        ["i1", "0", "20.00", "0", "20.00"],
    ]


def test_our_own_best_is_marked_where_it_stands_in_for_a_best_known_value():
    table = table_of(evidence_of({"a": [[101], [205]]}, reference=[100.0, np.nan]))
    assert [row[1] for row in table.rows[:2]] == ["100", "205‡"]
    assert "‡ marks the best value found here" in table.caption


def test_an_instance_with_no_solution_leaves_the_others_their_gaps():
    table = table_of(evidence_of({"a": [[100, 102], [np.inf, np.inf]]}))
    assert [row[-1] for row in table.rows[:2]] == ["1.00", "–"]


def test_tiny_gaps_show_in_the_costs_and_in_the_mean_gap():
    table = table_of(evidence_of({"a": [[100.000002, 100.000004]] * 2}, reference=100.0))
    assert table.rows[0][2:4] == ["100.0000020", "100.0000030"]
    assert table.rows[-1][2] == "2×10⁻⁶"
