"""Null distributions by permutation: all the permutations if they are few, else a seeded sample."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deadheat.stats.design import permutations_needed
from deadheat.stats.errors import Floats

Weights = NDArray[np.float32]
"""[draw, unit]"""

TOLERANCE = 1e-4
"""Standardised scores this close are equal, whatever single precision made of them."""

_VALUES_AT_ONCE = 2**21
_DRAWS_AT_ONCE, _POINTS_AT_ONCE = 4096, 48


@dataclass(frozen=True)
class Family:
    """A family of tests on `pairs` pairs, whose risk of any false verdict is at most `alpha`."""

    pairs: int
    alpha: float
    seed: int

    @property
    def level(self) -> float:
        """One pair's share of alpha."""
        return self.alpha / max(self.pairs, 1)

    @property
    def draws(self) -> int:
        return permutations_needed(self.pairs, self.alpha)


class Null(NamedTuple):
    """The p-values and thresholds that a null distribution gives.

    `p_values` [pair, point] are two-sided, each for its point alone.

    With no true difference, a pair's score passes `thresholds` [pair] anywhere on the axis with
    a probability of at most the family's level.
    """

    p_values: Floats
    thresholds: Floats


def compare(scores: Floats, units: Floats, draws: Iterable[Weights], family: Family) -> Null:
    """Set `scores` [pair, point] against weighted sums of `units` [unit, pair, point].

    A point at which nothing has changed since the one before is not worked out again.
    """
    is_new = np.ones(scores.shape, dtype=bool)
    is_new[:, 1:] = (units[..., 1:] != units[..., :-1]).any(axis=0) | (np.diff(scores) != 0)
    columns = np.ascontiguousarray(units[:, is_new].T, dtype=np.float32)
    observed = (np.abs(scores[is_new]) - TOLERANCE).astype(np.float32)[:, None]
    bounds = [0, *is_new.sum(axis=1).cumsum().tolist()]
    as_extreme, total = np.zeros(len(columns)), 0
    largest = np.zeros((len(scores), int(family.level * family.draws) + 2), dtype=np.float32)
    for weights in _regrouped(draws):
        total += len(weights)
        for pairs in _pairs_at_once(bounds):
            rows = slice(first := bounds[pairs.start], bounds[pairs.stop])
            null = columns[rows] @ weights.T
            np.abs(null, out=null)
            as_extreme[rows] += (null >= observed[rows]).sum(axis=1, dtype=np.uint16)
            for pair in pairs:
                peaks = null[bounds[pair] - first : bounds[pair + 1] - first].max(axis=0)
                if len(higher := peaks[peaks > largest[pair, 0]]):
                    largest[pair] = np.sort(np.append(largest[pair], higher))[len(higher) :]
    p_values = (as_extreme / total)[is_new.cumsum() - 1].reshape(scores.shape)
    allowed = int(family.level * total + 1e-9)
    return Null(p_values, largest[:, -allowed - 1].astype(float) + TOLERANCE)


def _regrouped(draws: Iterable[Weights]) -> Iterator[Weights]:
    """About `_DRAWS_AT_ONCE` at a time, unless they are very wide."""
    held: list[Weights] = []
    for batch in draws:
        for start in range(0, len(batch), _DRAWS_AT_ONCE):
            held.append(batch[start : start + _DRAWS_AT_ONCE])
            if (count := sum(map(len, held))) >= _DRAWS_AT_ONCE or count * batch.shape[1] > 2**22:
                yield np.concatenate(held)
                held = []
    if held:
        yield np.concatenate(held)


def _pairs_at_once(bounds: list[int]) -> Iterator[range]:
    """Enough for a quick product, and few enough that it stays in the cache."""
    start = 0
    for stop in range(1, len(bounds)):
        if bounds[stop] - bounds[start] >= _POINTS_AT_ONCE or stop == len(bounds) - 1:
            yield range(start, stop)
            start = stop


def sign_flips(units: Floats, family: Family) -> Iterator[Weights]:
    """A sign for each unit. The first draw is the data as they are."""
    count, rng = len(units), np.random.default_rng(family.seed)
    # Flipping every sign changes no two-sided score, so the last one may stay.
    patterns = 2 ** (count - 1)
    for draws in _batches(min(patterns, family.draws), units):
        if patterns <= family.draws:
            flipped = np.array(draws)[:, None] >> np.arange(count) & 1
        else:
            noise = rng.integers(256, size=(len(draws), count // 8 + 1), dtype=np.uint8)
            flipped = np.unpackbits(noise, axis=1, count=count)
            flipped[0] *= draws.start > 0
        yield 1 - 2 * flipped.astype(np.float32)


def subsets(units: Floats, chosen: NDArray[np.bool_], family: Family) -> Iterator[Weights]:
    """1 for as many units as are `chosen`, which is among the draws, and 0 for the others."""
    count, size = len(units), int(chosen.sum())
    if count <= family.draws and math.comb(count, size) <= family.draws:
        members = np.array(list(combinations(range(count), size)))
        weights = np.zeros((len(members), count), dtype=np.float32)
        np.put_along_axis(weights, members, 1, axis=1)
        yield weights
        return
    rng = np.random.default_rng(family.seed)
    for draws in _batches(family.draws, units):
        weights = np.tile(np.arange(count) < size, (len(draws), 1)).astype(np.float32)
        rng.permuted(weights, axis=1, out=weights)
        if not draws.start:
            weights[0] = chosen
        yield weights


def normal_weights(units: Floats, family: Family) -> Iterator[Weights]:
    """Gaussian weights, whose sums are as correlated along the axis as the units are."""
    rng = np.random.default_rng(family.seed)
    for draws in _batches(family.draws, units):
        yield rng.standard_normal((len(draws), len(units)), dtype=np.float32)


def standardised(values: Floats, deviation: Floats) -> Floats:
    """The values over their deviation, or 0 where nothing varies."""
    return values / np.where(deviation > 0, deviation, np.inf)


def _batches(draws: int, units: Floats) -> Iterator[range]:
    step = max(64, _VALUES_AT_ONCE // max(len(units), units[0].size))
    return (range(start, min(start + step, draws)) for start in range(0, draws, step))
