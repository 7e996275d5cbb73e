"""How the repeated tunings of each pair's sides rank, gathered over a class's instances."""

import numpy as np

from deadheat.stats.errors import Floats, Integers


class RepeatRanks:
    """The mean rank of each repeat's runs, from 0 to 1, for the pairs of sides `a` and `b`.

    A side's runs are ranked among the pair's pooled runs, or among the other side's alone (Brunner
    and Munzel's placements), whichever spreads its repeats more. The first spreads too little where
    only one side is tuned, and the second not at all where the sides do not overlap.
    """

    def __init__(self, a: Integers, b: Integers, repeats: int, points: int) -> None:
        self._a, self._b = a, b
        self._pooled, self._placed = np.zeros((2, 2, repeats, len(a), points))
        self._within = np.zeros((len(a), points))

    def add(self, losses: Integers, sizes: Integers) -> None:
        """Take in instances with `sizes` [algorithm, repeat] runs each.

        `losses` is [algorithm, rival, repeat, point, instance]: 2 for a meeting lost, 1 for a tie.
        """
        runs = sizes.sum(axis=1)[:, None]
        for side, (own, other) in enumerate([(self._a, self._b), (self._b, self._a)]):
            ranks = losses[own, other].astype(float)
            placed = ranks.sum(axis=-1) / (2 * sizes[own] * runs[other])[:, :, None]
            ranks += losses[own, own]
            ranks /= (2 * sizes[own] * (runs[own] + runs[other]))[:, :, None, None]
            self._placed[side] += placed.swapaxes(0, 1)
            self._pooled[side] += ranks.sum(axis=-1).swapaxes(0, 1)
            ranks -= ranks.mean(axis=1, keepdims=True)
            self._within += np.einsum("prti,prti->pt", ranks, ranks)

    def results(self, instances: int) -> tuple[Floats, Floats]:
        """The mean ranks [side, repeat, pair, point], and the noise [pair, point].

        The noise is the part of the mean lead's variance that comes from neither an instance nor a
        repeat as a whole, such as the runs' own luck: the residual mean square of instances by
        repeats, over the number of their cells. It is 0 where there is only one of either.
        """
        pooled, placed = self._pooled / instances, self._placed / instances
        spread, repeats = pooled.var(axis=1, keepdims=True), pooled.shape[1]
        ranks = np.where(placed.var(axis=1, keepdims=True) > spread, placed, pooled)
        cells, freedom = instances * repeats, (instances - 1) * (repeats - 1)
        residual = self._within - cells * spread.sum(axis=(0, 1))
        return ranks, np.maximum(residual, 0) / (cells * freedom or np.inf)
