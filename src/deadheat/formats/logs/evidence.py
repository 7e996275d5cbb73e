"""From logs to the evidence that the statistics start from."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from deadheat.core.errors import DeadheatError
from deadheat.core.runs import Status
from deadheat.formats.logs.budget import (
    budgets_of,
    check_final_results,
    check_last_rows,
    choose_effort,
    common_end,
)
from deadheat.formats.logs.instances import instances_of, shared_runs
from deadheat.formats.logs.log import CLOCKS, NAMES, RUN_KEY, STATUSES, Log, name_run
from deadheat.formats.logs.merge import merge
from deadheat.formats.logs.options import Options
from deadheat.formats.logs.summary import summary_of
from deadheat.formats.logs.times import clock_of, judged, time_logs
from deadheat.formats.logs.traces import check_traces, improvements_of
from deadheat.formats.question import Question
from deadheat.stats.evidence import Evidence


def evidence_of(logs: Sequence[Log], options: Options) -> Evidence:
    is_timed = options.objective == "time" or any(log.objective == "time" for log in logs)
    logs = time_logs(logs) if is_timed else logs
    rows, run = merge(logs)
    runs = _runs(rows, run)
    kept, left_out = shared_runs(runs, options.shared_instances)
    if left_out:
        rows, run = rows[kept[run]], (np.cumsum(kept) - 1)[run[kept[run]]]
        runs = runs[kept].reset_index(drop=True)
    evidence = (_of_times if is_timed else _of_costs)(logs, rows, run, runs, options)
    _refuse_unequal_budgets(evidence.runs)
    evidence = replace(evidence, left_out=left_out, are_means=_are_means(logs, runs, options))
    return replace(evidence, reading=summary_of(logs, evidence, options))


def _are_means(logs: Sequence[Log], runs: pd.DataFrame, options: Options) -> bool:
    """With several runs on an instance, `mean_delay` is more likely each run's own cost."""
    if options.means is not None:
        return options.means
    cells = RUN_KEY[:-1]
    return any(log.says_means for log in logs) and bool(runs.duplicated(cells).mean() < 0.5)


def _of_times(
    logs: Sequence[Log], rows: pd.DataFrame, run: np.ndarray, runs: pd.DataFrame, options: Options
) -> Evidence:
    if len(rows) > len(runs):
        again = rows.iloc[pd.Series(run).duplicated().argmax()]
        raise Question(
            f"{name_run(again)} has several rows, but a time to solve takes one.",
            {"each row is a run of its own": {"column": {"run": [""]}}},
        )
    results = rows[["cost", "evidence"]].set_axis(run).sort_index()
    runs = judged(runs.join(results), logs, options)
    instances = instances_of(runs, replace(options, references=None), maximize=False)
    effort = clock_of(logs)
    no_steps = pd.DataFrame(columns=["row", "cost", *CLOCKS], dtype=float)
    shown = _known_columns(runs, "solved_at")
    return Evidence(
        shown, no_steps, instances, effort, float(runs["budget"].max()), objective="time"
    )


def _of_costs(
    logs: Sequence[Log], rows: pd.DataFrame, run: np.ndarray, runs: pd.DataFrame, options: Options
) -> Evidence:
    maximize = _direction(logs, options.maximize)
    steps = _steps(rows, run, runs, maximize)
    timed = [log for log in logs if not log.totals]
    has_clock = any(log.rows[clock].notna().any() for log in timed for clock in CLOCKS)
    if has_clock and (len(rows) > len(runs) or any(log.budget for log in timed)):
        effort = choose_effort(timed, options.effort)
        check_traces(steps, runs, effort, maximize)
        budget = options.budget or common_end(timed, runs, effort)
        if options.budget and effort == "cpu_seconds" and not all(log.budget for log in timed):
            check_last_rows(steps, runs, budget)
        runs["budget"] = budgets_of(runs["budget"], budget)
        budget = float(runs["budget"].max())
        steps = improvements = improvements_of(steps, effort, runs["budget"].to_numpy())
    else:
        check_final_results(runs, options.effort, options.budget)
        effort, budget, improvements = options.effort or "cpu_seconds", math.nan, steps[:0]
    runs = _with_results(runs, steps)
    if np.isinf(runs["cost"]).all():
        raise DeadheatError("no run has a solution in time. Check the costs and the budget.")
    instances = instances_of(runs, options, maximize)
    if not runs["budget"].min() < budget:
        runs["budget"] = np.nan
    if effort != "elapsed_seconds":
        improvements = improvements.drop(columns="elapsed_seconds")
    deciding = [log for log in logs if log.totals] or logs
    has_ends = improvements.empty or all(log.has_ends for log in deciding)
    shown = _known_columns(runs)
    return Evidence(shown, improvements, instances, effort, budget, maximize, has_ends=has_ends)


