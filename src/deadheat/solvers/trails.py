"""Changes to all the trails of an ant system at once."""

from deadheat.solvers.engine.jit import Array, compiled
from deadheat.solvers.engine.run import SearchRun, charge

_TRAILS_PER_WORK = 16


@compiled
def reset(run: SearchRun, trails: Array, level: float) -> None:
    for row in range(trails.shape[0]):
        charge(run, 1 + trails.shape[1] // _TRAILS_PER_WORK)
        for column in range(trails.shape[1]):
            trails[row, column] = level


@compiled
def evaporate(run: SearchRun, trails: Array, share: float, floor: float) -> None:
    for row in range(trails.shape[0]):
        charge(run, 1 + trails.shape[1] // _TRAILS_PER_WORK)
        for column in range(trails.shape[1]):
            trails[row, column] = max(trails[row, column] * (1 - share), floor)
