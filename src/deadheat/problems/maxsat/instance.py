"""An instance of weighted partial MAX-SAT."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from deadheat.problems.arrays import Integers, freeze

MAX_VARIABLES = 50_000_000
MAX_CLAUSES = 50_000_000


@dataclass(frozen=True, eq=False)
class MaxSatInstance:
    """A formula of weighted clauses, some of which may be hard.

    A solution is a 0 or 1 per variable that satisfies every `hard` clause.

    It costs the `weights` of the clauses that it falsifies, divided by `scale`. Clause c is
    `literals[starts[c]:starts[c + 1]]`, where v asks that `solution[v - 1]` be 1, and −v that it
    be 0. A clause may be empty, repeat a literal, or hold both v and −v. Hard clauses weigh 0.
    """

    variables: int
    literals: NDArray[np.int32]
    starts: Integers
    weights: Integers
    hard: NDArray[np.bool_]
    scale: int = 1

    def __post_init__(self) -> None:
        freeze(self, literals=np.int32, starts=np.int64, weights=np.int64, hard=np.bool_)

    @property
    def size(self) -> int:
        """The length of a solution."""
        return self.variables
