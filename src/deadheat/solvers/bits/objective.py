"""The functions that a problem on bit strings implements for the type of its objective.

Each of these charges its own work. In Python they do nothing.
"""

# mypy: disable-error-code="empty-body"

from typing import Any

from deadheat.solvers.engine.jit import Array
from deadheat.solvers.engine.run import SearchRun


def evaluate(objective: Any, run: SearchRun, solution: Array) -> int:
    """The cost of a solution, from nothing."""


def add_deltas(objective: Any, run: SearchRun, solution: Array, deltas: Array) -> None:
    """Add to `deltas` what each flip would cost, and get ready for `follow_flip`."""


def follow_flip(
    objective: Any, run: SearchRun, bit: int, value: int, deltas: Array, changed: Array
) -> int:
    """Update the other bits' deltas, now that `bit` has become `value`.

    Lists those bits in `changed`, perhaps more than once, and returns the length of the list.
    """
