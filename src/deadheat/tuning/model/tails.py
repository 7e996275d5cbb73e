"""What ranks cannot see: where the spread of runs makes the experiment's statistic worse.

A run is bad if it falls further behind its typical score than the statistic forgives: beyond its
quantile or, for the mean, by a disaster. The rate of bad runs is a Bayesian average over "the same
everywhere" and many splits of one parameter in two, which needs far fewer bad runs than a surface.
"""

from itertools import cycle, repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaln, softmax

from deadheat.tuning.sampling import Floats

DISASTER_SDS = 5.0
WORST_GAP = 200.0
CUTS = 16
WIDTHS = 0.3, 0.03
PRIOR_BAD_RUNS = 0.5


class Gaps:
    """Measures errors in scores, one round after another."""

    def __init__(self) -> None:
        self.units: list[float] = []

    def of(self, errors: Floats, by_rank: Floats) -> Floats:
        """How far each of `errors[block, configuration]` is behind its block's median."""
        size = len(by_rank)
        low, middle, high = size // 4, (size - 1) // 2, size - 1 - size // 4
        errors = errors.clip(max=1e150)
        ordered = np.sort(errors, axis=1)
        if (spread := np.median(ordered[:, high] - ordered[:, low])) > 0:
            self.units.append(spread / (by_rank[high] - by_rank[low]))
        # Where most runs of a round nearly tie, its own unit would make any loss a disaster.
        usual = np.median(self.units) if self.units else 1e-150
        unit = max(usual, self.units[-1]) if spread > 0 else usual
        return np.asarray(
            ((errors - ordered[:, middle, None]) / max(unit, 1e-150)).clip(max=WORST_GAP)
        )


class _Side(NamedTuple):
    """The beta posterior of the rate of bad runs, on one side of each split."""

    log_evidence: Floats
    rate: Floats
    variance: Floats


class Tails:
    """`rows` has the row of `coordinates` for each residual. No `quantile` stands for the mean."""

    def __init__(
        self, coordinates: Floats, rows: NDArray[np.intp], residuals: Floats, quantile: float | None
    ) -> None:
        self.residuals, self.quantile = residuals, quantile
        self.is_bad = residuals > _forgiven(residuals, quantile)
        runs = np.bincount(rows, minlength=len(coordinates))
        bad = np.bincount(rows, self.is_bad, minlength=len(coordinates))
        self.rate = (bad.sum() + 0.5) / (len(rows) + 1)
        self.columns, self.cuts, self.widths, prior = _splits(coordinates[runs > 0])
        counts = np.array([bad, runs - bad])
        is_below = coordinates[:, self.columns] < self.cuts
        below, total = counts @ is_below, counts.sum(axis=1, keepdims=True)
        self.below, self.above = self._side(below), self._side(total - below)
        # The sides are fitted as a step, and a ramp is then judged by its likelihood against that.
        step = np.where(is_below, self.below.rate, self.above.rate)
        ramp = self._rates(coordinates)
        evidence = bad @ np.log(ramp / step) + (runs - bad) @ np.log((1 - ramp) / (1 - step))
        evidence += self.below.log_evidence + self.above.log_evidence + np.log(prior)
        self.weights = softmax(np.append(evidence, self._side(total).log_evidence))[:-1]

    def penalty(self, coordinates: Floats) -> Floats:
        """What to add to the typical score to get the statistic, up to a constant."""
        return self._shift(self.rate + (self._rates(coordinates) - self.rate) @ self.weights)

    def doubt(self, coordinates: Floats, best: int) -> Floats:
        """The expected square of each penalty's difference from that of row `best`."""
        below, above, share = self.below, self.above, self._share_below(coordinates)
        squares = (below.rate - above.rate) ** 2 + below.variance + above.variance
        slope = np.ptp(self._shift(np.array([self.rate / 2, self.rate]))) / (self.rate / 2)
        return np.asarray(slope**2 * (share - share[best]) ** 2 @ (self.weights * squares))

    def _rates(self, coordinates: Floats) -> Floats:
        below, above = self.below.rate, self.above.rate
        return above + self._share_below(coordinates) * (below - above)

    def _share_below(self, coordinates: Floats) -> Floats:
        places = (self.cuts - coordinates[:, self.columns]) / self.widths
        return np.asarray((0.5 + places).clip(0, 1))

    def _shift(self, rate: Floats) -> Floats:
        """The statistic of the residuals, if the bad ones had the weight `rate`."""
        if not self.is_bad.any():
            return np.zeros_like(rate)
        if (level := self.quantile) is None:
            return np.asarray(rate * self.residuals[self.is_bad].mean())
        among_good = level * (1 - self.rate) / (1 - rate)
        among_bad = 1 - (1 - level) * self.rate / rate
        levels = np.where(rate < 1 - level, among_good, among_bad)
        return np.asarray(np.quantile(self.residuals, levels.clip(0, 1)))

    def _side(self, counts: Floats) -> _Side:
        """`counts` has a row of bad runs and a row of good ones."""
        odds = np.array([[self.rate], [1 - self.rate]])
        prior = PRIOR_BAD_RUNS * odds / odds.min()
        bad, good = prior + counts
        rate = bad / (bad + good)
        return _Side(betaln(bad, good) - betaln(*prior), rate, rate * (1 - rate) / (bad + good + 1))


def _forgiven(residuals: Floats, quantile: float | None) -> float:
    if quantile is not None:
        return float(np.quantile(residuals, quantile))
    low, middle, high = np.quantile(residuals, [0.16, 0.5, 0.84])
    return float(middle + DISASTER_SDS * (high - low) / 2)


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
