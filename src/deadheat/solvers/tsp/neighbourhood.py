"""All the operations for the TSP. Importing this module registers them."""

from deadheat.solvers.tsp import ants, candidates, chains, crossover, iteration, ranking
from deadheat.solvers.tsp.state import new_state

__all__ = ["ants", "candidates", "chains", "crossover", "iteration", "new_state", "ranking"]
