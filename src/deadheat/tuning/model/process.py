"""A Gaussian process for the typical score of a configuration (Rasmussen and Williams, 2006).

score = each parameter's own effect + a Matérn 5/2 surface + the level of its round + noise.
The free level links rounds of weak configurations to rounds of strong ones.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import cho_solve, cholesky, lapack, solve_triangular

from deadheat.core.runs import Configuration
from deadheat.stats.errors import Floats
from deadheat.tuning.model.cube import Cube

LEVEL_VARIANCE = 10.0
MIN_NOISE = 1e-3

# The centres of log-normal priors. Lengths grow with the root of the number of axes.
LENGTH, EFFECTS_VARIANCE, SURFACE_VARIANCE, NOISE_VARIANCE = 0.2, 0.7, 1.0, 0.5

STEPS, STEP_ROWS, STEP_SIZE = 4, 160, 0.15
_CACHED_ENTRIES = 12_000
_LEVELS = 41


class Rows(NamedTuple):
    """The model's data: for each configuration of each round, its mean score over `runs` runs."""

    points: Floats
    scores: Floats
    runs: Floats
    rounds: NDArray[np.intp]


@dataclass(frozen=True)
class Embedded:
    """Points as the kernel sees them."""

    coordinates: Floats
    effects: Floats

    def __getitem__(self, rows: NDArray[np.intp]) -> "Embedded":
        return Embedded(self.coordinates[rows], self.effects[rows])


class Kernel:
    """The covariance of scores, with its learnt settings.

    `logs` holds each axis's length and effect variance, the surface's variance and the noise.
    """

    def __init__(self, cube: Cube) -> None:
        self.cube = cube
        axes = cube.axes
        lengths = LENGTH * axes**0.5 * np.where(cube.unordered, 2, 1)
        self.prior = np.log(
            [*lengths, *[EFFECTS_VARIANCE / axes] * axes, SURFACE_VARIANCE, NOISE_VARIANCE]
        )
        self.prior_sd = np.array([1] * axes + [1.5] * axes + [1, 1])
        self.logs = self.prior.copy()
        self.momentum, self.energy = np.zeros((2, len(self.logs)))
        self.steps = 0
        nowhere = np.zeros((1, axes))
        self.length_of = cube.coordinates(nowhere).axes
        self.effect_of = axes + cube.effects(nowhere).axes

    @property
    def noise(self) -> float:
        return float(np.exp(self.logs[-1])) + MIN_NOISE

    def embed(self, points: Floats) -> Embedded:
        return Embedded(self.cube.coordinates(points).values, self.cube.effects(points).values)

    def between(self, one: Embedded, other: Embedded) -> Floats:
        (a, a_effects), (b, b_effects) = self._scaled(one), self._scaled(other)
        covariance = a_effects @ b_effects.T
        b = np.asfortranarray(b)
        step = _CACHED_ENTRIES // len(b) + 1  # a slice at a time stays in the CPU's cache
        for row in range(0, len(a), step):
            r = distances(a[row : row + step], b)
            covariance[row : row + step] += (1 + r * (1 + r / 3)) * np.exp(self.logs[-2] - r)
        return covariance

    def of_observed(self, signal: Floats, runs: Floats, rounds: NDArray[np.intp]) -> Floats:
        """Adds noise, and the level of each round, whose rows must be adjacent."""
        covariance = signal.copy()
        edges = [0, *np.flatnonzero(np.diff(rounds)) + 1, len(rounds)]
        for start, end in pairwise(edges):
            covariance[start:end, start:end] += LEVEL_VARIANCE
        covariance.flat[:: len(runs) + 1] += self.noise / runs
        return covariance

    def learn(self, seen: Rows, rng: np.random.Generator) -> None:
        """Adam on the log posterior, each step on a few whole rounds."""
        embedded, sizes = self.embed(seen.points), np.bincount(seen.rounds)
        for _ in range(STEPS):
            order = rng.permutation(len(sizes))
            chosen = order[: 1 + np.searchsorted(sizes[order].cumsum(), STEP_ROWS)]
            rows = np.flatnonzero(np.isin(seen.rounds, chosen))
            batch = Rows._make(column[rows] for column in seen)
            gradient = self.gradient(embedded[rows], batch) * (len(seen.rounds) / len(rows)) ** 0.5
            gradient -= (self.logs - self.prior) / self.prior_sd**2
            self.steps += 1
            self.momentum += 0.4 * (gradient - self.momentum)
            self.energy += max(0.1, 1 / self.steps) * (gradient**2 - self.energy)
            self.logs += STEP_SIZE * self.momentum / np.sqrt(self.energy + 0.1)

    def gradient(self, embedded: Embedded, seen: Rows) -> Floats:
        """Of the log marginal likelihood, with respect to `logs`."""
        signal = self.between(embedded, embedded)
        factor = cholesky(self.of_observed(signal, seen.runs, seen.rounds), check_finite=False)
        weights = cho_solve((factor, False), seen.scores, check_finite=False)
        upper = lapack.dpotri(factor, overwrite_c=True)[0]
        slope = np.outer(weights, weights) - upper - upper.T
        slope.flat[:: len(weights) + 1] += upper.diagonal()
        x, effects = self._scaled(embedded)
        r = distances(x, x)
        pull = slope * np.exp(self.logs[-2] - r) * (1 + r) / 3
        by_length = pull.sum(axis=1) @ x**2 - (x * (pull @ x)).sum(axis=0)
        by_effect = (effects * (slope @ effects)).sum(axis=0) / 2
        gradient = np.zeros_like(self.logs)
        np.add.at(gradient, self.length_of, by_length)
        np.add.at(gradient, self.effect_of, by_effect)
        gradient[-2] = np.vdot(slope, signal) / 2 - by_effect.sum()
        gradient[-1] = np.exp(self.logs[-1]) * (slope.diagonal() / seen.runs).sum() / 2
        return gradient

    def _scaled(self, embedded: Embedded) -> tuple[Floats, Floats]:
        return (
            embedded.coordinates * (5**0.5 * np.exp(-self.logs[self.length_of])),
            embedded.effects * np.exp(self.logs[self.effect_of] / 2),
        )


