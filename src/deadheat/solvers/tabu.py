"""Robust tabu search (Taillard 1991): random tenures, and a push towards long-neglected moves."""

from enum import IntEnum
from typing import Any, NamedTuple

from deadheat.solvers import operations
from deadheat.solvers.engine import driver
from deadheat.solvers.engine.jit import implements, inlined
from deadheat.solvers.engine.rng import uniform
from deadheat.solvers.engine.run import SearchRun, record

_LEAST_TENURE = 2.0  # a share that suits large instances would forbid nothing on small ones


class Spread(IntEnum):
    """The distributions that a tenure may be drawn from."""

    NARROW = 0
    SKEWED = 1


class Settings(NamedTuple):
    """The parameters of `tabu`."""

    tenure: float
    spread: Spread
    aspiration: float


def workspace(state: Any) -> None:
    return None


@implements(driver.search, Settings)
def search(settings: Settings, state: Any, run: SearchRun, _: None) -> None:
    tenure = max(settings.tenure * len(state.solution), _LEAST_TENURE)
    neglect = int(settings.aspiration * operations.count_moves(state))
    operations.head_start(state, run)
    operations.start_moves(state, run)
    operations.start_ranking(state, run)
    while True:
        operations.clear_dates(state, run)
        earliest = -operations.LAST_DATE  # a lower bound: every new date is `now` or later
        for now in range(1, operations.LAST_DATE):
            overdue = now - neglect
            if earliest < overdue:
                earliest = min(operations.earliest_date(state, run), now)
            before = overdue if earliest < overdue else now
            to_best = run.meter.best_cost - state.cost[0]
            move = operations.best_allowed_move(state, run, before, to_best)
            if move != operations.NO_MOVE:
                operations.apply_ranked(state, run, move)
                record(run, state)
                date = now + _draw_tenure(run, tenure, settings.spread)
                other_date = now + _draw_tenure(run, tenure, settings.spread)
                operations.forbid_return(state, run, move, date, other_date)
            run.meter.iterations += 1


@inlined
def _draw_tenure(run: SearchRun, mean: float, spread: Spread) -> int:
    u = uniform(run)
    factor = 0.9 + 0.2 * u if spread == Spread.NARROW else 4 * u * u * u
    return int(mean * factor)
