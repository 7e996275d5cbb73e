"""The arrays of an instance, which no solver may change, and what every problem asks of them."""

import hashlib
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from deadheat.core.errors import DeadheatError

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]

MAX_COST = 2**53  # up to here a float holds every integer, and costs travel as floats


def freeze(instance: object, **types: DTypeLike) -> None:
    """Replace these fields of a frozen dataclass by read-only, C-ordered copies of these types."""
    for name, dtype in types.items():
        if (given := getattr(instance, name)) is not None:
            array = np.array(given, dtype=dtype, order="C")
            array.setflags(write=False)
            object.__setattr__(instance, name, array)


def digest_of(*parts: ArrayLike) -> str:
    digest = hashlib.sha256()
    for part in parts:
        array: NDArray[Any] = np.asarray(part)
        digest.update(np.ascontiguousarray(array, array.dtype.newbyteorder("<")).data)
    return digest.hexdigest()


def check_cost(bound: float, parts: str) -> None:
    if bound >= MAX_COST:
        raise DeadheatError(
            f"a cost could reach {bound:.3g}, but costs are exact only below 2^53 (9e+15). "
            f"Scale {parts} down."
        )
