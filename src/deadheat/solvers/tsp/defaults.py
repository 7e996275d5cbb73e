"""Where the solvers' defaults and ranges on the TSP differ from the catalog's."""

from deadheat.core.parameters import Range
from deadheat.core.runs import Configuration

DEFAULTS: dict[str, Configuration] = {
    "annealing": {"temperature": 0.1, "cooling": 0.1, "sweeps": 10},
    "tabu": {"tenure": 0.03},
    "ils": {"kicks": 1, "tolerance": 0.01},
    "mmas": {"floor": 2.0},
}
RANGES: dict[str, dict[str, Range]] = {}
