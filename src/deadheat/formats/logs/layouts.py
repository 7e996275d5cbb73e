"""What a table's columns mean, and whether its rows say which run they belong to."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from deadheat.core.errors import DeadheatError, located
from deadheat.core.runs import Status
from deadheat.formats.logs.log import (
    CLOCKS,
    RUN_KEY,
    STATUSES,
    Log,
    as_names,
    log_rows,
    name_run,
    run_positions,
)
from deadheat.formats.logs.table import Table
from deadheat.formats.logs.wide import melt
from deadheat.formats.spreadsheet import find_column, keyword

_HEADINGS = {
    "class": ["class"],
    "algorithm": ["algorithm", "solver", "method", "algo", "alg"],
    "repeat": ["repeat"],
    "instance": ["instance", "dataset", "problem", "function", "benchmark", "file"],
    "run": ["run", "trial", "replicate", "rep", "seed", "run_id"],
    "status": ["status"],
    "cost": ["cost", "objective", "fitness", "value", "score", "result", "best_so_far"],
    "cpu_seconds": ["cpu_seconds", "cpu_time", "seconds", "time_s", "time", "runtime"],
    "work": ["work", "evaluations", "evals", "iterations", "iteration"],
}
KEYWORDS = frozenset(keyword(name) for names in _HEADINGS.values() for name in names)

_FIXED_IN_A_RUN = {
    *(keyword(name) for key in RUN_KEY for name in _HEADINGS[key]),
    *("dimension", "dim", "config", "configuration", "variant", "batch", "experiment"),
}
_STATUS_WORDS = {keyword(status): status for status in Status} | {
    **dict.fromkeys(("", "success", "done", "finished", "solved", "optimal"), Status.OK),
    **dict.fromkeys(("crash", "error", "failed"), Status.CRASHED),
    "memout": Status.MEMORY,
}


def log_of(table: Table) -> Log:
    with located(table.name):
        found = {key: find_column(table.headings, names) for key, names in _HEADINGS.items()}
    positions = {key: position for key, position in found.items() if position is not None}
    others = [at for at in range(len(table.headings)) if at not in positions.values()]
    columns: dict[str, Any] = {k: table.names(at) for k, at in positions.items() if k in RUN_KEY}
    if "algorithm" in positions or "cost" in positions:
        others = [position for position in others if table.headings[position]]
        _require_columns(table, positions, others)
        columns = {"algorithm": Path(table.name).stem} | columns | _measures(table, positions)
        rows = log_rows(columns)
    else:
        rows, others = log_rows(melt(table, columns | _measures(table, positions), others)), []
    if "run" in positions:
        _check_runs_are_single(table, rows, others)
    else:
        rows["run"] = _number_runs(table, rows, others)
    totals = {"run_id", "status", "error"} <= set(table.headings)
    if totals:  # deadheat's own CSV guards such names from spreadsheets
        for key in RUN_KEY:
            rows[key] = rows[key].cat.rename_categories(lambda n: re.sub("^'(?=[-=+@])", "", n))
    return Log(table.name, rows, numbered="run" in positions, totals=totals)


def _require_columns(table: Table, positions: dict[str, int], others: list[int]) -> None:
    """A column that we do not know may be the missing one, under another name."""
    for key in ("cost", "algorithm", "instance") if others else ("cost",):
        if key not in positions:
            raise DeadheatError(
                f"{table.name}: there is no column {key!r} among {', '.join(table.headings)}. "
                "Name the columns algorithm, instance, run, cost and cpu_seconds or work."
            )


def _measures(table: Table, positions: dict[str, int]) -> dict[str, Any]:
    keys = [key for key in ("cost", *CLOCKS) if key in positions]
    measures = dict(zip(keys, table.numbers([positions[key] for key in keys]), strict=True))
    for clock in measures.keys() - {"cost"}:
        table.refuse(
            (measures[clock] < 0) | np.isinf(measures[clock]),
            f"{table.headings[positions[clock]]} is negative or infinite. Start each run at 0.",
        )
    if "status" in positions:
        measures["status"] = _statuses(table, table.text(positions["status"]))
    return measures


def _statuses(table: Table, words: pd.Categorical) -> np.ndarray:
    for word in words.categories:
        if keyword(word) not in _STATUS_WORDS:
            table.refuse(words == word, f"the status {word!r} is none of {', '.join(Status)}.")
    codes = [STATUSES.index(_STATUS_WORDS[keyword(word)]) for word in words.categories]
    return np.asarray(np.array(codes, np.int8)[words.codes])


def _timed(rows: pd.DataFrame) -> bool:
    return any(rows[clock].notna().any() for clock in CLOCKS)


def _number_runs(table: Table, rows: pd.DataFrame, others: list[int]) -> pd.Categorical:
    """With no column of runs each row is a run, unless rows could be the steps of one."""
    numbers = rows.groupby(RUN_KEY, observed=True).cumcount().to_numpy() + 1
    if others or _timed(rows):
        table.refuse(
            numbers[: len(table)] > 1,
            "this algorithm and instance have a row above, and nothing says whether it is of the "
            "same run. Add a column 'run'.",
        )
    return as_names(numbers)


def _check_runs_are_single(table: Table, rows: pd.DataFrame, others: list[int]) -> None:
    runs = run_positions(rows)[: len(table)]
    first = np.unique(runs, return_index=True)[1][runs]
    again = first != np.arange(len(runs))
    if again.any() and not _timed(rows):
        table.refuse(
            again,
            f"{name_run(rows.iloc[again.argmax()])} has a row above. Number the runs apart or, if "
            "the rows are improvements, call their clock cpu_seconds or work.",
        )
    for position in others:
        if keyword(heading := table.headings[position]) in _FIXED_IN_A_RUN:
            codes = table.text(position).codes
            changes = codes != codes[first]
            table.refuse(
                changes,
                f"{heading!r} changes within {name_run(rows.iloc[changes.argmax()])}. "
                "Make it a part of the algorithm, the instance or the run, or remove the column.",
            )
