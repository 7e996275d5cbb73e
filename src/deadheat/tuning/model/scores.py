"""Scores: runs on one scale, whatever their instances', by rank and by gap to the median."""

import numpy as np
from scipy.special import ndtri

from deadheat.stats.errors import Floats
from deadheat.stats.ranks import mid_ranks

WORST_GAP = 200.0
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


class Gaps:
    """A conversion of errors into scores, one round after another."""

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
