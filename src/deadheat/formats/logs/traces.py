"""From logged rows, in any order, to each run's improvements within the budget."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from deadheat.core.errors import DeadheatError
from deadheat.core.runs import Effort
from deadheat.formats.logs.log import name_run
from deadheat.formats.question import Question


def improvements_of(steps: pd.DataFrame, effort: Effort, budgets: np.ndarray) -> pd.DataFrame:
    """`steps` has row (the run), a cost to minimise, and the clocks. `budgets` are by run."""
    keys = [("row", "ascending"), (effort, "ascending"), ("cost", "descending")]
    order = pc.sort_indices(
        pa.table({key: steps[key].to_numpy() for key, _ in keys}), keys
    ).to_numpy()
    in_time = steps[effort] <= budgets[steps["row"]]
    order = order[(in_time & np.isfinite(steps["cost"])).to_numpy()[order]]
    run = steps["row"].to_numpy()[order]
    best = pd.Series(steps["cost"].to_numpy()[order], copy=False).groupby(run).cummin().to_numpy()
    improves = (np.diff(run, prepend=-1) != 0) | (np.diff(best, prepend=np.inf) < 0)
    return steps.iloc[order[improves]].reset_index(drop=True)


def check_traces(steps: pd.DataFrame, runs: pd.DataFrame, effort: Effort, maximize: bool) -> None:
    """Refuse logs that read well as something else than what they were said to be."""
    solved = np.flatnonzero(np.isfinite(steps["cost"]))
    written = solved[np.argsort(steps["row"].to_numpy()[solved], kind="stable")]
    run, cost, clock = (steps[column].to_numpy()[written] for column in ("row", "cost", effort))
    same_run, wait, change = np.diff(run) == 0, np.diff(clock), np.diff(cost)
    onward, back = same_run & (wait > 0), same_run & (wait < 0)
    if (change[onward] > 0).any():
        if (change[onward] >= 0).all() and len(set(run[1:][onward & (change > 0)])) > len(runs) / 2:
            _refuse_direction(maximize)
        return
    # Rows in order, each better than the last, until the clock starts again with other costs.
    if onward.sum() >= 2 * back.sum():
        for row in np.unique(run[2:][back[:-1] & onward[1:]])[:100]:
            own = run == row
            if (np.diff(cost[own][np.lexsort((-cost[own], clock[own]))]) > 0).any():
                raise DeadheatError(
                    f"the clock of {name_run(runs.iloc[row])} starts again partway, as if two "
                    "runs had one number. Number them apart or, if it is one run, sort its rows."
                )


def _refuse_direction(maximize: bool) -> None:
    trend, better = ("fall", "lower") if maximize else ("rise", "higher")
    raise Question(
        f"the values only ever {trend} within a run, so no run would improve on its first.",
        {f"{better} is better": {"maximize": not maximize}},
    )
