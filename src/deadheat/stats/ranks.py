"""Ranks along the last axis, with numpy alone. Infinite values tie with each other."""

from typing import NamedTuple

import numpy as np

from deadheat.stats.errors import Floats, Integers


class Ties(NamedTuple):
    """The groups of equal values in each row of an array.

    `order` sorts each row. It and `bounds` are positions in the flattened array.

    Value v's group of equal values is `order[bounds[group[v]] : bounds[group[v] + 1]]`.
    """

    order: Integers
    group: Integers
    bounds: Integers


def find_ties(values: Floats) -> Ties:
    width = values.shape[-1]
    rows = values.reshape(-1, width)
    order = (np.argsort(rows) + np.arange(0, rows.size, width)[:, None]).ravel()
    ordered = rows.take(order)
    opens = np.ones(rows.size + 1, dtype=bool)
    np.not_equal(ordered[1:], ordered[:-1], out=opens[1:-1])
    opens[::width] = True
    group = np.empty(rows.size, dtype=np.int64)
    group[order] = np.cumsum(opens[:-1]) - 1
    return Ties(order, group, np.flatnonzero(opens))


def mid_ranks(values: Floats) -> Floats:
    """Ranks from 1, where equal values share the mean of their ranks."""
    _, group, bounds = find_ties(values)
    shared = bounds[:-1] % values.shape[-1] + (np.diff(bounds) + 1) / 2
    return np.asarray(shared[group].reshape(values.shape))
