"""Importing this module gives every operation its meaning for the TSP."""

from deadheat.solvers.tsp import ants, candidates, chains, crossover, iteration, ranking
from deadheat.solvers.tsp.state import new_state

__all__ = ["ants", "candidates", "chains", "crossover", "iteration", "new_state", "ranking"]
