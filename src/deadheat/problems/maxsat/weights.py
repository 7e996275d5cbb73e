"""The weights of a wcnf file, as integers that add up exactly."""

from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

from deadheat.core.errors import DeadheatError
from deadheat.problems.arrays import Integers, check_cost
from deadheat.problems.maxsat.clauses import HARD
from deadheat.problems.maxsat.instance import MaxSatInstance

MAX_DECIMALS = 9
MAX_PENALTY = 2**62  # solvers give a hard clause more weight than all soft ones together


def hard_clauses(given: NDArray[Any], top: float) -> NDArray[np.bool_]:
    if given.min() >= top and given.max() > top:
        raise DeadheatError(
            f"the header's top weight is {top:.16g}, so every clause is hard, though they weigh "
            f"up to {given.max()}. Make it the weight of the hard clauses."
        )
    return np.asarray((given == HARD) | (given >= top))


def exact_weights(given: NDArray[Any], hard: NDArray[np.bool_]) -> tuple[Integers, int]:
    """The soft weights times the least power of ten that makes them whole, and that power."""
    soft = np.where(hard, 0, given).astype(np.float64)
    scale = _scale(soft)
    whole = np.rint(soft * scale)
    total = whole.sum()
    check_cost(total, "the weights" if scale == 1 else "the number of decimals in the weights")
    if (int(total) + 1) * (int(hard.sum()) + 1) >= MAX_PENALTY:
        raise DeadheatError(
            f"the total soft weight, {total:.3g}, times the {hard.sum()} hard clauses passes 2^62, "
            "so a solver's penalties could overflow. Scale the weights down."
        )
    return whole.astype(np.int64), scale


def spelt_weights(instance: MaxSatInstance) -> tuple[list[object], int]:
    """Each clause's weight as a file gives it, and the top weight."""
    top = int(instance.weights.sum()) // instance.scale + 1
    weights = np.where(instance.hard, top * instance.scale, instance.weights).tolist()
    if instance.scale > 1:
        weights = [f"{Decimal(weight) / instance.scale:f}" for weight in weights]
    return weights, top


def _scale(weights: NDArray[np.float64]) -> int:
    for decimals in range(MAX_DECIMALS + 1):
        scale: int = 10**decimals
        if (is_whole := np.rint(weights * scale) / scale == weights).all():
            return scale
    clause = is_whole.argmin()
    raise DeadheatError(
        f"clause {clause + 1} weighs {weights[clause]}, but costs are kept exact, so a weight may "
        f"have at most {MAX_DECIMALS} decimals. Round the weights."
    )
