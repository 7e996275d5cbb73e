"""Whether other papers' results are on the costs' scale, as a column of gaps in per cent is not."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

from deadheat.core.errors import DeadheatError

NEAR = 5
"""Values this close are never on different scales, as errors of 1e-8 and 0.1 are not."""


def check_scale(
    path: Path,
    rows: Iterable[tuple[str, str, float]],
    maximize: bool,
    references: Mapping[str, float],
    best_runs: Mapping[str, float],
) -> None:
    """Refuse a method that is off the scale on most instances. All values have the user's sign.

    An instance's scale is its reference, or else its best run.
    """
    by_method = defaultdict(list)
    for instance, method, value in rows:
        is_given = math.isfinite(references.get(instance, math.nan))
        cost = (references if is_given else best_runs).get(instance, math.nan)
        if math.isfinite(cost) and math.isfinite(value):
            by_method[method].append((instance, value, cost, is_given))
    for method, cases in by_method.items():
        off = [case for case in cases if _is_off(*case[1:], maximize)]
        if 2 * len(off) > len(cases):
            instance, value, cost, is_given = off[0]
            raise DeadheatError(
                f"{path}: the column {method!r} is not on the costs' scale on {len(off)} of "
                f"{len(cases)} instances, as if it held gaps, times or the other sign. For "
                f"{instance!r} it has {value:.12g}, and the best "
                f"{'known' if is_given else 'run'} has {cost:.12g}. "
                "Give costs in its place, or leave it out."
                + ("" if is_given else " If these are costs, give references that show it.")
            )


def _is_off(value: float, cost: float, is_given: bool, maximize: bool) -> bool:
    """A method may be far worse than the best known, but hardly twice as good."""
    if cost == 0 or abs(value - cost) <= NEAR:
        return False
    share = abs(value / cost)
    if value * cost < 0 and 0.5 <= share <= 2:  # the other sign
        return True
    if is_given and (value > cost) == maximize:
        return not 0.5 <= share <= 2
    return share < 0.1 or (is_given and share > 100)
