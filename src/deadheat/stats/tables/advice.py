"""The designs that would decide the undecided pairs of one class, or all the pairs of a pilot.

The table has a row for each pair, goal and plan:

goal: "winner", or "dead heat" where there is a margin and the difference may be nil.
plan: "cheapest"; and with several instances, the cheapest with the "same runs" as now, and with
no more than the "same instances" in number.
instances, runs, repeats: a fresh experiment that reaches the goal four times in five.
test_runs, cpu_hours, tuning_hours (a part of cpu_hours): its cost for all the class's algorithms.
margin: within which it would show a dead heat as often, if the true difference is nil.
obstacle: why there is no design, and the numbers are NaN. "too few" units to plan from, "all
tied", an "unbounded" interval, or "too large" for the limits of size. Else empty.
"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from deadheat.stats.design import UNITS_TO_PLAN_FROM
from deadheat.stats.errors import Floats, Integers
from deadheat.stats.findings import Findings
from deadheat.stats.power.dead_heats import DeadHeatModel
from deadheat.stats.power.designs import DesignGrid, Designs
from deadheat.stats.power.distributions import POWER
from deadheat.stats.power.wins import WinModel
from deadheat.stats.tables.long_table import table
from deadheat.stats.tables.pairs import units_needed

_PLANS = ("cheapest", "same runs", "same instances")
_NUMBERS = ("instances", "runs", "repeats", "test_runs", "cpu_hours", "tuning_hours", "margin")
_COLUMNS = ("a", "b", "goal", "plan", *_NUMBERS, "obstacle")


def advice(found: Findings, pairwise: pd.DataFrame, is_pilot: bool) -> tuple[pd.DataFrame, Floats]:
    """The table, and for each undecided pair the instances that a win needs with today's runs."""
    verdicts, needed = pairwise["verdict"].to_numpy(), np.full(len(pairwise), np.nan)
    chosen = np.flatnonzero((verdicts == "undecided") | is_pilot)
    if not chosen.size:
        return pd.DataFrame(columns=_COLUMNS), needed
    low, high = (pairwise[f"difference_{end}"].to_numpy()[chosen] for end in ("low", "high"))
    with np.errstate(invalid="ignore"):
        widths = high - low
    numbers, obstacles = _designs(found, chosen, widths)
    if found.index.instances > 1:
        instances = numbers[0, :, 0, _PLANS.index("same runs")]
        needed[chosen] = np.where(verdicts[chosen] == "undecided", instances, np.nan)
    goals, plans = obstacles.shape[1:]
    a, b = found.names.algorithms[found.index.pairs[chosen].T]
    rows = table(
        a=a[:, None, None],
        b=b[:, None, None],
        goal=np.array(["winner", "dead heat"])[:goals, None],
        plan=np.array(_PLANS[:plans]),
        **dict(zip(_NUMBERS, numbers, strict=True)),
        obstacle=obstacles,
    )
    is_shown = np.ones(obstacles.shape, dtype=bool)
    is_shown[:, 1:] = ((verdicts[chosen] != "winner") & (low <= 0) & (high >= 0))[:, None, None]
    return rows[is_shown.ravel()].reset_index(drop=True), needed


def _designs(found: Findings, chosen: Integers, widths: Floats) -> tuple[Floats, NDArray[np.str_]]:
    """The numbers [column, pair, goal, plan], and the obstacles [pair, goal, plan]."""
    grid, margin = DesignGrid(found, units_needed(found)), found.analysis.margin
    shape = len(chosen), 1 if margin is None else 2, 1 if grid.is_single else len(_PLANS)
    runs = grid.runs_made[found.index.pairs[chosen]].min(axis=1)
    units = runs if grid.is_single else np.full(len(chosen), found.index.instances)
    is_few = units.round() < UNITS_TO_PLAN_FROM
    if is_few.all():
        return np.full((len(_NUMBERS), *shape), np.nan), np.full(shape, "too few")
    wins, heats = WinModel(found, grid, chosen), DeadHeatModel(found, grid, chosen, widths)
    smallest = [grid.smallest(lambda designs: wins.chance(designs) >= POWER)]
    obstacles = [np.where(wins.ever_differs, "", "all tied")]
    is_bounded = np.isfinite(widths) & found.has_results[chosen]
    if margin is not None:
        smallest.append(grid.smallest(lambda designs: heats.margin(designs) <= margin))
        obstacles.append(np.where(is_bounded, "", "unbounded"))
    numbers = np.stack([_plans(grid, heats, instances) for instances in smallest], axis=2)
    numbers[-1, ~is_bounded] = np.nan
    known = np.where(is_few, "too few", obstacles).T[:, :, None]
    obstacle = np.where((known == "") & np.isnan(numbers[0]), "too large", known)
    return np.where(obstacle == "", numbers, np.nan), obstacle


def _plans(grid: DesignGrid, heats: DeadHeatModel, instances: Floats) -> Floats:
    """[column, pair, plan], from the `instances` [pair, design] that each design needs."""
    designs = Designs(instances, grid.runs, grid.repeats)
    costs = grid.costs(instances)
    numbers = np.array([*np.broadcast_arrays(*designs), *costs, heats.margin(designs)])
    test_runs, hours, _ = costs
    allowed = [np.isfinite(instances)]
    if not grid.is_single:
        allowed.append(allowed[0] & (grid.runs == grid.present.runs))
        allowed.append(instances <= grid.present.instances)
    prices = np.where(allowed, np.where(hours > 0, hours, test_runs), np.inf)
    best = np.take_along_axis(numbers, prices.argmin(axis=2).T[None], axis=2)
    return np.where(np.any(allowed, axis=2).T, best, np.nan)
