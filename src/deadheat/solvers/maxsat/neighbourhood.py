"""All the operations for MAX-SAT. Importing this module registers them."""

from deadheat.solvers.bits import ranking, solutions
from deadheat.solvers.maxsat import flips
from deadheat.solvers.maxsat.clauses import new_state

__all__ = ["flips", "new_state", "ranking", "solutions"]
