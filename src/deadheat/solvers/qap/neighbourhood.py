"""All the operations for the QAP. Importing this module registers them."""

from deadheat.solvers.qap import iteration, ranking, solutions, swaps
from deadheat.solvers.qap.state import new_state

__all__ = ["iteration", "new_state", "ranking", "solutions", "swaps"]
