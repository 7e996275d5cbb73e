"""Random k-SAT: each clause has k different variables, and is drawn regardless of the others."""

import math
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from deadheat.core.errors import DeadheatError
from deadheat.problems import settings
from deadheat.problems.arrays import Integers
from deadheat.problems.maxsat import dimacs
from deadheat.problems.maxsat.instance import MaxSatInstance
from deadheat.problems.subsets import random_subsets

_MAX_VARIABLES = 10**7
_MAX_LITERALS = 3 * 10**7
_MAX_K = 30
_MAX_WEIGHT = 10**6

# The clauses per variable at which large formulas stop being satisfiable.
_THRESHOLDS = {2: 1.0, 3: 4.26, 4: 9.93, 5: 21.12, 6: 43.37, 7: 87.79}


def uniform(
    path: Path,
    rng: np.random.Generator,
    *,
    variables: int,
    clauses: int | None = None,
    ratio: float | None = None,
    k: int = 3,
    largest_weight: int = 1,
) -> None:
    variables, chosen = _draw_variables(rng, variables, clauses, ratio, k)
    is_positive = rng.random(chosen.shape) < 0.5
    _write(path, rng, variables, chosen, is_positive, largest_weight)


def planted(
    path: Path,
    rng: np.random.Generator,
    *,
    variables: int,
    clauses: int | None = None,
    ratio: float | None = None,
    k: int = 3,
    largest_weight: int = 1,
    q: float = 1.0,
) -> float:
    """A hidden assignment satisfies every clause, so the optimum is 0.

    A clause in which it makes t literals true has a chance in proportion to q^t, so that a low q
    keeps the signs from giving it away (Jia, Moore and Strain 2005).
    """
    variables, chosen = _draw_variables(rng, variables, clauses, ratio, k)
    q = settings.number("q", q, 0.01, 1)
    count, k = chosen.shape

    odds = np.array([math.comb(k, true) * q**true for true in range(1, k + 1)])
    true_literals = 1 + rng.choice(k, (count, 1), p=odds / odds.sum())
    is_true = rng.permuted(np.arange(k) < true_literals, axis=1)
    hidden = rng.random(variables) < 0.5
    _write(path, rng, variables, chosen, hidden[chosen] == is_true, largest_weight)
    return 0.0


def _draw_variables(
    rng: np.random.Generator, variables: int, clauses: int | None, ratio: float | None, k: int
) -> tuple[int, Integers]:
    variables = settings.integer("variables", variables, 1, _MAX_VARIABLES)
    k = settings.integer("k", k, 1, min(variables, _MAX_K))
    if clauses is not None and ratio is not None:
        raise DeadheatError("both clauses and ratio are given. Keep one.")
    if clauses is None:
        if ratio is None and (ratio := _THRESHOLDS.get(k)) is None:
            raise DeadheatError(f"k is {k}, for which ratio has no default. Give ratio or clauses.")
        clauses = max(1, round(settings.number("ratio", ratio, 0.01, 10**6) * variables))
    count = settings.integer("the number of clauses", clauses, 1, _MAX_LITERALS // k)
    return variables, random_subsets(rng, count, k, variables)


def _write(
    path: Path,
    rng: np.random.Generator,
    variables: int,
    chosen: Integers,
    is_positive: NDArray[np.bool_],
    largest_weight: int,
) -> None:
    largest = settings.integer("largest_weight", largest_weight, 1, _MAX_WEIGHT)
    count, k = chosen.shape
    instance = MaxSatInstance(
        variables,
        literals=np.where(is_positive, chosen + 1, -chosen - 1).ravel(),
        starts=k * np.arange(count + 1),
        weights=rng.integers(1, largest, size=(count,), endpoint=True),
        hard=np.zeros(count, dtype=bool),
    )
    dimacs.write(path, instance)
