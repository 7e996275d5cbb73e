"""Many small random subsets at once, for the generators of clauses and of landscapes."""

import numpy as np

from deadheat.problems.arrays import Integers


def random_subsets(rng: np.random.Generator, count: int, k: int, among: int) -> Integers:
    """`count` rows of `k` different numbers below `among`, by Floyd's method, in random order."""
    chosen = np.empty((count, k), dtype=np.int64)
    for column, highest in enumerate(range(among - k, among)):
        drawn = rng.integers(highest, size=count, endpoint=True)
        is_taken = (chosen[:, :column] == drawn[:, None]).any(axis=1)
        chosen[:, column] = np.where(is_taken, highest, drawn)
    return rng.permuted(chosen, axis=1)
