"""The test for a single instance: Mann-Whitney's, with whole runs permuted between the sides."""

from functools import cached_property, lru_cache

import numpy as np
from scipy.special import ndtr

from deadheat.stats.errors import Floats
from deadheat.stats.ranks import mid_ranks
from deadheat.stats.significance.pairwise_ranks import PairwiseRanks
from deadheat.stats.significance.permutations import Family, Null, compare, standardised, subsets

_EXACT_STEPS = 4_000_000
"""What an exact distribution may cost. It allows 30 runs against 30, or 8 against 150."""


class RunTest:
    """Mann-Whitney's test on each pair's runs on a single instance."""

    def __init__(self, pairwise_ranks: PairwiseRanks, family: Family) -> None:
        sizes = pairwise_ranks.index.runs[0, pairwise_ranks.pairs[:, 0]]
        self._pairs = [
            _RankSum(pairwise_ranks.pooled(pair), int(size), family)
            for pair, size in enumerate(sizes)
        ]
        self.scores = np.array([pair.scores for pair in self._pairs])

    @cached_property
    def p_values(self) -> Floats:
        return np.array([pair.p_values() for pair in self._pairs])

    @property
    def thresholds(self) -> Floats:
        return np.concatenate([pair.null.thresholds for pair in self._pairs])


class _RankSum:
    """The rank-sum test of one pair at every point.

    The first `size` runs of `costs` [point, run] are side a's.
    """

    def __init__(self, costs: Floats, size: int, family: Family) -> None:
        total = costs.shape[1]
        self._family = family
        self._ranks = mid_ranks(costs)
        self._merits = (total + 1) / 2 - self._ranks
        variance = size * (total - size) / (total * (total - 1)) * (self._merits**2).sum(axis=1)
        self._deviation = np.sqrt(variance)
        self.scores = standardised(self._merits[:, :size].sum(axis=1), self._deviation)
        in_a = np.arange(total) < size
        self._smaller_side = in_a if 2 * size <= total else ~in_a

    def p_values(self) -> Floats:
        """Exact if that is affordable; else normal, or by permutation among heavy ties."""
        total, size = self._smaller_side.size, int(self._smaller_side.sum())
        if 2 * size**2 * (total - size) * total <= _EXACT_STEPS:
            return np.array([exact_p(ranks, ranks[self._smaller_side]) for ranks in self._ranks])
        corrected = np.abs(self.scores) - standardised(np.array(0.5), self._deviation)
        normal: Floats = np.minimum(1.0, 2 * ndtr(-corrected))
        distinct = 1 + np.count_nonzero(np.diff(np.sort(self._ranks)), axis=1)
        coarse = (distinct > 1) & (distinct < total / 2)
        return np.where(coarse, self.null.p_values[0], normal) if coarse.any() else normal

    @cached_property
    def null(self) -> Null:
        order = np.lexsort(self._ranks)  # so that it does not matter which side is called a
        units = standardised(self._merits.T[order], self._deviation)[:, None]
        draws = subsets(units, self._smaller_side[order], self._family)
        return compare(self.scores[None], units, draws, self._family)


def exact_p(ranks: Floats, sample: Floats) -> float:
    """Twice the smaller tail of the sum of `sample`, drawn from these mid-ranks."""
    probabilities = _sum_distribution(tuple(np.sort(2 * ranks).astype(int).tolist()), len(sample))
    observed = round(2 * sample.sum())
    return float(
        min(1.0, 2 * probabilities[: observed + 1].sum(), 2 * probabilities[observed:].sum())
    )


@lru_cache(maxsize=1024)
def _sum_distribution(values: tuple[int, ...], size: int) -> Floats:
    """The probability of each sum of `size` of these rising values."""
    ways = np.zeros((size + 1, sum(values[-size:]) + 1))
    ways[0, 0] = 1
    reach = 1
    for seen, value in enumerate(values):
        reach = min(reach + value, ways.shape[1])
        fewest, most = max(0, size - len(values) + seen), min(seen + 1, size)
        ways[fewest + 1 : most + 1, value:reach] += ways[fewest:most, : reach - value]
    return np.asarray(ways[size] / ways[size].sum())
