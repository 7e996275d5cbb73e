"""The terms of a functional ANOVA of a space: a curve for each parameter, a surface for a pair.

Every term averages 0 over the allowed configurations, and is 0 where a parameter of it is
inactive. So a choice gets the credit for the level of a branch, and the branch's own parameters
for the differences within it.
"""

from typing import NamedTuple

import numpy as np

from deadheat.stats.errors import Floats
from deadheat.tuning.model.cube import Cube

KNOTS, LENGTH = 25, 0.5
SHAPES, SHAPES_OF_MANY, MANY = 7, 3, 50
"""How many shapes make up the curve of a number, in a small space and in one of `MANY` axes."""
SHAPES_IN_PAIR, MOST_CHOICES = 3, 100
SAMPLE, _MOST_SAMPLES = 1500, 20

Axes = tuple[int, ...]


class Term(NamedTuple):
    """A term's features at the configurations that ran, and their covariance over the space."""

    features: Floats
    covariance: Floats


class Curve:
    """The shapes that one parameter's effect is made of, as values at its `knots`.

    They are the principal components of a Matérn 3/2 process, or of independent values for a
    choice, each scaled by its size, so that a smooth shape needs less evidence than a wavy one.
    """

    def __init__(self, cube: Cube, axis: int, sample: Floats) -> None:
        grid, is_choice = cube.grids[axis], cube.unordered[axis]
        is_few = grid is not None and (is_choice or len(grid) <= KNOTS)
        knots = grid if grid is not None and is_few else np.linspace(0, 1, KNOTS)
        self.knots: Floats = knots
        sample = sample[~np.isnan(sample)]
        weights = np.bincount(
            np.searchsorted((knots[1:] + knots[:-1]) / 2, sample), None, len(knots)
        )
        weights = (weights + 1e-6) / (weights + 1e-6).sum()
        if is_choice:
            kept = np.argsort(-weights, kind="stable")[:MOST_CHOICES]
            roots, most = (np.arange(len(knots))[:, None] == kept).astype(float), MOST_CHOICES
        else:
            r = np.abs(knots[:, None] - knots) * (3**0.5 / LENGTH)
            roots = np.linalg.cholesky((1 + r) * np.exp(-r))
            most = SHAPES if cube.axes <= MANY else SHAPES_OF_MANY
        roots = roots - weights @ roots
        sizes, directions = np.linalg.eigh(roots.T * weights @ roots)
        count = max(1, min(most, len(knots) - 1))
        self.shapes: Floats = roots @ directions[:, ::-1][:, :count] / max(sizes.sum(), 0.01) ** 0.5

    def at(self, places: Floats) -> Floats:
        is_active = ~np.isnan(places)
        steps = np.interp(np.where(is_active, places, 0), self.knots, np.arange(len(self.knots)))
        below = steps.astype(np.intp)
        slopes = np.diff(self.shapes, axis=0, append=self.shapes[-1:])
        values = self.shapes[below] + (steps - below)[:, None] * slopes[below]
        return np.asarray(values * is_active[:, None])


class Terms:
    """The terms of a space at the `points` that ran, each made when it is first asked for."""

    def __init__(self, cube: Cube, points: Floats, sample: Floats) -> None:
        self.curves = [Curve(cube, axis, sample[:, axis]) for axis in range(cube.axes)]
        self.is_active = ~np.isnan(sample)
        self._ran_active = ~np.isnan(points)
        self.sampled = [curve.at(sample[:, axis]) for axis, curve in enumerate(self.curves)]
        self._made: dict[Axes, Term] = {
            (axis,): _term(curve.at(points[:, axis]), self.sampled[axis])
            for axis, curve in enumerate(self.curves)
        }

    def __getitem__(self, axes: Axes) -> Term:
        if axes not in self._made:
            self._made[axes] = self._pair(axes)
        return self._made[axes]

    def _pair(self, axes: Axes) -> Term:
        """Products of shapes, centred where both are active.

        A switch and the parameter that it turns on are then no pair.
        """
        both = self.is_active[:, axes[0]] & self.is_active[:, axes[1]]
        sampled = [self.sampled[axis][both, :SHAPES_IN_PAIR] for axis in axes]
        means = [each.sum(axis=0) / max(both.sum(), 1) for each in sampled]
        ran = [self[(axis,)].features[:, :SHAPES_IN_PAIR] for axis in axes]
        ran_both = self._ran_active[:, axes[0]] & self._ran_active[:, axes[1]]
        features = _products(ran, means) * ran_both[:, None]
        products = _products(sampled, means)
        return Term(features, products.T @ products / len(both))


def uniform_sample(cube: Cube, rng: np.random.Generator) -> Floats:
    """Allowed points, drawn evenly along every axis. There are fewer if nearly all is forbidden."""
    found: list[Floats] = []
    while sum(map(len, found)) < SAMPLE / 2 and len(found) < _MOST_SAMPLES:
        found.append(cube.allowed_with_repeats(cube.spread_out(SAMPLE, rng)))
    return np.vstack(found)


def _term(features: Floats, sampled: Floats) -> Term:
    return Term(features, sampled.T @ sampled / len(sampled))


def _products(pair: list[Floats], means: list[Floats]) -> Floats:
    one, other = (each - mean for each, mean in zip(pair, means, strict=True))
    width = one.shape[1] * other.shape[1]
    return np.asarray((one[:, :, None] * other[:, None, :]).reshape(len(one), width))
