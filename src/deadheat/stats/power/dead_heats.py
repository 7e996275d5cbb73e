"""The margin within which a fresh experiment would show a dead heat of each pair."""

import math

import numpy as np
from scipy.special import ndtri

from deadheat.stats.errors import Floats, Integers, is_below
from deadheat.stats.findings import Findings
from deadheat.stats.power.designs import DesignGrid, Designs
from deadheat.stats.power.distributions import POWER, excess_variance, t_quantile

_KURTOSIS = 3.0
"""The excess kurtosis assumed of errors. A small sample misses the tail that would show it."""
_SKEW_ALLOWANCE = 2.0
"""Over √units, in standard errors: what `intervals.mean` adds for a sample's chance skewness."""


class DeadHeatModel:
    """A normal model of the interval of each `chosen` pair's difference, if the true one is nil.

    `widths` [pair] are those of today's intervals. Arrays are [pair, 1], or [side, pair, 1].
    """

    @np.errstate(invalid="ignore", divide="ignore")
    def __init__(self, found: Findings, grid: DesignGrid, chosen: Integers, widths: Floats) -> None:
        self._grid, self._sides = grid, found.index.pairs[chosen].T
        self._covers_tuning = found.index.covers_tuning
        self._critical = -ndtri(found.analysis.alpha / 2)
        instances, _, repeats = grid.present
        values, runs = _averaged(found), grid.runs_made[self._sides, None]
        means = found.sums(values) / found.index.runs
        squares = found.sums((values - np.repeat(means, found.index.runs.ravel())) ** 2)
        within = squares / found.index.runs * found.runs_made / np.maximum(found.runs_made - 1, 1)
        self._within = within.mean(axis=0)[self._sides, None]
        noise = (self._within / runs).sum(axis=0)
        self._between = self._tuning = np.zeros_like(noise)
        if not grid.is_single:
            gaps = means[:, self._sides[0], None] - means[:, self._sides[1], None]
            self._between = excess_variance(gaps.var(axis=0, ddof=1), noise, float(instances) - 1)
        if self._covers_tuning:
            counts = found.index.counts
            cells = np.add.reduceat(values, found.index.starts.ravel()).reshape(counts.shape)
            own = (cells / counts).mean(axis=0).var(axis=1, ddof=1)
            observed = own[self._sides, None].sum(axis=0)
            self._tuning = excess_variance(
                observed, noise * repeats / instances, 2 * float(repeats) - 2
            )
        self._units = runs.sum(axis=0) if grid.is_single else instances
        self._scale = np.where(np.isfinite(widths), 1.0, np.nan)[:, None]
        if found.analysis.statistic.kind != "mean":
            # These intervals are of shares, mapped to the statistic: today's width gives the map.
            is_flat = self._between + noise == 0
            self._within = np.where(is_flat, grid.is_single, self._within)
            self._between = np.where(is_flat, not grid.is_single, self._between)
            self._scale *= widths[:, None] / 2 / self._interval(grid.present)[0]

    @np.errstate(invalid="ignore")
    def margin(self, designs: Designs) -> Floats:
        """[pair, design]: the least that holds the interval with the chance `POWER`, or NaN.

        The far end of the interval is half its width plus the size of the observed difference.
        Both scale with a deviation that today's runs give only roughly.
        """
        half_width, error, doubt = self._interval(designs)
        size, size_variance = error * math.sqrt(2 / math.pi), error**2 * (1 - 2 / math.pi)
        end = half_width + size
        spread = np.sqrt(doubt + size_variance / np.where(end > 0, end, 1) ** 2)
        return np.asarray(self._scale * end * np.exp(ndtri(POWER) * spread + doubt))

    def _interval(self, designs: Designs) -> tuple[Floats, Floats, Floats]:
        """Half its width, the standard error, and the variance of the width's logarithm."""
        instances, _, repeats = designs
        runs = self._grid.runs_of(self._sides, designs)
        noise = (self._within / runs).sum(axis=0) / instances
        variance = self._between / instances + noise
        is_single = self._grid.is_single
        units = runs.min(axis=0) if is_single else instances
        square = self._multiplier(units) ** 2 * variance
        doubt = (2 + _KURTOSIS) / 4 * (1 / self._units + 1 / (units * (1 + is_single)))
        if self._covers_tuning:
            by_repeat = self._multiplier(repeats) ** 2 * (self._tuning / repeats + noise)
            square = by_repeat + square * (not is_single)
            share = by_repeat / np.where(square > 0, square, 1)
            of_tunings = (1 / (self._grid.present.repeats - 1) + 1 / (repeats - 1)) / 4
            doubt = share * of_tunings + (1 - share) * doubt
        return np.sqrt(square), np.sqrt(variance + self._tuning / repeats), doubt

    def _multiplier(self, units: Floats) -> Floats:
        return t_quantile(self._critical, units - 1) + _SKEW_ALLOWANCE / np.sqrt(units)


def _averaged(found: Findings) -> Floats:
    """[run]: what the statistic's interval averages."""
    errors, statistic = found.errors[-1], found.analysis.statistic
    if statistic.kind == "mean":
        return np.asarray(errors)
    if statistic.kind == "below":
        return is_below(errors, statistic.level).astype(float)
    quantiles = np.tile([each.value[-1] for each in found.estimates], found.index.instances)
    return np.asarray(errors <= np.repeat(quantiles, found.index.runs.ravel()), dtype=float)
