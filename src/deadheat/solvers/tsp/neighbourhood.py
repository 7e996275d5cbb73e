"""Importing this module gives every operation its meaning for the TSP."""

from deadheat.solvers.tsp import candidates, chains, iteration, moves, ranking, solutions
from deadheat.solvers.tsp.state import new_state

__all__ = ["candidates", "chains", "iteration", "moves", "new_state", "ranking", "solutions"]
