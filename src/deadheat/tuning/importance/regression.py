"""A Bayesian regression of runs on terms, each with a learnt variance (MacKay, 1992).

value = the level of its block + each parameter's curve + a few pairs' surfaces + noise.
"""

from itertools import combinations

import numpy as np
from scipy.linalg import lapack
from scipy.sparse import csr_array

from deadheat.stats.errors import Floats
from deadheat.tuning.importance.runs import Runs
from deadheat.tuning.importance.terms import SHAPES_IN_PAIR, Axes, Terms

STEPS, CAPPED_STEPS = 8, 60
PULL = 0.3
"""How hard a term's variance is drawn to that of the other terms, in observations."""
PAIRS, LEADERS, SCREENED = 6, 3, 30
"""The pairs that the residuals suggest among `SCREENED` parameters join those of the `LEADERS`."""
_FIRST_LIKENESS, _LEAST_NOISE = 0.2, 1e-4


class Regression:
    """The posterior of the coefficients of the terms on `axes`. Values have a variance near 1."""

    def __init__(
        self, terms: Terms, axes: list[Axes], runs: Runs, earlier: "Regression | None" = None
    ) -> None:
        self.terms, self.axes, self.runs = terms, axes, runs
        self._features = np.hstack([terms[each].features for each in axes])
        widths = [len(terms[each].covariance) for each in axes]
        self._term_of, self._edges = np.repeat(range(len(axes)), widths), np.cumsum([0, *widths])
        self.weights = runs.weights(
            runs.likeness(earlier.residuals) if earlier else _FIRST_LIKENESS
        )
        self.values: Floats = earlier.values if earlier else runs.value
        self._variances: Floats = np.full(len(axes), 0.5 / len(axes))
        self._noise: float = earlier._noise if earlier else 0.5
        if earlier:
            self._variances[: len(earlier.axes)] = earlier._variances
        gram = self._gram()
        for _ in range(_steps(runs, len(gram))):
            self._solve(gram)
            self._learn()
        self._solve(gram)

    def _gram(self) -> Floats:
        """Of the features less their blocks' means, without making a row for every run."""
        runs, features = self.runs, self._features
        totals = np.bincount(runs.block, self.weights)
        scaled = self.weights / totals[runs.block] ** 0.5
        shape = len(totals), len(features)
        sums = csr_array((scaled, (runs.block, runs.configuration)), shape) @ features
        weighted = features * self._by_configuration(self.weights)[:, None] ** 0.5
        return np.asarray(weighted.T @ weighted - sums.T @ sums)

    def _by_configuration(self, values: Floats) -> Floats:
        return np.asarray(np.bincount(self.runs.configuration, values, len(self._features)), float)

    def _solve(self, gram: Floats) -> None:
        precision = gram / self._noise
        precision.flat[:: len(gram) + 1] += 1 / self._variances[self._term_of]
        factor = lapack.dpotrf(precision.T, overwrite_a=True)[0]
        self._root = lapack.dtrtri(factor, overwrite_c=True)[0]
        pulls = self._by_configuration(self.weights * self.runs.centred(self.values, self.weights))
        self.coefficients: Floats = self._root @ (pulls @ self._features @ self._root) / self._noise
        self.predicted: Floats = self._features @ self.coefficients
        gaps = self.values - self.predicted[self.runs.configuration]
        self.residuals: Floats = self.runs.centred(gaps, self.weights)

    def _learn(self) -> None:
        runs, hidden = self.runs, 0.0
        doubts = np.einsum("ij,ij->i", self._root, self._root)
        known = np.bincount(self._term_of, 1 - doubts / self._variances[self._term_of]).clip(0)
        sizes = np.bincount(self._term_of, self.coefficients**2)
        usual = np.exp(np.log(self._variances).mean())
        self._variances = ((sizes + PULL * usual) / (known + PULL)).clip(1e-8, 100)
        predicted = self.predicted[runs.configuration]
        for _ in range(3):
            self.values, hidden = runs.completed(self.values, predicted, self.weights)
        left = max(self.weights.sum() * runs.freedom - known.sum(), 1)
        self._noise = max(float(self.weights @ self.residuals**2 + hidden) / left, _LEAST_NOISE)

    def draws(self, count: int, rng: np.random.Generator) -> Floats:
        """Coefficients from the posterior, a row each."""
        return np.asarray(
            self.coefficients + rng.standard_normal((count, len(self._root))) @ self._root.T
        )

    def columns(self, term: int) -> slice:
        return slice(self._edges[term], self._edges[term + 1])

    def variances(self, coefficients: Floats) -> Floats:
        """Of each term over the space, for each row of coefficients."""
        parts = (
            (coefficients[:, self.columns(term)], self.terms[axes].covariance)
            for term, axes in enumerate(self.axes)
        )
        return np.column_stack([(part @ spread * part).sum(axis=1) for part, spread in parts])

    def promising_pairs(self) -> list[Axes]:
        ranked = np.argsort(-self.variances(self.coefficients[None])[0], kind="stable").tolist()
        screened = sorted(ranked[:SCREENED])
        parts = [self.terms[(axis,)].features[:, :SHAPES_IN_PAIR] for axis in screened]
        shapes, starts = np.hstack(parts), np.cumsum([0, *(part.shape[1] for part in parts[:-1])])
        pulls = self._by_configuration(self.weights * self.residuals)
        spreads = (shapes**2).T * self._by_configuration(self.weights) @ shapes**2
        scores = (shapes.T * pulls @ shapes) ** 2 / (spreads + 1e-9)
        scores = np.maximum.reduceat(np.maximum.reduceat(scores, starts), starts, axis=1)
        one, other = np.triu_indices(len(screened), 1)
        best = np.argsort(-scores[one, other], kind="stable")[:PAIRS]
        suggested = {(screened[one[each]], screened[other[each]]) for each in best}
        return sorted(suggested | set(combinations(sorted(ranked[:LEADERS]), 2)))


def _steps(runs: Runs, columns: int) -> int:
    """EM is slow where caps are tight, so it gets as many steps as about 0.1 s pays for."""
    affordable = 5e9 / (columns**3 + 5000 * len(runs))
    return int(np.clip(affordable, STEPS, CAPPED_STEPS)) if runs.capped.any() else STEPS


def fit(terms: Terms, runs: Runs) -> Regression:
    """First the parameters on their own, and then with the pairs that may matter."""
    alone = Regression(terms, [(axis,) for axis in range(len(terms.curves))], runs)
    return Regression(terms, [*alone.axes, *alone.promising_pairs()], runs, alone)
