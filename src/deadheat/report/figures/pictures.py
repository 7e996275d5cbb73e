"""The chosen figures, drawn as PNG and PDF."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from deadheat.report.figures.canvas import COLUMN, mark_if_pilot, pdf, png, style, thin_ticks
from deadheat.report.figures.selection import Choice, class_figures, overall_figures
from deadheat.report.forks import fork_pool, may_fork
from deadheat.report.record import Record
from deadheat.report.view import ClassView, tuning_views

MOST_BYTES = 5_000_000
"""Once their images take this much, further classes get none: the page stays under 10 MB."""
_MOST_FORKS = 8


@dataclass(frozen=True)
class Picture:
    """A figure as PNG and PDF. One over all classes has no `class_name`."""

    kind: str
    class_name: str
    algorithms: tuple[str, ...]
    file_name: str
    caption: str
    wide: bool
    png: bytes
    pdf: bytes


class _Order(NamedTuple):
    """A figure to draw, with its class. One over all classes borrows the first class's view."""

    choice: Choice
    view: ClassView
    is_own: bool = True


_orders: list[_Order] = []
"""Forked processes find their work here, which is far quicker than sending it to them."""


@contextmanager
def drawing(
    views: list[ClassView], record: Record | None, cores: int = 1
) -> Iterator[Iterator[Picture]]:
    """With several `cores`, the pictures are drawn while the caller does other things."""
    shown = [*views, *(each for each in tuning_views(views) if not each.is_tested)]
    orders = [_Order(each, views[0], is_own=False) for each in overall_figures(views)]
    orders += [_Order(each, view) for view in shown for each in class_figures(view, record)]
    with style():
        if not may_fork(cores):
            yield _within_limit(map(_drawn, orders))
            return
        _orders[:] = orders
        try:
            with fork_pool(min(cores, len(orders), _MOST_FORKS)) as pool:
                yield _within_limit(pool.map(_drawn_in_fork, range(len(orders))))
        finally:
            _orders.clear()


def _within_limit(pictures: Iterator[Picture]) -> Iterator[Picture]:
    size, classes = 0, set[str]()
    for picture in pictures:
        if classes and picture.class_name not in classes and size >= MOST_BYTES:
            return
        size += len(picture.png)
        classes |= {picture.class_name} - {""}
        yield picture


def _drawn_in_fork(place: int) -> Picture:
    return _drawn(_orders[place])


def _drawn(order: _Order) -> Picture:
    choice, view, is_own = order
    figure = choice.draw()
    thin_ticks(figure)
    mark_if_pilot(figure, view.pilot)
    words = [choice.kind, *[view.slug] * is_own, *(view.slugs[n] for n in choice.algorithms)]
    where = choice.kind, view.name * is_own, choice.algorithms, "--".join(words)
    return Picture(*where, choice.caption, figure.get_figwidth() > COLUMN, png(figure), pdf(figure))
