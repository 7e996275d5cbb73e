"""The operations that an algorithm may use. Each problem defines them with `implements`.

A state is a named tuple of arrays. Algorithms read only two of them: `solution`, and `cost`, whose
one entry is that solution's cost. A move is an integer that only the problem understands.
Operations charge their own work. In Python they do nothing. One more, `copy_best`, is in `run.py`.

For Python's side, a state has `trail_shape`, and may have `scale`, by which its costs are divided
for the user; `infeasible`, the least cost that means a broken constraint; and `unbeatable`, a bound
on the cost, at which a run ends.
"""

# mypy: disable-error-code="empty-body"

from typing import Any

from deadheat.solvers.engine.jit import Array
from deadheat.solvers.engine.run import SearchRun

NO_MOVE = -1
LAST_DATE = 2**30
"""Iterations up to this one, plus any tenure, fit the problem's dates."""


def randomize(state: Any, run: SearchRun) -> None:
    """Take a solution uniformly at random. This alone works before `set_up`."""


def set_up(state: Any, run: SearchRun) -> None:
    """Derive from the instance what the other operations need."""


def head_start(state: Any, run: SearchRun) -> None:
    """Turn the random solution just drawn into a better start, if there is a cheap way."""


def recombine(state: Any, run: SearchRun, mother: Array, father: Array) -> None:
    """Take a random child that has all that its parents share."""


def same(state: Any, run: SearchRun, other: Array) -> bool:
    """Whether this is the state's solution, however it is written."""


# Moves, one at a time


def count_moves(state: Any) -> int:
    """The size of the neighbourhood."""


def start_moves(state: Any, run: SearchRun) -> None:
    """Get ready for the operations of this group on a new solution."""


def move_at(state: Any, index: int) -> int:
    """The moves in their present order."""


def draw_move(state: Any, run: SearchRun, drawn: int) -> int:
    """A random move other than the `drawn` ones since `drawn` was last 0."""


def delta(state: Any, run: SearchRun, move: int) -> int:
    """What the move would add to the cost."""


def apply(state: Any, run: SearchRun, move: int) -> None:
    """Make the move."""


def improve(state: Any, run: SearchRun) -> bool:
    """Lower the cost by a move, or a chain of them, near the latest changes. False if none does."""


def kick(state: Any, run: SearchRun) -> None:
    """Make a small random change, whatever it costs."""


def checkpoint(state: Any, run: SearchRun) -> None:
    """Remember the solution."""


def roll_back(state: Any, run: SearchRun) -> None:
    """Undo all moves and kicks since the checkpoint, which stays."""


# The best of all moves. Between two moves, one of the two `best_` operations must be called.


def start_ranking(state: Any, run: SearchRun) -> None:
    """Get ready, after `start_moves`, for the operations below."""


def best_improving_move(state: Any, run: SearchRun) -> int:
    """The move that lowers the cost most, or NO_MOVE."""


def apply_ranked(state: Any, run: SearchRun, move: int) -> None:
    """Make the move, and keep the ranking."""


def clear_dates(state: Any, run: SearchRun) -> None:
    """Give every move a date that is not after 0. A move is tabu up to its date."""


def best_allowed_move(state: Any, run: SearchRun, before: int, below: int) -> int:
    """The best move with a date less than `before` or a delta less than `below`, or NO_MOVE.

    `below` is at most 0.
    """


def earliest_date(state: Any, run: SearchRun) -> int:
    """The least date of any move."""


def forbid_return(state: Any, run: SearchRun, move: int, date: int, other_date: int) -> None:
    """Make it tabu to undo the move just made. A move with two parts uses a date for each."""


# Construction. Trails are a matrix of weights, one for each component that a solution may have.


def construct(state: Any, run: SearchRun, trails: Array, greed: float) -> None:
    """Take a random solution, choosing its components in proportion to their trails.

    Where a component has a cost of its own, its trail is divided by that cost to the power `greed`.
    """


def deposit(state: Any, run: SearchRun, trails: Array, solution: Array, amount: float) -> None:
    """Add to the trail of each component of a solution."""
