"""The one shape that every format is brought into."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from deadheat.core.runs import Effort, Objective, Status

RUN_KEY = ["class", "algorithm", "repeat", "instance", "run"]
NAMES = [*RUN_KEY, "logged_status", "answer", "run_id"]
CLOCKS: tuple[Effort, ...] = ("cpu_seconds", "work", "elapsed_seconds")
STATUSES = list(Status)
OK = STATUSES.index(Status.OK)

_DEFAULTS: dict[str, Any] = {
    **{"class": "all", "repeat": "1", "instance": "instance", "run": "1"},
    **dict.fromkeys(NAMES[len(RUN_KEY) :], ""),
    **dict.fromkeys((*CLOCKS, "best_known", "budget"), np.nan),
    "status": np.int8(OK),
    "blank": False,
    "proven": False,
}


@dataclass(frozen=True)
class Log:
    """The rows of one file, and a sentence on its `meaning`.

    `rows` has NAMES as categories, `status` as a position in STATUSES, cost, best_known, proven,
    budget, CLOCKS, and `blank` for an empty cell that may be a run not made. Where runs are not
    `numbered` by the user, their numbers mean nothing in another log. In a log of `totals`, as
    deadheat's runs.csv is, the clocks say what a run spent. The later fields are set where the
    file states them.

    In a log of times to solve, the cost is that time, and `rows` also has the `evidence` that the
    run solved its instance. `penalty` is the k of a column headed PARk.

    `columns` has the algorithm of each column of a wide table, and `says_means` whether the
    table calls its results means. A log `has_ends` if it is known to say where each run stopped.
    """

    name: str
    meaning: str
    rows: pd.DataFrame
    numbered: bool
    totals: bool = False
    maximize: bool | None = None
    effort: Effort | None = None
    budget: float | None = None
    objective: Objective = "cost"
    penalty: float | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    says_means: bool = False
    has_ends: bool = False


def log_rows(columns: Mapping[str, Any]) -> pd.DataFrame:
    """A log's rows from the columns that it has. A single name stands for a column of it."""
    length = len(columns["cost"])
    rows = {**_DEFAULTS, **columns}
    for key in NAMES:
        if isinstance(rows[key], str):
            rows[key] = pd.Categorical.from_codes(np.zeros(length, np.int8), [rows[key]])
    return pd.DataFrame(rows, copy=False)


def as_names(numbers: np.ndarray) -> pd.Categorical:
    return pd.Categorical(numbers).rename_categories(str)


def positions(rows: pd.DataFrame, key: list[str] = RUN_KEY) -> np.ndarray:
    """Each row's run, or other group, counted from 0 in order of first appearance."""
    # A trace's rows mostly stand together, so only the first of each stretch is looked up.
    starts = (rows[key] != rows[key].shift()).any(axis=1)
    firsts = rows[key][starts].groupby(key, observed=True, sort=False).ngroup()
    return np.asarray(firsts.to_numpy()[np.cumsum(starts) - 1])


def name_run(row: pd.Series) -> str:
    return f"run {row['run']} of {row['algorithm']!r} on {row['instance']!r}"
