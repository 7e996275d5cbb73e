"""Importing this module gives every operation its meaning for the QAP."""

from deadheat.solvers.qap import iteration, ranking, solutions, swaps
from deadheat.solvers.qap.state import new_state

__all__ = ["iteration", "new_state", "ranking", "solutions", "swaps"]
