"""The arrays of a search on bit strings. Only `objective` differs from problem to problem."""

from collections.abc import Callable
from typing import Any, NamedTuple, cast

import numpy as np

from deadheat.solvers.engine.jit import Array, inlined
from deadheat.solvers.vectors import LANES

unsigned = cast(Callable[[int], int], np.uint32)
"""An index without a sign spares numba a test at each use."""

_COUNTERS = np.dtype(
    [
        ("stale", np.int64),  # whether `deltas` belong to an earlier solution
        ("flips", np.int64),
        ("flips_at_best", np.int64),
        ("flips_at_checkpoint", np.int64),
        ("unscanned", np.int64),  # whether the queue belongs to an earlier solution
        ("head", np.int64),
        ("tail", np.int64),
        ("pending", np.int64),  # how many leaves in `changed` the trees have yet to take in
        ("today", np.int64),  # every bit with an earlier date is free
    ]
)

# The roots of the three trees in `Ranking.nodes`
FREE, TABU, DATES = 1, 2, 3


class Ranking(NamedTuple):
    """Trees whose node i holds the least of nodes 8i to 8i + 7, and a calendar of the tabu bits."""

    nodes: Array
    width: int  # bit b is leaf `root * width + b` of a tree
    ceiling: int  # above any delta or date
    leaves: Array  # where each bit's delta is: in the FREE tree or in the TABU tree
    tie_orders: Array  # orders of the lanes, to break ties: 8 × rank + lane
    links: Array  # rings, one for each day of the calendar: the bits come first, then the days


class State(NamedTuple):
    """A bit string being searched, with its cost and the delta of each flip."""

    solution: Array
    cost: Array
    objective: Any
    counters: Any
    deltas: Array
    changed: Array  # the bits whose deltas the last flip changed
    order: Array
    proposal: Array  # a solution that is being put together
    history: Array  # a ring of the latest flips
    saved: Array  # the solution at the checkpoint
    queue: Array  # a ring of the bits whose flips may improve
    queued: Array
    ranking: Ranking
    scale: int
    infeasible: int
    unbeatable: int

    @property
    def trail_shape(self) -> tuple[int, int]:
        return len(self.solution), 2


@inlined
def remoteness(state: State) -> int:
    """The further work that a read at a random place costs, as the state outgrows the caches."""
    return min(len(state.solution) >> 14, 6)


def entry_type(largest: float) -> Any:
    """32 bits where they will do, which halves the memory that a flip touches."""
    return np.int32 if largest < np.iinfo(np.int32).max else np.int64


def state_for(objective: Any, size: int, entry: Any, most_changed: int, **properties: int) -> State:
    """`entry` must hold any delta, and `follow_flip` may list up to `most_changed` bits."""
    ring = 1 << size.bit_length()
    return State(
        solution=np.zeros(size, np.uint8),
        cost=np.zeros(1, np.int64),
        objective=objective,
        counters=np.zeros(1, _COUNTERS)[0],
        deltas=np.zeros(size, entry),
        changed=np.zeros(most_changed + 2 * size + 8, np.uint32),  # the ranking adds to the list
        order=np.zeros(size, np.uint32),
        proposal=np.zeros(size, np.uint8),
        history=np.zeros(max(ring // 8, 16), np.uint32),  # beyond that, copying is quicker
        saved=np.zeros(size, np.uint8),
        queue=np.zeros(ring, np.uint32),
        queued=np.zeros(size, np.uint8),
        ranking=_new_ranking(size, entry, ring),
        **properties,
    )


def _new_ranking(size: int, entry: Any, days: int) -> Ranking:
    width, lanes = LANES, np.arange(LANES)
    while width < size:
        width *= LANES
    ranks = [(odd * lanes + shift) % LANES for odd in range(1, LANES, 2) for shift in lanes]
    return Ranking(
        nodes=np.zeros((DATES + 1) * width, entry),
        width=width,
        ceiling=int(np.iinfo(entry).max),
        leaves=np.zeros(size, np.uint32),
        tie_orders=(np.array(ranks) * LANES + lanes).astype(entry),
        links=np.zeros(size + days, [("next", np.uint32), ("previous", np.uint32)]),
    )


def group_by(keys: Array, count: int) -> tuple[Array, Array]:
    """The places of `keys` in ascending order of key, and where each key's run of them starts."""
    starts = np.zeros(count + 1, np.uint32)
    starts[1:] = np.bincount(keys, minlength=count).cumsum()
    packed = keys.astype(np.int64) << 32 | np.arange(len(keys))  # far quicker than a stable argsort
    return np.sort(packed).astype(np.uint32), starts
