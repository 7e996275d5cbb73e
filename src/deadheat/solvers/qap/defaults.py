"""The solvers' defaults and ranges on the QAP, where they differ from the catalog's."""

from deadheat.core.parameters import Range
from deadheat.core.runs import Configuration

DEFAULTS: dict[str, Configuration] = {
    "fant": {"local_search": "first"},
    "ea": {"local_search": "best", "population": 20},
    "local-search": {"local_search": "best"},
    "mmas": {"local_search": "best"},
}
RANGES: dict[str, dict[str, Range]] = {}
