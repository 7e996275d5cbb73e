"""Times that stand side by side have one unit."""

from dataclasses import replace

from deadheat.core.measures import Analysis
from deadheat.report.tables.targets import expected_times_table
from deadheat.report.tables.verdicts import pairwise_table, summary_table
from deadheat.report.view import class_views
from deadheat.stats.analyse import analyse
from tests.report import synthetic
from tests.stats.conftest import _evidence as evidence_of


def test_times_to_solve_and_their_differences():
    evidence = evidence_of({name: [[1]] * 6 for name in "abc"}, budget=2.0)
    evidence.runs["solved_at"] = evidence.runs["algorithm"].map({"a": 0.25, "b": 0.5, "c": 1.5})
    (view,) = class_views(analyse(replace(evidence, objective="time"), Analysis()))
    summary, pairs = summary_table(view), pairwise_table(view, None)
    times = [row[summary.headings.index("PAR10")] for row in summary.rows]
    gaps = [row[pairs.headings.index("Difference")] for row in pairs.rows]
    assert " ".join(times + gaps).split()[::2] == ["0.25", "0.5", "1.5", "−0.25", "−1.25", "−1"]


def test_the_running_times_to_one_target():
    comparison = analyse(synthetic.evidence({"a": (9, 1), "b": (9, 1)}), Analysis(targets=(0.5,)))
    times = comparison.expected_times.assign(expected_time=[0.95, 1.2])
    (view,) = class_views(replace(comparison, expected_times=times))
    assert expected_times_table(view).rows[0][1::2] == ["950\u00a0ms", "1,200\u00a0ms"]
