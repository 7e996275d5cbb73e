"""What ranks cannot see: where the spread of runs makes the experiment's statistic worse.

A run is bad if it falls further behind the model's typical score than the statistic forgives:
beyond its quantile, or for the mean, by a disaster. The chance of a bad run is a Bayesian average
over "the same everywhere" and every split of one parameter in two.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaln, softmax

from deadheat.tuning.sampling import Floats

_WORST_GAP = 200.0
DISASTER = 5.0
_CUTS = 12
PRIOR_EVENTS = 0.5
PRIOR_SPLIT = 1.0


def gaps_of(errors: Floats, by_rank: Floats) -> Floats:
    """How far each of `errors[block, configuration]` is behind its block's median, in scores."""
    size = len(by_rank)
    low, middle, high = size // 4, (size - 1) // 2, size - 1 - size // 4
    errors = errors.clip(max=1e150)
    ordered = np.sort(errors, axis=1)
    unit = np.median(ordered[:, high] - ordered[:, low]) / ((by_rank[high] - by_rank[low]) or 1)
    gaps = (errors - ordered[:, middle, None]) / max(unit, 1e-150)
    return np.asarray(gaps.clip(by_rank[0] - by_rank[-1], _WORST_GAP))


class Tails:
    """`rows` gives the row of `coordinates` for each of `residuals`; no `quantile` means the mean."""

    def __init__(
        self, coordinates: Floats, rows: NDArray[np.intp], residuals: Floats, quantile: float | None
    ) -> None:
        self.residuals, self.quantile = residuals, quantile
        if quantile is None:
            low, middle, high = np.quantile(residuals, [0.16, 0.5, 0.84])
            self.is_bad = residuals > middle + DISASTER * (high - low) / 2
        else:
            self.is_bad = residuals > np.quantile(residuals, quantile)
        runs = np.bincount(rows, minlength=len(coordinates))
        bad = np.bincount(rows, self.is_bad, minlength=len(coordinates))
        self.rate = (bad.sum() + 0.5) / (len(rows) + 1)
        self.columns, self.cuts = _splits(coordinates[runs > 0])
        counts = np.array([bad, runs - bad])
        below, total = counts @ self._is_below(coordinates), counts.sum(axis=1, keepdims=True)
        (low_fit, self.low), (high_fit, self.high) = self._side(below), self._side(total - below)
        self.low_sd = self.low / np.sqrt(below[0] + 1.01)
        self.high_sd = self.high / np.sqrt(total[0] - below[0] + 1.01)
        odds = np.log(PRIOR_SPLIT / max(1, len(self.cuts))) + low_fit + high_fit
        self.weights = softmax(np.append(odds, self._side(total)[0]))[:-1]

    def penalty(self, coordinates: Floats) -> Floats:
        """What to add to the typical score to get the statistic, up to a constant."""
        return self._shift(self.rate + (self._rates(coordinates) - self.rate) @ self.weights)

    def doubt(self, coordinates: Floats, best: int) -> Floats:
        """The variance of each penalty's difference from that of `best`."""
        (low, high), is_below = (
            self._shift(np.array([self.low, self.high])),
            self._is_below(coordinates),
        )
        squares = (
            (low - high) ** 2
            + (low - self._shift(self.low - self.low_sd)) ** 2
            + (high - self._shift(self.high - self.high_sd)) ** 2
        )
        return np.asarray((is_below != is_below[best]) @ (self.weights * squares))

    def _rates(self, coordinates: Floats) -> Floats:
        return np.where(self._is_below(coordinates), self.low, self.high)

    def _shift(self, rate: Floats) -> Floats:
        if not self.is_bad.any():
            return np.zeros_like(rate)
        if (level := self.quantile) is None:
            return np.asarray(rate * self.residuals[self.is_bad].mean())
        # The quantile of all residuals, once the bad ones are given the weight `rate`.
        within_good = level * (1 - self.rate) / (1 - rate)
        within_bad = 1 - (1 - level) * self.rate / rate
        levels = np.where(rate < 1 - level, within_good, within_bad)
        return np.asarray(np.quantile(self.residuals, levels.clip(0, 1)))

    def _is_below(self, coordinates: Floats) -> NDArray[np.bool_]:
        return coordinates[:, self.columns] <= self.cuts

    def _side(self, counts: Floats) -> tuple[Floats, Floats]:
        """The log evidence and the posterior rate, given counts of bad and of good runs."""
        prior = np.array([[self.rate], [1 - self.rate]]) / min(self.rate, 1 - self.rate)
        bad, good = PRIOR_EVENTS * prior + counts
        return betaln(bad, good) - betaln(*PRIOR_EVENTS * prior), bad / (bad + good)


def _splits(coordinates: Floats) -> tuple[NDArray[np.intp], Floats]:
    """Columns and cuts, halfway between neighbouring values. A choice's few cuts are repeated."""
    ordered = np.sort(coordinates, axis=0)
    columns, cuts = [], []
    for column, values in enumerate(ordered.T):
        if len(steps := np.flatnonzero(np.diff(values))):
            chosen = steps[((np.arange(_CUTS) + 0.5) * len(steps) / _CUTS).astype(int)]
            columns += [column] * _CUTS
            cuts += ((values[chosen] + values[chosen + 1]) / 2).tolist()
    return np.array(columns, dtype=np.intp), np.array(cuts)
