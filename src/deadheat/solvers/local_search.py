"""Restarted local search: the baseline for the solvers that use a local search."""

from typing import Any, NamedTuple

from deadheat.solvers import operations
from deadheat.solvers.descent import LocalSearch, descend
from deadheat.solvers.engine import driver
from deadheat.solvers.engine.jit import implements
from deadheat.solvers.engine.run import SearchRun


class Settings(NamedTuple):
    """The parameters of `local-search`."""

    local_search: LocalSearch
    scans: int


def workspace(state: Any) -> None:
    return None


@implements(driver.search, Settings)
def search(settings: Settings, state: Any, run: SearchRun, _: None) -> None:
    while True:
        operations.head_start(state, run)
        descend(state, run, settings.local_search, settings.scans)
        run.meter.iterations += 1
        operations.randomize(state, run)
