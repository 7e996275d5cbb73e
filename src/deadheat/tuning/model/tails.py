"""A model of bad runs, which make the experiment's statistic worse in ways that ranks miss.

A run is bad if it falls further behind its typical score than the statistic forgives: by a
disaster, or beyond its quantile. What bad runs cost is a Bayesian average over "the same rate
everywhere" and many splits of one parameter in two, which needs far fewer bad runs than a surface.
"""

from itertools import cycle, repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaln, softmax

from deadheat.stats.errors import Floats
from deadheat.tuning.model.scores import normal_scores

DISASTER_SDS = 5.0
CUTS = 16
WIDTHS = 0.3, 0.03
PRIOR_BAD_RUNS = 0.5
_DEVIATIONS = normal_scores(24)[:, None]


class _Side(NamedTuple):
    """The beta posterior of the rate of bad runs on one side of each split, and what they cost."""

    log_evidence: Floats
    rate: Floats
    rate_variance: Floats
    shift: Floats
    shift_variance: Floats


class Tails:
    """What bad runs add to the loss in each part of a space.

    `rows` has the row of `coordinates` for each residual. No `quantile` stands for the mean.
    """

    def __init__(
        self, coordinates: Floats, rows: NDArray[np.intp], residuals: Floats, quantile: float | None
    ) -> None:
        self.ordered, self.quantile = np.sort(residuals), quantile
        is_bad = residuals > _forgiven(residuals, quantile)
        self.mean_bad = residuals[is_bad].mean() if is_bad.any() else 0.0
        runs = np.bincount(rows, minlength=len(coordinates))
        bad = np.bincount(rows, is_bad, minlength=len(coordinates))
        self.rate = (bad.sum() + 0.5) / (len(rows) + 1)
        self.columns, self.cuts, self.widths, prior = _splits(coordinates)
        counts = np.array([bad, runs - bad])
        is_below = coordinates[:, self.columns] < self.cuts
        below, total = counts @ is_below, counts.sum(axis=1, keepdims=True)
        self.below, self.above, self.whole = map(self._side, (below, total - below, total))
        # The sides are fitted as a step, and a ramp is then judged by its likelihood against that.
        step = np.where(is_below, self.below.rate, self.above.rate)
        ramp = _blend(self._share_below(coordinates), self.below.rate, self.above.rate)
        evidence = bad @ np.log(ramp / step) + (runs - bad) @ np.log((1 - ramp) / (1 - step))
        evidence += self.below.log_evidence + self.above.log_evidence + np.log(prior)
        self.weights = softmax(np.append(evidence, self.whole.log_evidence))[:-1]

    def penalty(self, coordinates: Floats) -> Floats:
        """What to add to the typical score to get the statistic, up to a constant."""
        shifts = _blend(self._share_below(coordinates), self.below.shift, self.above.shift)
        return np.asarray(self.whole.shift + (shifts - self.whole.shift) @ self.weights)

    def doubt(self, coordinates: Floats, best: int) -> Floats:
        """The variance of each penalty's difference from that of row `best`.

        Only the part that runs of its own can settle counts. If it is the rate on the side of
        `best` that is unsure, more runs across the split would tell nothing.
        """
        below, above, share = self.below, self.above, self._share_below(coordinates)
        unsure = _blend(share, below.rate_variance, above.rate_variance)
        across = (share - share[best]) * np.sqrt(unsure / (unsure + unsure[best]))
        step = below.shift - above.shift
        squares = across**2 @ (
            self.weights * (step**2 + below.shift_variance + above.shift_variance)
        )
        return np.asarray((squares - (across @ (self.weights * step)) ** 2).clip(0))

    def _share_below(self, coordinates: Floats) -> Floats:
        places = (self.cuts - coordinates[:, self.columns]) / self.widths
        return np.asarray((0.5 + places).clip(0, 1))

    def _shift(self, rate: Floats) -> Floats:
        """The statistic of the residuals, if the bad ones had the weight `rate`."""
        if (level := self.quantile) is None:
            return np.asarray(rate * self.mean_bad)
        rate = rate.clip(1e-9, 1 - 1e-9)
        among_good = level * (1 - self.rate) / (1 - rate)
        among_bad = 1 - (1 - level) * self.rate / rate
        levels = np.where(rate < 1 - level, among_good, among_bad)
        return np.asarray(np.interp(levels, np.linspace(0, 1, len(self.ordered)), self.ordered))

    def _side(self, counts: Floats) -> _Side:
        """`counts` has a row of bad runs and a row of good ones."""
        odds = np.array([[self.rate], [1 - self.rate]])
        prior = PRIOR_BAD_RUNS * odds / odds.min()
        bad, good = prior + counts
        rate = bad / (bad + good)
        variance = rate * (1 - rate) / (bad + good + 1)
        # A quantile leaps once the rate passes its level, so the mean rate alone would mislead.
        shifts = self._shift(rate + _DEVIATIONS * variance**0.5)
        evidence = betaln(bad, good) - betaln(*prior)
        return _Side(evidence, rate, variance, shifts.mean(axis=0), shifts.var(axis=0))


def _blend(share_below: Floats, below: Floats, above: Floats) -> Floats:
    return above + share_below * (below - above)


def _forgiven(residuals: Floats, quantile: float | None) -> float:
    low, middle, high = np.quantile(residuals, [0.16, 0.5, 0.84])
    disaster = middle + DISASTER_SDS * (high - low) / 2
    return float(disaster if quantile is None else min(disaster, np.quantile(residuals, quantile)))


def _splits(coordinates: Floats) -> tuple[NDArray[np.intp], Floats, Floats, Floats]:
    """Columns, cuts halfway between two values, widths, and a prior that is equal for each column.

    Risk may begin gradually or at once, so the cuts are wide and narrow ramps in turn.
    """
    splits: list[tuple[int, float, float]] = []
    for column, values in enumerate(np.sort(coordinates, axis=0).T):
        if len(steps := np.flatnonzero(np.diff(values))):
            chosen = steps[((np.arange(CUTS) + 0.5) * len(steps) / CUTS).astype(int)]
            cuts = (values[chosen] + values[chosen + 1]) / 2
            splits += zip(repeat(column), cuts, cycle(WIDTHS))
    found, counts = np.unique(np.reshape(splits, (-1, 3)), axis=0, return_counts=True)
    return found[:, 0].astype(np.intp), found[:, 1], found[:, 2], counts / counts.sum()
