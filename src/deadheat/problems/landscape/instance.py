"""A function of a bit string that is a sum of tables, each looked up by a few of the bits."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from deadheat.problems.arrays import Integers, freeze

MAX_SIZE = 1_000_000
MAX_WIDTH = 20
MAX_ENTRIES = 2**24  # in all tables together


@dataclass(frozen=True, eq=False)
class Landscape:
    """An instance of the NK or the trap problem.

    A solution x is `size` bits, and costs Σ_j tables[j, Σ_b x[variables[j, b]] · 2^b].

    No entry is negative, and no table names a variable twice.
    """

    size: int
    variables: NDArray[np.int32]
    tables: Integers

    def __post_init__(self) -> None:
        freeze(self, variables=np.int32, tables=np.int64)
