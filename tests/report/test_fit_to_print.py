"""No figure has a label that is clipped, that touches another, or that has lost part of a name."""

from dataclasses import replace
from itertools import combinations

import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text

from deadheat.core.measures import Analysis
from deadheat.report.escaping import labels
from deadheat.report.figures.canvas import style, thin_ticks
from deadheat.report.figures.selection import class_figures, overall_figures
from deadheat.report.view import class_views
from deadheat.stats.analyse import analyse
from tests.report import synthetic

LONG = ["PyVRP-0.14-with-default-parameters", "PyVRP-0.14-with-tuned-parameters", "WWWWWWWWWWWWMMM"]
NAMES = {"short": ["a", "b"], "long": LONG, "many": [f"{LONG[n % 2]} {n}" for n in range(9)]}


def drawn_texts(figure, monkeypatch):
    """Those that are really drawn, each with its box."""
    texts, draw = [], Text.draw

    def noting(text, renderer):
        draw(text, renderer)
        if text.get_visible() and text.get_text().strip():
            texts.append((text.get_text(), text.get_window_extent(renderer)))

    with monkeypatch.context() as patch:
        patch.setattr(Text, "draw", noting)
        figure.set_dpi(200)
        FigureCanvasAgg(figure).draw()
    return texts


@pytest.mark.slow
@pytest.mark.parametrize(
    ("names", "instances", "objective", "scale"),
    [
        ("short", 12, "integral", 1),
        ("short", 1, "cost", 1e7),
        ("long", 12, "cost", 1e7),
        ("long", 12, "time", 1),
        ("many", 3, "cost", 1e-6),
    ],
)
def test_every_label_is_whole_and_clear_of_the_others(
    monkeypatch, names, instances, objective, scale
):
    gaps = {name: (300, 5 + 3 * place) for place, name in enumerate(NAMES[names])}
    found = synthetic.evidence(gaps, ["x", "y"], instances)
    for table in (found.runs, found.instances):
        table["instance"] = "Uchoa-X-n1001-k43-variant-" + table["class"] + table["instance"]
    for table, column in (
        (found.runs, "cost"),
        (found.improvements, "cost"),
        (found.instances, "reference"),
    ):
        table[column] *= scale
    found.runs["solved_at"] = (found.runs["cost"] - synthetic.BEST) / 20
    targets = () if objective == "time" else (100 * scale, 10 * scale)
    analysis = Analysis("absolute", targets=targets)
    views = class_views(analyse(replace(found, objective=objective), analysis))
    with style():
        for choice in [*overall_figures(views), *class_figures(views[0], None)]:
            thin_ticks(figure := choice.draw())
            texts, page = drawn_texts(figure, monkeypatch), figure.bbox.padded(0.5)
            assert texts
            for text, box in texts:
                assert page.contains(box.x0, box.y0) and page.contains(box.x1, box.y1), (
                    choice.kind,
                    text,
                )
                assert "…" not in text, choice.kind
            for (one, box), (other, other_box) in combinations(texts, 2):
                assert not box.padded(-0.5).overlaps(other_box.padded(-0.5)), (
                    choice.kind,
                    one,
                    other,
                )


def test_names_too_long_for_any_figure_keep_what_tells_them_apart():
    stem = "a-very-long-common-beginning-of-two-names-of-algorithms-that-goes-on-with-"
    assert list(labels([f"{stem}default", f"{stem}defence"]).values()) == ["…default", "…defence"]
