"""The choice of a report's figures, with their file names and captions."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from matplotlib.figure import Figure

from deadheat.report.figures import curves, importance, ranks, studies, times
from deadheat.report.figures.diagram import diagram
from deadheat.report.figures.grid import grid
from deadheat.report.figures.instances import errors_per_instance
from deadheat.report.record import Record
from deadheat.report.studies import title
from deadheat.report.study_view import StudyView, study_views
from deadheat.report.text.importance import explained
from deadheat.report.view import ClassView

_MOST_DIAGRAMS = 3
_MOST_SCATTER_PLOTS = 15
_MOST_EXPLAINED = 12


class Choice(NamedTuple):
    """A figure to draw. Its file is named by its `kind`, its class and its `algorithms`."""

    kind: str
    caption: str
    draw: Callable[[], Figure]
    algorithms: tuple[str, ...] = ()


def overall_figures(views: list[ClassView]) -> Iterator[Choice]:
    if len(views[0].comparison.overall_ranks) > 2:
        yield Choice(
            "overall-ranks", "Mean ranks over all classes.", partial(ranks.overall_ranks, views)
        )


def class_figures(view: ClassView, record: Record | None) -> Iterator[Choice]:
    if view.is_tested:
        yield from _test_figures(view)
    for name in explained(view, record)[:_MOST_EXPLAINED] if record else ():
        assert record
        draw = partial(importance.importance, view, record, name)
        is_capped = any(each.capped for each in view.tunings(record.provenance, name))
        yield Choice("importance", importance.importance_caption(name, is_capped), draw, (name,))
    for study in study_views(view, record) if view.is_tested else ():
        yield from _study_figures(study)


def _featured_pairs(view: ClassView) -> list[tuple[str, str]]:
    """The pairs with a diagram of their own: all of few, else the first against the next ones.

    A rival that led earlier in the run comes before the others, since that is the pair to see.
    """
    first, rest = view.subject, view.rivals
    if len(view.pairs) <= _MOST_DIAGRAMS and not view.comparison.control:
        return view.ranked_pairs
    led = set(view.rows(view.comparison.leaders)["algorithm"])
    rivals = [*rest[:1], *sorted(rest[1:], key=lambda name: name not in led)]
    return [(first, rival) for rival in rivals[:_MOST_DIAGRAMS]]


def _test_figures(view: ClassView) -> Iterator[Choice]:
    if len(view.standings) > 2 and not view.only_instance:
        yield Choice("ranks", "Mean ranks.", partial(ranks.class_ranks, view))
    if view.is_timed:
        yield from _time_figures(view)
    if view.curves:
        yield from _figures_over_time(view)
    caption = f"The {view.measure.name} on each instance."
    yield Choice("instances", caption, partial(errors_per_instance, view))


def _time_figures(view: ClassView) -> Iterator[Choice]:
    """Of many pairs, only the first-placed algorithm's have a scatter plot."""
    yield Choice("cactus", "How much each solves within an effort.", partial(times.cactus, view))
    pairs = [] if view.only_instance else view.ranked_pairs
    if len(pairs) > _MOST_SCATTER_PLOTS:
        pairs = pairs[: min(len(view.standings) - 1, _MOST_SCATTER_PLOTS)]
    for pair in pairs:
        yield Choice("scatter", _against(*pair), partial(times.scatter, view, *pair), pair)


def _figures_over_time(view: ClassView) -> Iterator[Choice]:
    yield Choice(
        "error", f"The {view.measure.name} over time.", partial(curves.error_over_time, view)
    )
    draw = partial(curves.run_time_distributions, view)
    yield Choice("run-times", "Run-time distributions.", draw)
    if not view.comparison.target_distribution.empty:
        draw = partial(curves.target_distribution, view)
        yield Choice("targets", "The share of targets reached.", draw)
    if len(view.pairs) > 1:
        names, rows = [view.subject, *view.rivals], 1 if view.comparison.control else None
        yield Choice("grid", "The row against the column.", partial(grid, view, names, rows=rows))
    for pair in _featured_pairs(view):
        yield Choice("diagram", _against(*pair), partial(diagram, view, *pair), pair)


def _against(first: str, second: str) -> str:
    return f"{first} against {second}."


def _study_figures(study: StudyView) -> Iterator[Choice]:
    description, names = study.description, study.paired_settings
    who, heading = (description.algorithm,), title(description)
    if study.steps[1:] if description.kind == "ablation" else study.settings:
        draw = partial(getattr(studies, description.kind), study)
        yield Choice(
            description.kind, f"{heading}, with {study.view.measure.interval}s.", draw, who
        )
    if names and not study.paired_view.comparison.over_time.empty:
        some = f"{len(names)} evenly spaced " * (len(names) < len(study.settings))
        caption = (
            f"Every pair of {some}values of {description.parameter}: the row against the column."
        )
        yield Choice("sweep-grid", caption, partial(grid, study.paired_view, names, heading), who)
