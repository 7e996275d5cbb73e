import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deadheat.core.measures import Analysis
from deadheat.report.figures import pictures
from deadheat.report.figures.canvas import png, style
from deadheat.report.figures.curves import error_over_time
from deadheat.report.figures.diagram import BOLD, THIN, diagram, stretches
from deadheat.report.figures.ranks import class_ranks
from deadheat.report.figures.scales import cost_scale
from deadheat.report.page import page
from deadheat.report.palette import appearances
from deadheat.report.view import class_views
from deadheat.report.wording import amount, number
from deadheat.report.write import report_files
from deadheat.stats.analyse import analyse
from tests.report import synthetic
from tests.report.reading import Page

CROSSING = {"early": (20, 15), "late": (900, 1), "fast": (900, 100)}


@pytest.fixture(scope="module")
def crossing():
    return class_views(analyse(synthetic.evidence(CROSSING, steps=40), Analysis()))[0]


def drawn(view, first, second):
    with style():
        return diagram(view, first, second).axes


def lines_of(axes, appearance):
    return [line for line in axes.lines if line.get_linewidth() == appearance["linewidth"]]


def covered(places, spans):
    return [any(low <= place <= high for low, high in spans) for place in places]


@pytest.mark.parametrize("names", [("early", "late"), ("late", "early")])
def test_the_diagram_marks_exactly_the_verdicts(crossing, names):
    rows = crossing.rows(crossing.comparison.over_time, a="early", b="late")
    places = np.log10(rows["effort"])
    _, lower = drawn(crossing, *names)
    (curve,) = lines_of(lower, THIN)
    confidence = rows["confidence"] if names[0] == "early" else 1 - rows["confidence"]
    assert np.allclose(curve.get_ydata(), confidence)
    bold = [line.get_xdata()[[0, -1]] for line in lines_of(lower, BOLD)]
    assert covered(places, bold) == rows["robust"].tolist()
    for name, above in zip(names, (True, False), strict=True):
        boxes = [box.get_bbox() for box in lower.patches if (box.get_y() >= 0.5) == above]
        spans = [(box.x0 - 1e-9, box.x1 + 1e-9) for box in boxes]
        assert boxes
        assert covered(places, spans) == (rows["winner"] == name).tolist()


def test_the_second_scale_is_shared_only_at_like_rates(crossing):
    def texts(*names):
        return [
            (text.get_text(), text.get_position()[0]) for text in drawn(crossing, *names)[0].texts
        ]

    assert "work of both" in dict(texts("early", "late"))
    apart = texts("early", "fast")
    assert {"work of early", "work of fast"} <= dict(apart).keys()
    seconds = sorted(10**place for text, place in apart if text == "10⁶")
    assert seconds == pytest.approx([0.5, 1])


def test_a_single_marked_point_has_a_width():
    (stretch,) = stretches(np.arange(4.0), pd.Series([False, True, False, False]))
    assert stretch.tolist() == [0.5, 1, 1.5]


@given(
    st.floats(-1e7, 1e7), st.floats(1e-3, 1e3), st.floats(1.5, 1e6), st.booleans(), st.booleans()
)
def test_cost_ticks_read_true(reference, least, ratio, zero, maximize):
    scale = cost_scale([least, least * ratio, *[0] * zero], reference, maximize)
    assert len(scale.ticks) >= 2
    for gap, label in scale.ticks.items():
        if "×" not in label and not label.lstrip("−").startswith(("10⁻", "10⁹")):
            cost = float(label.replace(",", "").replace("−", "-"))
            exact = reference - gap if maximize else reference + gap
            assert cost == pytest.approx(exact, rel=1e-11, abs=1e-9)


@pytest.mark.slow
def test_twelve_algorithms_look_different_even_in_grey_and_need_few_figures():
    gaps = {f"algorithm {place}": (100, 1 + place) for place in range(12)}
    found = appearances(list(gaps)).values()
    assert (
        len({appearance.colour for appearance in found})
        == len({appearance.marker for appearance in found})
        == 12
    )
    files = report_files(analyse(synthetic.evidence(gaps, runs=1), Analysis()), None)
    assert len([name for name in files if name.endswith(".pdf")]) == 8
    assert len(files["report.html"]) < 10e6 / 6


def test_a_page_that_would_grow_too_large_says_what_it_left_out(monkeypatch):
    monkeypatch.setattr(pictures, "MOST_BYTES", 1)
    views = class_views(analyse(synthetic.evidence({"a": (9, 1)}, classes=list("xyz")), Analysis()))
    with pictures.drawing(views, None, cores=2) as drawn:
        text = Page(page(views, None, [], list(drawn))).text
    assert "only the first 1 of 3 classes have figures" in text


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("instances", "error"), [(1, "absolute"), (8, "relative")])
@pytest.mark.parametrize("outcome", [math.inf, synthetic.BEST])
@pytest.mark.slow
def test_an_algorithm_that_always_fails_or_always_succeeds_is_drawn(instances, error, outcome):
    found = synthetic.evidence({"a": (9, 1), "b": (9, 1)}, instances=instances, runs=2, steps=1)
    found.runs["cost"] = np.where(found.runs["algorithm"] == "a", synthetic.BEST, outcome)
    steps = found.improvements.assign(cost=found.runs["cost"])
    found = replace(found, improvements=steps[steps["cost"] < math.inf])
    files = report_files(analyse(found, Analysis(error=error)), None)
    words = Page(files["report.html"].decode()).text.split()
    assert not {"nan", "inf", "nan%", "inf%"} & {word.strip(".,()") for word in words}
    assert ("∞" in words) == (outcome == math.inf)


def test_numbers_read_as_in_print():
    values = [0.0, -0.012345, 999.7, 5426670, 2e-7]
    assert [number(each) for each in values] == ["0", "−0.0123", "1,000", "5,426,670", "2×10⁻⁷"]
    seconds = [amount(each, "cpu_seconds").replace("\u00a0", " ") for each in (2e-5, 0.0123, 60)]
    assert seconds == ["20 µs", "12 ms", "60 s"]


def test_a_curve_begins_pale_while_a_few_runs_have_no_solution(caplog):
    found = synthetic.evidence({"a": (90, 5), "b": (90, 9), "c": (90, 20)})
    steps = found.improvements
    late = (steps["row"] == 0) & (steps["cpu_seconds"] < 0.5)
    found = replace(found, improvements=steps[~late])
    (view,) = class_views(analyse(found, Analysis("relative", control="a")))
    with style():
        pale = next(line for line in error_over_time(view).axes[0].lines if line.get_alpha())
        png(class_ranks(view))
    assert 10 ** pale.get_xdata()[np.isfinite(pale.get_ydata())].min() < 0.01
    assert view.curves["a"].query("value < inf")["effort"].min() >= 0.5
    assert not caplog.records  # matplotlib logs a font that it cannot find
