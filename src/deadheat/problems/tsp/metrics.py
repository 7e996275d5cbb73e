"""TSPLIB's ways to turn coordinates into integer distances.

A metric takes two arrays of points with the axes first, which broadcast against each other, and
returns whole numbers as floats. They work in place, since a mean over all pairs calls them a lot.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from deadheat.problems.arrays import Floats

_PI = 3.141592  # TSPLIB's optima depend on this very value
_EARTH_RADIUS = 6378.388


class Metric(NamedTuple):
    """A distance function, with the number of coordinates that it takes."""

    axes: int
    between: Callable[[Floats, Floats], Floats]


def _nearest(values: Floats) -> Floats:
    values += 0.5
    return np.floor(values, out=values)


def _squared(a: Floats, b: Floats) -> Floats:
    total: Floats = a[0] - b[0]
    total *= total
    for axis in range(1, len(a)):
        step = a[axis] - b[axis]
        step *= step
        total += step
    return total


def _root(values: Floats) -> Floats:
    return np.sqrt(values, out=values)


def _euclidean(a: Floats, b: Floats) -> Floats:
    return _nearest(_root(_squared(a, b)))


def _ceiling(a: Floats, b: Floats) -> Floats:
    lengths = _root(_squared(a, b))
    return np.ceil(lengths, out=lengths)


def _pseudo_euclidean(a: Floats, b: Floats) -> Floats:
    return np.ceil(_root(_squared(a, b) / 10))


def _manhattan(a: Floats, b: Floats) -> Floats:
    return _nearest(np.abs(a - b).sum(axis=0))


def _maximum(a: Floats, b: Floats) -> Floats:
    return _nearest(np.abs(a - b).max(axis=0))


def _radians(points: Floats) -> Floats:
    """Points are written as degrees.minutes, and the degrees are cut off toward zero."""
    degrees = np.trunc(points)
    return _PI * (degrees + 5 * (points - degrees) / 3) / 180


def _geographical(a: Floats, b: Floats) -> Floats:
    (north_a, east_a), (north_b, east_b) = _radians(a), _radians(b)
    q1, q2, q3 = np.cos(east_a - east_b), np.cos(north_a - north_b), np.cos(north_a + north_b)
    angle = np.arccos(np.clip(0.5 * ((1 + q1) * q2 - (1 - q1) * q3), -1, 1))
    return np.asarray(np.floor(_EARTH_RADIUS * angle + 1))


def _crystal(*speeds: float) -> Callable[[Floats, Floats], Floats]:
    """The time that the slowest of three motors takes. The first angle wraps around."""

    def between(a: Floats, b: Floats) -> Floats:
        phi, chi, theta = np.abs(a - b)
        turns = np.minimum(phi, np.abs(phi - 360)), chi, theta
        times = [turn / speed for turn, speed in zip(turns, speeds, strict=True)]
        return _nearest(100 * np.max(times, axis=0))

    return between


METRICS = {
    "EUC_2D": Metric(2, _euclidean),
    "EUC_3D": Metric(3, _euclidean),
    "CEIL_2D": Metric(2, _ceiling),
    "ATT": Metric(2, _pseudo_euclidean),
    "GEO": Metric(2, _geographical),
    "MAN_2D": Metric(2, _manhattan),
    "MAN_3D": Metric(3, _manhattan),
    "MAX_2D": Metric(2, _maximum),
    "MAX_3D": Metric(3, _maximum),
    "XRAY1": Metric(3, _crystal(1, 1, 1)),
    "XRAY2": Metric(3, _crystal(1.25, 1.5, 1.15)),
}