def _known_columns(runs: pd.DataFrame, *further: str) -> pd.DataFrame:
    numbers = [name for name in ("elapsed_seconds", "budget") if runs[name].notna().any()]
    words = [name for name in NAMES if name not in RUN_KEY and (runs[name] != "").any()]
    return runs[[*RUN_KEY, "status", "cost", "cpu_seconds", "work", *numbers, *further, *words]]


def _refuse_unequal_budgets(runs: pd.DataFrame) -> None:
    if "budget" in runs:
        ends = runs.groupby(["class", "instance"], sort=False)["budget"].agg(["min", "max"])
        if len(unequal := ends[ends["min"] < ends["max"]]):
            (_, name), least, most = next(unequal.itertuples())
            raise Question(
                f"runs on {name!r} have budgets from {least:.12g} to {most:.12g}, but all need "
                "the same.",
                {"all are to be held to the least": {"budget": float(unequal["min"].min())}},
            )


def _direction(logs: Sequence[Log], given: bool | None) -> bool:
    stated = {log.maximize: log.name for log in logs if log.maximize is not None}
    if len(stated) > 1:
        raise DeadheatError(
            f"{stated[False]} is of a problem to minimise, but {stated[True]} is of one to "
            "maximise. Compare them separately."
        )
    if given is not None and (not given) in stated:
        aim, option = ("minimise", "--maximize") if given else ("maximise", "--minimize")
        raise DeadheatError(
            f"{stated[not given]} is of a problem to {aim}, but {option} was passed. Leave it out."
        )
    return bool(given) or True in stated


def _runs(rows: pd.DataFrame, run: np.ndarray) -> pd.DataFrame:
    """One row per run, with its worst status, its last word on that, and what it spent."""
    last = len(run) - 1 - np.unique(run[::-1], return_index=True)[1]
    spent = rows[["status", "blank", "best_known", "proven", "budget", *CLOCKS]].groupby(run).max()
    runs = rows[NAMES].iloc[last].reset_index(drop=True)
    if (has_id := (rows["run_id"] != "").to_numpy()).any():
        ids = rows["run_id"][has_id].astype(str).groupby(run[has_id]).first()
        runs["run_id"] = ids.reindex(runs.index, fill_value="")
    counted = 1 + runs.groupby(RUN_KEY[:-1], observed=True).cumcount()
    runs["run"] = _as_integers(runs["run"], otherwise=counted)
    if runs.duplicated(RUN_KEY).any():
        runs["run"] = counted
    runs["repeat"] = _as_integers(runs["repeat"], otherwise=1 + pd.factorize(runs["repeat"])[0])
    runs = runs.astype({key: str for key in NAMES if key not in ("run", "repeat")})
    names = np.array([status.value for status in STATUSES], object)
    return runs.join(spent.assign(status=names[spent["status"]]).reset_index(drop=True))


def _as_integers(labels: pd.Series, otherwise: ArrayLike) -> ArrayLike:
    """The numbers that the labels spell, if all do and no two spell the same."""
    distinct = labels.cat.categories
    if distinct.str.fullmatch(r"\d{1,18}").all() and distinct.astype(int).is_unique:
        return np.asarray(distinct.astype(int)[labels.cat.codes])
    return otherwise


def _steps(rows: pd.DataFrame, run: np.ndarray, runs: pd.DataFrame, maximize: bool) -> pd.DataFrame:
    """Each row's cost as one to minimise. An invalid run loses its solutions."""
    cost = rows["cost"].to_numpy()
    counts = np.isfinite(cost) & (runs["status"] != Status.INVALID.value).to_numpy()[run]
    cost = np.where(counts, 0.0 - cost if maximize else cost, np.inf)
    return rows[list(CLOCKS)].assign(row=run, cost=cost)[["row", "cost", *CLOCKS]]


def _with_results(runs: pd.DataFrame, steps: pd.DataFrame) -> pd.DataFrame:
    cost = steps.groupby("row")["cost"].min().reindex(runs.index, fill_value=np.inf)
    unsolved = np.isinf(cost) & (runs["status"] == Status.OK.value)
    return runs.assign(status=runs["status"].mask(unsolved, Status.NO_SOLUTION.value), cost=cost)
