"""Importing this module gives every operation its meaning for NK and trap landscapes."""

from deadheat.solvers.bits import ranking, solutions
from deadheat.solvers.landscape.tables import new_state

__all__ = ["new_state", "ranking", "solutions"]
