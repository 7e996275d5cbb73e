"""Operations on matrices that the QAP's generators share."""

import numpy as np

from deadheat.problems.qap.instance import Matrix

MAX_ENTRY = 50_000  # keeps every cost exact at the largest size


def mirrored(matrix: Matrix) -> Matrix:
    """The symmetric matrix with this upper triangle and a zero diagonal."""
    upper = np.triu(matrix, 1)
    return upper + upper.T


def without_diagonal(matrix: Matrix) -> Matrix:
    return np.triu(matrix, 1) + np.tril(matrix, -1)