def distances(one: Floats, other: Floats) -> Floats:
    squared = (-2 * one) @ other.T
    squared += (one * one).sum(axis=1)[:, None]
    squared += (other * other).sum(axis=1)
    return np.sqrt(np.abs(squared, out=squared), out=squared)


class Bowl:
    """The prior mean: 0 at each start, and `height` at a typical random point.

    Somebody chose the start, so a move away from it needs evidence. With no start it is flat.
    """

    def __init__(self, cube: Cube, starts: list[Configuration], height: float) -> None:
        self.cube, self.slope = cube, 0.0
        if starts:
            self.centres = cube.coordinates(cube.points_of(starts)).values
            anywhere = cube.allowed(cube.spread_out(200, np.random.default_rng(0)))
            usual = self._squares(anywhere).mean() if len(anywhere) else 0
            self.slope = height / max(usual, 0.05)

    def at(self, points: Floats) -> Floats:
        return self.slope * self._squares(points) if self.slope else np.zeros(len(points))

    def _squares(self, points: Floats) -> Floats:
        nearest = distances(self.cube.coordinates(points).values, self.centres).min(axis=1)
        return np.asarray(nearest**2)


class Posterior:
    """The process, given the rows seen. It is valid until the kernel learns again."""

    def __init__(self, kernel: Kernel, seen: Rows, bowl: Bowl) -> None:
        """The scores of `seen` are those above the bowl."""
        self.kernel, self.bowl = kernel, bowl
        self.embedded = kernel.embed(seen.points)
        signal = kernel.between(self.embedded, self.embedded)
        covariance = kernel.of_observed(signal, seen.runs, seen.rounds)
        self.factor = cholesky(covariance.T, lower=True, overwrite_a=True, check_finite=False)
        self.weights = cho_solve((self.factor, True), seen.scores, check_finite=False)
        self.fitted: Floats = signal @ self.weights + bowl.at(seen.points)

    def mean(self, points: Floats) -> Floats:
        cross = self.kernel.between(self.kernel.embed(points), self.embedded)
        return np.asarray(cross @ self.weights + self.bowl.at(points))

    def best_on_each_axis(self) -> Floats:
        """The point at which every parameter's own effect is least."""
        kernel, cube = self.kernel, self.kernel.cube
        levels = cube.rounded(np.tile(np.linspace(0, 1, _LEVELS)[:, None], cube.axes))
        effects, axes = cube.effects(levels)
        slopes = self.weights @ self.embedded.effects * np.exp(kernel.logs[kernel.effect_of])
        by_axis = (effects * slopes) @ np.eye(cube.axes)[axes]
        return np.asarray(levels[by_axis.argmin(axis=0), range(cube.axes)])

    def joint(self, points: Floats) -> tuple[Floats, Floats]:
        """The mean and covariance of the typical scores at these points."""
        embedded = self.kernel.embed(points)
        cross = self.kernel.between(embedded, self.embedded)
        explained = solve_triangular(self.factor, cross.T, lower=True, check_finite=False)
        covariance = self.kernel.between(embedded, embedded) - explained.T @ explained
        return cross @ self.weights + self.bowl.at(points), covariance
