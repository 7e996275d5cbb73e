"""The solvers' defaults and ranges on landscapes, where they differ from the catalog's."""

from deadheat.core.runs import Configuration
from deadheat.solvers.bits.defaults import RANGES

DEFAULTS: dict[str, Configuration] = {
    "annealing": {"temperature": 0.5, "cooling": 0.15},
    "tabu": {"tenure": 0.05, "aspiration": 30.0},
    "ils": {"kicks": 8, "tolerance": 0.5},
    "ea": {"population": 20},
    "mmas": {"floor": 4.0},
    "fant": {"reinforcement": 1.0},
}

__all__ = ["DEFAULTS", "RANGES"]
