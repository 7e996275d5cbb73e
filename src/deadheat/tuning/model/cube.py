"""A space as arrays: many points of the unit cube at once, with NaN for inactive parameters."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deadheat.core.parameters import Choices, Parameter
from deadheat.core.runs import Configuration
from deadheat.core.space import Space
from deadheat.stats.errors import Floats
from deadheat.tuning.model.constraints import constraints_of
from deadheat.tuning.sampling import unordered_axes

_MAX_GRID = 256
_INACTIVE = 0.3
STEP_LOW, STEP_HIGH = 0.03, 0.4


class Columns(NamedTuple):
    """Features: a row for each point, and the axis of the cube that each column describes."""

    values: Floats
    axes: NDArray[np.intp]


class Cube:
    """The unit cube of a space, with ways to draw, move and describe its points."""

    def __init__(self, space: Space) -> None:
        self.space = space
        self.axes = len(space.free)
        self.grids = [_grid(parameter) for parameter in space.free]
        self.unordered = unordered_axes(space)
        self.constraints = constraints_of(space)
        self._ordered = np.flatnonzero(~self.unordered)
        self._conditional = np.flatnonzero([bool(each.parents) for each in space.free])
        choices = [
            (axis, place)
            for axis, grid in enumerate(self.grids)
            if grid is not None and self.unordered[axis]
            for place in grid
        ]
        self._axis_of_choice = np.array([axis for axis, _ in choices], dtype=np.intp)
        self._choices = np.array([place for _, place in choices])

    def points_of(self, configurations: list[Configuration]) -> Floats:
        return np.array([self.space.encode(each) for each in configurations])

    def configuration_at(self, point: Floats) -> Configuration | None:
        return self.space.decode(np.nan_to_num(point, nan=0.5).tolist())

    def spread_out(self, count: int, rng: np.random.Generator) -> Floats:
        """A Latin hypercube."""
        cells = rng.random((count, self.axes)).argsort(axis=0)
        return (cells + rng.random(cells.shape)) / count

    def mutants(self, parents: Floats, rng: np.random.Generator) -> Floats:
        """Each moves along a share of the axes, by steps of a size of its own."""
        count = len(parents)
        step = np.exp(rng.uniform(np.log(STEP_LOW), np.log(STEP_HIGH), (count, 1)))
        share = (1 / self.axes) ** rng.random((count, 1))
        uniform, luck, coin = rng.random((3, *parents.shape))
        moved = (parents + step * rng.normal(size=parents.shape)).clip(0, 1)
        moved = np.where(self.unordered, np.where(coin < 2 * step, uniform, parents), moved)
        return np.where(np.isnan(parents), uniform, np.where(luck < share, moved, parents))

    def nudged(self, points: Floats, distance: float, rng: np.random.Generator) -> Floats:
        """Each moves about `distance` in a random direction, and keeps its choices."""
        steps = rng.normal(0, distance / self.axes**0.5, points.shape)
        return np.nan_to_num(points + steps * ~self.unordered, nan=0.5).clip(0, 1)

    def rounded(self, points: Floats) -> Floats:
        """The nearest points whose discrete axes are at values."""
        points = points.copy()
        for axis, grid in enumerate(self.grids):
            if grid is not None:
                points[:, axis] = grid[np.searchsorted((grid[1:] + grid[:-1]) / 2, points[:, axis])]
        return points

    def allowed(self, points: Floats) -> Floats:
        """The distinct allowed points among these, once they are rounded."""
        return distinct(self.allowed_with_repeats(points))

    def allowed_with_repeats(self, points: Floats) -> Floats:
        points = self.rounded(points)
        is_allowed = np.ones(len(points), dtype=bool)
        is_inactive = np.zeros(points.shape, dtype=bool)
        for constraint in self.constraints:
            constraint.apply(points, is_allowed, is_inactive)
        points[is_inactive] = np.nan
        return points[is_allowed]

    def coordinates(self, points: Floats) -> Columns:
        """Where distance means difference: any two values of a choice are 1 apart."""
        places = _or_zero(points[:, self._ordered] - 0.5)
        inactive = _INACTIVE * np.isnan(points[:, self._conditional])
        axes = np.concatenate([self._axis_of_choice, self._ordered, self._conditional])
        return Columns(np.hstack([self._one_hot(points), places, inactive]), axes)

    def effects(self, points: Floats) -> Columns:
        """A basis for the effect of each parameter on its own: Legendre's, for a number."""
        x = 2 * points[:, self._ordered] - 1
        curves = _or_zero(np.hstack([x, 1.5 * x * x - 0.5, (0.75 * x * x - 0.45) * x]))
        axes = np.concatenate([self._axis_of_choice, np.tile(self._ordered, 3)])
        return Columns(np.hstack([self._one_hot(points), curves]), axes)

    def _one_hot(self, points: Floats) -> Floats:
        return np.asarray((points[:, self._axis_of_choice] == self._choices) * 0.5**0.5)


def distinct(points: Floats) -> Floats:
    """In the order of their first appearance."""
    first = {point.tobytes(): point for point in points}
    return np.array(list(first.values())).reshape(-1, points.shape[1])


def _or_zero(values: Floats) -> Floats:
    """Several times quicker than `nan_to_num`."""
    return np.where(np.isnan(values), 0, values)


def _grid(parameter: Parameter) -> Floats | None:
    """The positions of a parameter's values, where they are few."""
    domain = parameter.domain
    if isinstance(domain, Choices):
        return np.array([domain.position_of(value, {}) for value in domain.values])
    low, high = domain.bounds({}) or (0, np.inf)
    if not domain.integer or high == np.inf:
        return None
    if high - low > _MAX_GRID:
        if not domain.log:
            return None
        values = np.unique(np.geomspace(low, high, 4 * _MAX_GRID).round())
    else:
        values = np.arange(low, high + 1)
    return np.array([domain.position_of(value, {}) for value in values.tolist()])
