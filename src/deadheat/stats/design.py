"""The least numbers of instances and runs that allow a verdict. Needs no numpy."""

from itertools import count
from math import comb

REPEATS_NEEDED = 5
"""From this many repeated tunings, a verdict concerns the algorithms under their tuners."""


def instances_needed(algorithms: int, alpha: float) -> int:
    """The fewest instances on which winning every one names a winner."""
    return next(n for n in count(1) if _is_enough(2**n, algorithms, alpha))


def runs_needed(algorithms: int, alpha: float) -> int:
    """The fewest runs of each algorithm on one instance that can name a winner."""
    return next(n for n in count(1) if _is_enough(comb(2 * n, n), algorithms, alpha))


def _is_enough(outcomes: int, algorithms: int, alpha: float) -> bool:
    """The two most lopsided of all equally likely outcomes must fit in one pair's share."""
    return 2 * comb(algorithms, 2) / outcomes <= alpha
