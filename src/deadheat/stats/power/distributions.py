"""Two pieces of sampling theory that the models of wins and of dead heats share."""

import numpy as np
from scipy.special import gammainc, gammaincinv

from deadheat.stats.errors import Floats

POWER = 0.8
"""The chance with which an advised design reaches its verdict."""


def t_quantile(normal: Floats | float, freedom: Floats) -> Floats:
    """Student's quantile with the tail of this normal one: far quicker than the exact function."""
    freedom = np.maximum(freedom, 3)
    return np.asarray(np.sqrt(freedom * np.expm1(normal**2 * (freedom - 1.5) / (freedom - 1) ** 2)))


@np.errstate(divide="ignore", invalid="ignore")
def excess_variance(variance: Floats, noise: Floats, freedom: float) -> Floats:
    """How far a true variance lies above `noise`, given its estimate: the posterior median.

    The plain difference is often 0 by chance, which would promise that runs alone can do anything.
    """
    shape = freedom / 2
    variance = np.maximum(variance, noise / 10)
    below = gammainc(shape, shape * variance / noise)
    median = shape * variance / gammaincinv(shape, below / 2)
    return np.where(below > 0, np.maximum(median - noise, 0), 0.0)
