"""Restarted local search: the baseline for whatever steers one."""

from typing import Any, NamedTuple

from deadheat.solvers import operations
from deadheat.solvers.descent import LocalSearch, descend
from deadheat.solvers.engine import driver
from deadheat.solvers.engine.jit import implements
from deadheat.solvers.engine.run import Run


class Settings(NamedTuple):
    local_search: LocalSearch
    scans: int


def workspace(state: Any) -> None:
    return None


@implements(driver.search, Settings)
def search(settings: Settings, state: Any, run: Run, _: None) -> None:
    while True:
        operations.head_start(state, run)
        descend(state, run, settings.local_search, settings.scans)
        run.meter.iterations += 1
        operations.randomize(state, run)
