"""The solvers' defaults and ranges on the TSP, where they differ from the catalog's."""

from deadheat.core.parameters import Range
from deadheat.core.runs import Configuration

DEFAULTS: dict[str, Configuration] = {
    "annealing": {"temperature": 0.2, "cooling": 0.05, "sweeps": 2},
    "tabu": {"tenure": 0.35},
    "ils": {"kicks": 1, "tolerance": 0.15, "patience": 10},
    "ea": {"population": 10, "mutation": 2.0},
    "mmas": {"ants": 2, "evaporation": 0.6, "floor": 0.5, "elitism": 0.8},
}
RANGES: dict[str, dict[str, Range]] = {
    "tabu": {"tenure": Range(0.005, 1, log=True)},  # beyond 1, nearly every city is tabu
}
