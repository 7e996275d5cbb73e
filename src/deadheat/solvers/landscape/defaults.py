"""Where the solvers' defaults and ranges on landscapes differ from the catalog's."""

from deadheat.core.parameters import Range
from deadheat.core.runs import Configuration

DEFAULTS: dict[str, Configuration] = {"tabu": {"tenure": 0.05}}
RANGES: dict[str, dict[str, Range]] = {"tabu": {"tenure": Range(0.0001, 1, log=True)}}
