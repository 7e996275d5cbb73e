"""The figure, table and sentences on importance, from tables that real tunings gave."""

from dataclasses import replace
from itertools import combinations

import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from deadheat.core.measures import Analysis
from deadheat.core.parameters import Choices, Range
from deadheat.report.figures.canvas import style, thin_ticks
from deadheat.report.figures.importance import importance
from deadheat.report.figures.lettering import wrapped
from deadheat.report.tables.importance import importance_table
from deadheat.report.text.importance import explained, importance_sentences
from deadheat.report.view import class_views
from deadheat.stats.analyse import analyse
from deadheat.tuning.importance.tables import tables_of
from tests.report import synthetic
from tests.tuning.known_shares import CASES, Case, noise_case, tuning_runs, units

LONG = "CPXPARAM_MIP_Strategy_HeuristicFrequency_at_the_root_node_$x^$"
OPERATORS = tuple(f"or-opt-with-segment-{n}" for n in range(12))
ALGORITHMS = {
    "pairs": CASES["interacting"],
    "long": Case(
        units(
            [LONG, *"abcde"], operator=Choices(OPERATORS), population=Range(10, 100_000, True, True)
        ),
        lambda c: 3 * c[LONG] + OPERATORS.index(c["operator"]) % 3 + 1.5 * (c["population"] > 1000),
        {},
        0.3,
    ),
    "single": Case(units("x"), lambda c: 3 * c["x"], {}, 0.3),
    "noise": noise_case("normal"),
}


def made():
    evidence = synthetic.evidence(dict.fromkeys([*ALGORITHMS, "untuned"], (20, 15)), steps=3)
    parts = []
    for name, case in ALGORITHMS.items():
        configurations, runs = tuning_runs(case, "model-race", 400, 1)
        marks = [("start", configurations[0]), ("tuned", configurations[-1])]
        tables = tables_of(
            case.space, configurations, runs.assign(error=runs["error"] / 100), False, marks
        )
        parts.append([each.assign(**{"class": "uniform", "algorithm": name}) for each in tables])
    shares, effects = (
        pd.concat(filter(len, each), ignore_index=True) for each in zip(*parts, strict=True)
    )
    record = replace(synthetic.record(evidence), importance=shares, effects=effects)
    return class_views(analyse(evidence, Analysis()), record)[0], record


report = pytest.fixture(made, scope="module", name="report")


@pytest.mark.parametrize("name", ["pairs", "long", "single"])
def test_no_label_is_clipped_or_lies_on_another(report, name):
    with style():
        figure = importance(*report, name)
        FigureCanvasAgg(figure).draw()
        texts = [
            text
            for axes in figure.axes
            for text in (
                *axes.texts,
                *axes.get_xticklabels(),
                *axes.get_yticklabels(),
                axes.xaxis.label,
                axes.yaxis.label,
            )
        ]
        boxes = [text.get_window_extent() for text in texts if text.get_text()]
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))


def test_the_figure_has_the_shares_the_whole_of_a_long_name_and_the_marks(report):
    view, record = report
    with style():
        bars, effects = importance(view, record, "long").axes
    shares = view.rows(record.importance, algorithm="long")["share"]
    assert [bar.get_width() for bar in bars.patches] == shares[:6].tolist()
    assert LONG in [label.get_text().replace("\n", "") for label in bars.get_yticklabels()]
    markers = [line.get_marker() for line in effects.lines]
    assert markers.count("s") == markers.count("v") == 3


def test_upright_choices_keep_their_labels():
    with style():
        axes = (figure := Figure((2, 2))).add_subplot(xlim=(0, 10))
        axes.set_xticks([1, 4, 5, 6], ["0", "crimson", "emerald", "sapphire"])
        for label in axes.get_xticklabels()[1:]:
            label.set_rotation(90)
        thin_ticks(figure)
        figure.draw_without_rendering()
    assert all(label.get_text() for label in axes.get_xticklabels())


def test_a_name_too_long_for_its_lines_keeps_both_ends():
    text = wrapped(f"first{'x' * 5000}last", 1, most_lines=2)
    assert text.startswith("first") and text.endswith("last") and text.count("\n") == 1


def test_the_sentences_name_the_region_the_partner_and_what_cannot_be_told(report):
    said = {name: " ".join(importance_sentences(*report, name)) for name in report[0].algorithms}
    assert said["pairs"].startswith("Over the whole space of pairs, a accounts for ")
    assert said["pairs"].endswith("What a does depends on b.")
    assert said["noise"].startswith("The 400 tuning runs of noise cannot tell")
    assert "%" not in said["single"] and not said["untuned"]


def test_the_table_sums_up_the_lesser_parameters(report):
    assert explained(*report) == ["pairs", "long", "single"]
    rows = [row for row in importance_table(*report).rows if row[0] == "long"]
    assert [row[1] for row in rows[5:]] == ["3 others"]
    assert sum(int(row[2].rstrip("%")) for row in rows if row[2] != "<1%") == pytest.approx(
        100, abs=3
    )


def test_an_older_record_has_nothing_to_say(report):
    view, record = report[0], replace(report[1], importance=pd.DataFrame())
    assert not importance_table(view, record).rows and not importance_sentences(
        view, record, "long"
    )


def test_a_table_that_no_tuning_can_fill_says_so(report):
    view, record = report
    noise = record.importance[record.importance["algorithm"] == "noise"]
    assert "too few to tell" in importance_table(view, replace(record, importance=noise)).why_empty
    assert not importance_table(view, replace(record, importance=pd.DataFrame())).why_empty
