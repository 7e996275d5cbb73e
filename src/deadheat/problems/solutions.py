"""Checking a solution that should be a permutation, or a string of bits."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def as_permutation(solution: Any, size: int) -> NDArray[np.int64]:
    """`solution` as an array. Raises ValueError unless it holds each of 0 to size − 1 once."""
    values = _as_list(solution, size)
    if values.dtype.kind not in "iu":
        raise ValueError(f"the solution has entries that are not integers below {size}")
    distinct = set(values.tolist())
    if len(distinct) < size:
        raise ValueError("the solution is not a permutation: it repeats an entry")
    if min(distinct) < 0 or max(distinct) >= size:
        raise ValueError(
            "the solution is not a permutation: an entry is out of range "
            "(Python counts from 0, and a `solution` line from 1)"
        )
    return values.astype(np.int64, copy=False)


def as_bits(solution: Any, size: int) -> NDArray[np.bool_]:
    """`solution` as an array. Raises ValueError unless it is `size` times a 0 or a 1."""
    values = _as_list(solution, size)
    if values.dtype.kind not in "biuf" or not ((values == 0) | (values == 1)).all():
        raise ValueError("the solution has entries other than 0 and 1")
    return values.astype(np.bool_)


def _as_list(solution: Any, size: int) -> NDArray[Any]:
    try:
        values = np.asarray(solution)
    except ValueError:  # ragged
        values = None
    if values is None or values.ndim != 1:
        raise ValueError(f"the solution is not a flat list of {size} integers")
    if len(values) != size:
        raise ValueError(f"the solution has {len(values)} entries, but the size is {size}")
    return values
