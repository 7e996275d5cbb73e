"""Costs as scores, which depend on ranks alone and so suit instances of any scale."""

import numpy as np
from scipy.special import ndtri

from deadheat.stats.ranks import mid_ranks
from deadheat.tuning.sampling import Floats

_DRAWS = 100


def normal_scores(count: int) -> Floats:
    """Blom's approximation to the expected order statistics of a normal sample."""
    return np.asarray(ndtri((np.arange(count) + 0.625) / (count + 0.25)))


def expected_scores(mean: Floats, covariance: Floats, rng: np.random.Generator) -> Floats:
    """The expected order statistics of one run of each configuration, under the model.

    Normal scores would give a round of near equals as wide a spread as a round of random
    configurations. These keep all rounds on one scale.
    """
    factor = np.linalg.cholesky(covariance)
    draws = rng.normal(size=(_DRAWS, len(mean))) @ factor.T
    ordered = np.sort(np.vstack([mean + draws, mean - draws]), axis=1).mean(axis=0)
    return np.asarray(ordered)


def scores_of(costs: Floats, by_rank: Floats) -> Floats:
    """The score of each of `costs[block, configuration]`, by its rank within its block."""
    return np.asarray(np.interp(mid_ranks(costs) - 1, np.arange(len(by_rank)), by_rank))
