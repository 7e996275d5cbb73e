"""The bars of a rank diagram: groups of algorithms among which no pair has a winner.

Algorithms are numbered from the best mean rank. Pairs are tested one by one, so 0 may be undecided
against 2 and yet beat 1, and a group may have gaps.
"""

import numpy as np
from numpy.typing import NDArray

Bar = list[int]


def bars(undecided: NDArray[np.bool_]) -> list[Bar]:
    """Groups that hold every `undecided` [algorithm, algorithm] pair, and no other pair.

    Each starts from the first algorithm with a pair left, and takes in whichever adds most pairs.
    """
    uncovered, groups = undecided.copy(), []
    while uncovered.any():
        first = int(uncovered.any(axis=1).argmax())
        group, fits, gains = [first], undecided[first].copy(), uncovered[first].astype(int)
        while fits.any():
            member = int(np.where(fits, gains, -1).argmax())
            group.append(member)
            fits &= undecided[member]
            gains += uncovered[member]
        uncovered[np.ix_(group, group)] = False
        groups.append(sorted(group))
    return groups


def lanes(groups: list[Bar]) -> list[list[Bar]]:
    """The bars side by side, in as few lanes as keep them from touching."""
    packed: list[list[Bar]] = []
    for group in sorted(groups, key=lambda group: (group[0], group[-1])):
        if free := next((lane for lane in packed if lane[-1][-1] < group[0]), None):
            free.append(group)
        else:
            packed.append([group])
    return packed
