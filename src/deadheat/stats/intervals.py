"""The statistic of one algorithm's errors, and the difference of two, with intervals."""

import math
from bisect import bisect_left
from typing import NamedTuple

import numpy as np
from scipy.special import bdtr, betaincinv, ndtri, stdtrit

from deadheat.core.measures import Statistic
from deadheat.stats.errors import ROUNDING, Floats, is_below, quantile
from deadheat.stats.sample import Means, Sample
from deadheat.stats.significance.permutations import standardised


class Estimate(NamedTuple):
    """A statistic with its confidence interval.

    Each field is [point]. `means` are of whatever was averaged on the way to the interval.
    """

    value: Floats
    low: Floats
    high: Floats
    means: Means


def estimate(errors: Floats, sample: Sample, statistic: Statistic, alpha: float) -> Estimate:
    if statistic.kind == "quantile":
        return _quantile(errors, sample, statistic.level, alpha)
    if statistic.kind == "below":
        return _proportion(sample.means(is_below(errors, statistic.level)), sample, alpha)
    found = mean(sample.means(errors), alpha)
    return found._replace(low=np.maximum(found.low, 0.0))


def mean(means: Means, alpha: float) -> Estimate:
    """Student's interval for each source of randomness, the margins added in squares."""
    value = means.overall
    with np.errstate(invalid="ignore"):
        below, above = np.hypot.reduce([_margins(units, alpha) for units in means.sources])
        low, high = np.where(np.isfinite(value), [value - below, value + above], value)
    return Estimate(value, low, high, means)


@np.errstate(invalid="ignore")
def difference(a: Estimate, b: Estimate, statistic: Statistic, alpha: float) -> Floats:
    """Value, low and high of a − b at the last point."""
    if statistic.kind == "mean":
        value, low, high, _ = mean(gap_of_means(a.means, b.means), alpha)
    else:
        # Zou and Donner's method: the limits of each side stand in for its variance.
        correlation = _correlation(a.means, b.means)
        value = a.value - b.value
        low = value - _combined(a.value - a.low, b.high - b.value, correlation)
        high = value + _combined(a.high - a.value, b.value - b.low, correlation)
    low, high = np.where(np.isnan(low), -np.inf, low), np.where(np.isnan(high), np.inf, high)
    return np.array([value[-1], low[-1], high[-1]])


def gap_of_means(a: Means, b: Means) -> Means:
    """a − b, paired by instance."""
    shared = [one - other for one, other in zip(a.shared, b.shared, strict=True)]
    return Means(a.overall - b.overall, shared, a.own + [-units for units in b.own])


def _margins(units: Floats, alpha: float) -> Floats:
    """Errors have a long tail, which a small sample understates: lengthen that side.

    The addition is twice the Cornish-Fisher term for the skewness of Student's t, because the
    samples that miss the tail also show too little skewness.
    """
    count = units.shape[1]
    if count < 2:
        return np.full((2, len(units)), np.inf)
    centred = units - units.mean(axis=1, keepdims=True)
    deviation = units.std(axis=1, ddof=1)
    third = (centred * centred * centred).sum(axis=1) * count / ((count - 1) * max(count - 2, 1))
    skewness = standardised(third, deviation**3)
    t = stdtrit(count - 1, 1 - alpha / 2)
    stretch = skewness * (2 * t**2 + 1) / (3 * math.sqrt(count))
    return np.asarray((t + np.maximum([-stretch, stretch], 0)) * deviation / math.sqrt(count))


def _proportion(means: Means, sample: Sample, alpha: float) -> Estimate:
    """Clopper and Pearson's interval, on the effective number of runs."""
    share, runs = means.overall, _effective_runs(means, sample, alpha)
    hits, misses = share * runs, (1 - share) * runs
    low = np.where(hits > 0, betaincinv(hits, misses + 1, alpha / 2), 0.0)
    high = np.where(misses > 0, betaincinv(hits + 1, misses, 1 - alpha / 2), 1.0)
    return Estimate(share, low, high, means)


def _effective_runs(means: Means, sample: Sample, alpha: float) -> Floats:
    """How many independent runs would pin a share down as well (Korn and Graubard)."""
    share, units = means.overall, min(source.shape[1] for source in means.sources)
    if units < 2:
        return np.ones(len(share))
    runs = standardised(share * (1 - share), _variance(means))
    runs *= (ndtri(alpha / 2) / stdtrit(units - 1, alpha / 2)) ** 2
    return np.asarray(np.clip(runs, units, sample.is_original.sum()))


def _quantile(errors: Floats, sample: Sample, level: float, alpha: float) -> Estimate:
    """Order statistics, as many places apart as the effective number of runs asks (Woodruff)."""
    order = np.argsort(errors)
    ordered = np.take_along_axis(errors, order, axis=1)
    weights = sample.weights[order]
    value, shares = quantile(ordered, weights, level), np.cumsum(weights, axis=1)
    means = sample.means(errors <= value[:, None])
    low, high = np.zeros(len(value)), np.full(len(value), np.inf)
    for point, runs in enumerate(_effective_runs(means, sample, alpha).astype(int)):
        fewest, most = (_binomial(runs, level, tail) for tail in (alpha / 2, 1 - alpha / 2))
        if fewest > 0:
            low[point] = ordered[point, np.searchsorted(shares[point], fewest / runs - ROUNDING)]
        if most < runs:
            high[point] = ordered[point, np.searchsorted(shares[point], most / runs + ROUNDING)]
    return Estimate(value, np.minimum(low, value), np.maximum(high, value), means)


def _binomial(trials: int, probability: float, level: float) -> int:
    """The quantile of a binomial distribution."""
    return bisect_left(range(trials), level, key=lambda hits: bdtr(hits, trials, probability))


def _variance(means: Means) -> Floats:
    return np.asarray(sum(units.var(axis=1, ddof=1) / units.shape[1] for units in means.sources))


def _correlation(a: Means, b: Means) -> Floats:
    if not a.shared:
        return np.zeros(len(a.overall))
    count = a.shared[0].shape[1]
    products = (a.shared[0] - a.overall[:, None]) * (b.shared[0] - b.overall[:, None])
    scale = np.sqrt(_variance(a) * _variance(b))
    covariance = products.sum(axis=1) / (count * (count - 1))
    return standardised(covariance, scale)


def _combined(one: Floats, other: Floats, correlation: Floats) -> Floats:
    return np.sqrt(np.maximum(one**2 + other**2 - 2 * correlation * one * other, 0))
