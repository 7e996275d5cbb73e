from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

from benchmarks.simulated_classes import in_classes
from benchmarks.simulated_runs import World
from deadheat.core.measures import Analysis
from deadheat.report.figures.bars import bars, lanes
from deadheat.report.figures.canvas import COLUMN, style
from deadheat.report.figures.ranks import class_ranks, overall_ranks
from deadheat.report.view import class_views
from deadheat.stats.analyse import analyse


def views_of(algorithms, name="{}", control=None):
    world = World(algorithms, instances=15, runs=1, gap=2 / algorithms, noise=0.4)
    evidence = in_classes([world.evidence(seed) for seed in (0, 1)])
    runs = evidence.runs.assign(algorithm=evidence.runs["algorithm"].map(name.format))
    evidence = replace(evidence, runs=runs, improvements=evidence.improvements[:0])
    return class_views(analyse(evidence, Analysis("absolute", control=control)))


def joined(figure):
    """The pairs of names that have dots on one bar."""
    _, margins = figure.axes
    names = {text.get_position()[1]: text.get_text() for text in margins.texts[::-1]}
    dots = (line.get_ydata() for line in margins.lines if line.get_marker() == "o")
    return {frozenset(pair) for rows in dots for pair in combinations(map(names.get, rows), 2)}


def words(figure):
    return " ".join(text.get_text() for text in figure.axes[1].texts).replace("\n", " ")


@pytest.mark.parametrize("density", [0, 0.2, 0.5, 0.9, 1])
def test_bars_hold_exactly_the_undecided_pairs_and_never_touch(density):
    upper = np.triu(np.random.default_rng(0).random((15, 15)) < density, 1)
    packed = lanes(bars(upper | upper.T))
    held = {pair for lane in packed for bar in lane for pair in combinations(bar, 2)}
    assert held == set(map(tuple, np.argwhere(upper)))
    for lane in packed:
        assert all(one[-1] < other[0] for one, other in combinations(lane, 2))


def test_the_diagram_joins_exactly_the_pairs_without_a_winner():
    views = views_of(9)
    with style():
        drawn = [(class_ranks(views[0]), views[0].pairs)]
        drawn.append((overall_ranks(views), list(views[0].comparison.overall.itertuples())))
    for figure, pairs in drawn:
        undecided = {frozenset((pair.a, pair.b)) for pair in pairs if not pair.winner}
        assert 0 < len(undecided) < len(pairs)
        assert joined(figure) == undecided


def test_a_control_has_words_and_no_bars():
    views = views_of(9, control="a4")
    with style():
        figure = overall_ranks(views)
    winners = views[0].comparison.overall["winner"]
    said = [text.get_text() for text in figure.axes[1].texts]
    assert not joined(figure)
    assert said.count("worse") == (winners == "a4").sum() > 0
    assert said.count("no winner") == (winners == "").sum() > 0


def test_a_win_against_the_mean_ranks_is_spelled_out():
    view = views_of(2)[0]
    pairwise = view.comparison.pairwise.assign(winner="a1")
    with style():
        figure = class_ranks(replace(view, comparison=replace(view.comparison, pairwise=pairwise)))
    assert "Despite the mean ranks, a1 beats a0." in words(figure)


@pytest.mark.parametrize(
    ("algorithms", "name", "is_random"),
    [(2, "W" * 300 + "{}", False), (40, "PyVRP-hybrid-genetic-search-{}-default", True)],
)
def test_nothing_is_clipped_or_overlaps_in_a_column(algorithms, name, is_random):
    view = views_of(2)[0]
    names = [name.format(number) for number in range(algorithms)]
    rng, pairs = np.random.default_rng(0), pd.DataFrame(combinations(names, 2), columns=["a", "b"])
    tables = {
        "summary": pd.DataFrame({"algorithm": names, "mean_rank": range(1, algorithms + 1)}),
        "pairwise": pairs.assign(winner=pairs["a"].where(rng.random(len(pairs)) < 0.5, "")),
    }
    further = {"class": "c0", "losses": 0, "wins": 0, "value": 0}
    comparison = replace(view.comparison, **{k: t.assign(**further) for k, t in tables.items()})
    with style():
        figure = class_ranks(class_views(comparison)[0])
        renderer = FigureCanvasAgg(figure.set_dpi(250) or figure).get_renderer()
        texts = [*figure.axes[0].get_xticklabels(), *figure.axes[1].texts]
        boxes = [text.get_window_extent(renderer) for text in texts]
    assert figure.get_figwidth() == COLUMN
    assert figure.get_figheight() < 9
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
    assert ("…" not in words(figure)) == ("No room is left" in words(figure)) == is_random
