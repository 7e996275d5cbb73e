"""The choice of a report's figures, with their file names and captions."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

from matplotlib.figure import Figure

from deadheat.report.figures.canvas import COLUMN, mark_if_pilot, pdf, png, style
from deadheat.report.figures.curves import error_over_time, run_time_distributions
from deadheat.report.figures.diagram import diagram
from deadheat.report.figures.grid import grid
from deadheat.report.figures.instances import errors_per_instance
from deadheat.report.figures.races import races
from deadheat.report.figures.studies import robustness, sweep
from deadheat.report.figures.times import cactus, scatter
from deadheat.report.record import Record
from deadheat.report.studies import title
from deadheat.report.study_view import StudyView, study_views
from deadheat.report.view import ClassView, tuning_views
from deadheat.report.wording import listed

Kind = Literal[
    "error",
    "grid",
    "diagram",
    "cactus",
    "scatter",
    "instances",
    "run-times",
    "tuning",
    "sweep",
    "sweep-grid",
    "robustness",
]
_Drawn = tuple[Kind, list[str], str, Figure]
"""A figure after its kind, the words of its file name and its caption."""

_MOST_DIAGRAMS = 3
_MOST_SCATTER_PLOTS = 15
_TUNINGS_IN_A_FIGURE = 6
MOST_BYTES = 5_000_000
"""Once their images take this much, further classes get none: the page stays under 10 MB."""


@dataclass(frozen=True)
class Picture:
    """A figure rendered as PNG and PDF, with its file name and caption."""

    kind: Kind
    class_name: str
    file_name: str
    caption: str
    wide: bool
    png: bytes
    pdf: bytes


def pictures(views: list[ClassView], record: Record | None) -> list[Picture]:
    drawn: list[Picture] = []
    for view in [*views, *(each for each in tuning_views(views) if not each.is_tested)]:
        if sum(len(picture.png) for picture in drawn) < MOST_BYTES:
            drawn += _pictures_of(view, record)
    return drawn


def _pictures_of(view: ClassView, record: Record | None) -> list[Picture]:
    drawn = []
    with style():
        for kind, words, caption, figure in _figures(view, record):
            mark_if_pilot(figure, view.pilot)
            name, wide = "--".join([kind, view.slug, *words]), figure.get_figwidth() > COLUMN
            drawn.append(Picture(kind, view.name, name, caption, wide, png(figure), pdf(figure)))
    return drawn


def _featured_pairs(view: ClassView) -> list[tuple[str, str]]:
    """The pairs with a diagram of their own: all of few, else the first against the next ones.

    A rival that led earlier in the run comes before the others, since that is the pair to see.
    """
    first, *rest = view.standings
    if len(view.pairs) <= _MOST_DIAGRAMS:
        return list(combinations(view.standings, 2))
    led = set(view.rows(view.comparison.leaders)["algorithm"])
    rivals = [rest[0], *sorted(rest[1:], key=lambda name: name not in led)]
    return [(first, rival) for rival in rivals[:_MOST_DIAGRAMS]]


def _figures(view: ClassView, record: Record | None) -> Iterator[_Drawn]:
    if view.is_tested:
        yield from _test_figures(view)
    if record and len(record.races):
        tuned = list(view.rows(record.races)["algorithm"].unique())
        for start in range(0, len(tuned), _TUNINGS_IN_A_FIGURE):
            names = tuned[start : start + _TUNINGS_IN_A_FIGURE]
            words = [str(1 + start // _TUNINGS_IN_A_FIGURE)] if start else []
            caption = f"The first tuning of {listed(names)}."
            yield "tuning", words, caption, races(view, record, names)
    for study in study_views(view, record) if view.is_tested else ():
        for kind, caption, figure in _study_figures(study):
            yield kind, [view.slugs[study.description.algorithm]], caption, figure


def _time_figures(view: ClassView) -> Iterator[_Drawn]:
    """Of many pairs, only the first-placed algorithm's have a scatter plot."""
    yield "cactus", [], "How much each solves within an effort.", cactus(view)
    pairs = [] if view.only_instance else list(combinations(view.standings, 2))
    if len(pairs) > _MOST_SCATTER_PLOTS:
        pairs = pairs[: min(len(view.standings) - 1, _MOST_SCATTER_PLOTS)]
    for first, second in pairs:
        words = [view.slugs[first], view.slugs[second]]
        yield "scatter", words, f"{first} against {second}.", scatter(view, first, second)


def _test_figures(view: ClassView) -> Iterator[_Drawn]:
    if view.is_timed:
        yield from _time_figures(view)
    if view.curves:
        yield "error", [], f"The {view.measure} over time.", error_over_time(view)
        yield "run-times", [], "Run-time distributions.", run_time_distributions(view)
        if len(view.pairs) > 1:
            yield (
                "grid",
                [],
                "Every pair: the row against the column.",
                grid(view, list(view.standings)),
            )
        for first, second in _featured_pairs(view):
            words = [view.slugs[first], view.slugs[second]]
            yield "diagram", words, f"{first} against {second}.", diagram(view, first, second)
    yield "instances", [], f"The {view.measure} on each instance.", errors_per_instance(view)


def _study_figures(study: StudyView) -> Iterator[tuple[Kind, str, Figure]]:
    description, names = study.description, study.paired_settings
    if study.settings:
        draw = sweep if description.kind == "sweep" else robustness
        yield description.kind, f"{title(description)}, with {study.view.interval}s.", draw(study)
    if names and not study.paired_view.comparison.over_time.empty:
        some = f"{len(names)} evenly spaced " * (len(names) < len(study.settings))
        caption = (
            f"Every pair of {some}values of {description.parameter}: the row against the column."
        )
        yield "sweep-grid", caption, grid(study.paired_view, names, title(description))


def pictures_of_study(drawn: list[Picture], study: StudyView) -> list[Picture]:
    ending = f"--{study.view.slug}--{study.view.slugs[study.description.algorithm]}"
    return [
        p
        for p in drawn
        if p.kind.startswith(study.description.kind) and p.file_name.endswith(ending)
    ]
