"""Logs from elsewhere, as the evidence that the statistics start from."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from deadheat.core.errors import DeadheatError
from deadheat.core.runs import Effort, Status
from deadheat.formats.logs.budget import check_budget, choose_effort, common_end
from deadheat.formats.logs.iohprofiler import index_files, read_iohprofiler
from deadheat.formats.logs.layouts import KEYWORDS, log_of
from deadheat.formats.logs.log import CLOCKS, RUN_KEY, STATUSES, Log
from deadheat.formats.logs.merge import merge
from deadheat.formats.logs.table import read_table, table_of
from deadheat.formats.logs.traces import check_traces, improvements_of
from deadheat.stats.evidence import Evidence


def read_logs(
    paths: Sequence[Path], *, effort: Effort | None, budget: float | None, maximize: bool
) -> Evidence:
    """Each path is a table (CSV or Parquet), or a folder or json file of IOHprofiler's."""
    files = [file for path in paths for file in (index_files(path) if path.is_dir() else [path])]
    indexes = [file for file in files if file.suffix.lower() == ".json"]
    logs = [log_of(read_table(file, KEYWORDS)) for file in files if file not in indexes]
    logs += read_iohprofiler(indexes)
    if not logs:
        raise DeadheatError("there is no run to compare. Name a table or an IOHprofiler folder.")
    return _evidence(logs, effort, budget, _direction(logs, maximize))


def evidence_from_frame(
    frame: pd.DataFrame, *, effort: Effort | None, budget: float | None, maximize: bool
) -> Evidence:
    return _evidence([log_of(table_of(frame, "the DataFrame"))], effort, budget, maximize)


def _direction(logs: Sequence[Log], maximize: bool) -> bool:
    stated = {log.maximize: log.name for log in logs if log.maximize is not None}
    if False in stated and (maximize or True in stated):
        raise DeadheatError(
            f"{stated[False]} is of a problem to minimise, but "
            + (
                f"{stated[True]} is of one to maximise. Compare them separately."
                if True in stated
                else "--maximize was passed. Leave it out."
            )
        )
    return maximize or True in stated


def _evidence(
    logs: Sequence[Log], effort: Effort | None, budget: float | None, maximize: bool
) -> Evidence:
    pa.default_memory_pool().release_unused()  # the tables' text, which Arrow would hold on to
    rows, run = merge(logs)
    runs = _runs(rows, run)
    _require_every_instance(runs)
    steps = _steps(rows, run, runs, maximize)
    timed = [log for log in logs if not log.totals]
    clock = choose_effort(timed, effort)
    if budget is not None:
        check_budget(budget, has_traces=clock is not None)
    if clock:
        check_traces(steps, runs, clock, maximize)
        if budget is None:
            end = common_end(runs, clock)
            budget = end if len(rows) > len(runs) else None
    if clock and budget:
        steps = improvements = improvements_of(steps, clock, budget)
    else:
        improvements = steps[:0]
    runs = _with_results(runs, steps)
    if np.isinf(runs["cost"]).all():
        raise DeadheatError("no run has a solution in time. Check the costs and the budget.")
    effort = clock or effort or "cpu_seconds"
    return Evidence(runs, improvements, _instances(runs), effort, budget or math.nan, maximize)


def _runs(rows: pd.DataFrame, run: np.ndarray) -> pd.DataFrame:
    """One row per run, with its worst status and what it spent."""
    runs = rows[RUN_KEY].iloc[np.unique(run, return_index=True)[1]].reset_index(drop=True)
    spent = rows[["status", *CLOCKS]].groupby(run).max().reset_index(drop=True)
    runs = runs.astype(str).join(spent)
    runs["status"] = np.array([status.value for status in STATUSES])[runs["status"]]
    if runs.duplicated(RUN_KEY).any() or not runs["run"].str.fullmatch(r"\d{1,18}").all():
        runs["run"] = runs.groupby(RUN_KEY[:-1]).cumcount() + 1
    if not runs["repeat"].str.fullmatch(r"\d{1,18}").all():
        runs["repeat"] = pd.factorize(runs["repeat"])[0] + 1
    return runs.astype({"repeat": int, "run": int})


def _require_every_instance(runs: pd.DataFrame) -> None:
    instances = pd.MultiIndex.from_frame(runs[["class", "instance"]]).unique()
    for algorithm, own in runs.groupby("algorithm", sort=False):
        missing = instances[~instances.isin(pd.MultiIndex.from_frame(own[["class", "instance"]]))]
        if len(missing):
            several = runs["class"].nunique() > 1
            names = [f"{name!r} in {group}" if several else repr(name) for group, name in missing]
            more = f" and {len(names) - 5} more" if names[5:] else ""
            raise DeadheatError(
                f"{algorithm!r} has no run on {', '.join(names[:5])}{more}. Add those runs (with "
                "an empty cost if they failed), or remove the instances for every algorithm."
            )


def _steps(rows: pd.DataFrame, run: np.ndarray, runs: pd.DataFrame, maximize: bool) -> pd.DataFrame:
    """Each row's cost as one to minimise. An invalid run loses its solutions."""
    cost = rows["cost"].to_numpy()
    counts = np.isfinite(cost) & (runs["status"] != Status.INVALID.value).to_numpy()[run]
    cost = np.where(counts, 0.0 - cost if maximize else cost, np.inf)
    return rows[list(CLOCKS)].assign(row=run, cost=cost)[["row", "cost", *CLOCKS]]


def _with_results(runs: pd.DataFrame, steps: pd.DataFrame) -> pd.DataFrame:
    cost = steps.groupby("row")["cost"].min().reindex(runs.index, fill_value=np.inf)
    unsolved = np.isinf(cost) & (runs["status"] == Status.OK.value)
    status = runs["status"].mask(unsolved, Status.NO_SOLUTION.value)
    return runs.assign(status=status, cost=cost)[[*RUN_KEY, "status", "cost", *CLOCKS]]


def _instances(runs: pd.DataFrame) -> pd.DataFrame:
    instances = runs[["class", "instance"]].drop_duplicates(ignore_index=True)
    return instances.assign(reference=np.nan, proven=False, random_cost=np.nan, worst_cost=np.nan)
