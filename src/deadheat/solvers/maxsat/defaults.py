"""The solvers' defaults and ranges on MAX-SAT, where they differ from the catalog's."""

from deadheat.core.runs import Configuration
from deadheat.solvers.bits.defaults import RANGES

DEFAULTS: dict[str, Configuration] = {
    "annealing": {"temperature": 0.3},
    "tabu": {"tenure": 0.06},
    "ils": {"kicks": 5, "tolerance": 0.8, "patience": 10},
    "ea": {"population": 12},
    "mmas": {"floor": 8.0},
    "fant": {"reinforcement": 1.0},
}

__all__ = ["DEFAULTS", "RANGES"]
