"""All the operations for NK and trap landscapes. Importing this module registers them."""

from deadheat.solvers.bits import ranking, solutions
from deadheat.solvers.landscape.tables import new_state

__all__ = ["new_state", "ranking", "solutions"]
