"""The solvers' ranges on all bit strings, where they differ from the catalog's."""

from deadheat.core.parameters import Range

RANGES = {
    "tabu": {"tenure": Range(0.0001, 1, log=True)},
    "mmas": {"floor": Range(0.1, 50, log=True)},
}
