"""A long trace, cut down to what a comparison over time can tell apart."""

from bisect import bisect_right

from deadheat.core.runs import Effort, Trace

KEPT_WHOLE = 1000
RESOLUTION = 0.01


def thinned(trace: Trace, effort: Effort) -> Trace:
    """The first and last improvements stay. Any other goes only if a better one that stays came
    within RESOLUTION of its effort, so no cost seems to be reached earlier, or much later."""
    spent = trace.efforts(effort)
    if len(spent) <= KEPT_WHOLE:
        return trace
    kept = [0]
    while (following := kept[-1] + 1) < len(spent):
        kept.append(bisect_right(spent, spent[following] * (1 + RESOLUTION), following + 1) - 1)
    return Trace(*([column[row] for row in kept] for column in trace))
