"""Random search: the baseline for everything."""

from typing import Any, NamedTuple

from deadheat.solvers import operations
from deadheat.solvers.engine import driver
from deadheat.solvers.engine.jit import implements
from deadheat.solvers.engine.run import SearchRun, record


class Settings(NamedTuple):
    """The parameters of `random`, which has none."""


def workspace(state: Any) -> None:
    return None


@implements(driver.search, Settings)
def search(settings: Settings, state: Any, run: SearchRun, _: None) -> None:
    while True:
        operations.randomize(state, run)
        record(run, state)
        run.meter.iterations += 1
