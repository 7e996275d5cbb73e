"""From a table to a log."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from deadheat.formats.logs.headings import AVERAGE, HIGHER_IS_BETTER, TIME, mentions
from deadheat.formats.logs.layout import Layout, layout_of
from deadheat.formats.logs.log import (
    CLOCKS,
    OK,
    RUN_KEY,
    Log,
    as_names,
    log_rows,
    positions,
)
from deadheat.formats.logs.options import Options
from deadheat.formats.logs.own_tables import (
    is_runs_table,
    objective_of,
    own_outcomes,
    was_maximising,
)
from deadheat.formats.logs.repeats import check_repeats
from deadheat.formats.logs.selection import joined_names
from deadheat.formats.logs.solved import outcomes
from deadheat.formats.logs.statuses import check_feasibility, statuses, words_for_numbers
from deadheat.formats.logs.time_columns import penalty_in, with_time_columns
from deadheat.formats.question import Question
from deadheat.formats.references import proven_flags
from deadheat.formats.table import NotANumber, Table

_NO_CLOCKS = dict.fromkeys(CLOCKS, np.nan)


def log_of(table: Table, options: Options, siblings: Sequence[Table]) -> Log:
    """The log that a table holds. `siblings` are the other tables in the comparison."""
    try:
        return _log(replace(table, infinite=options.status), options, siblings)
    except NotANumber as error:
        raise words_for_numbers(table, error, options) from None


def _log(table: Table, options: Options, siblings: Sequence[Table]) -> Log:
    totals = is_runs_table(table)
    objective = objective_of(table, options, totals)
    if objective == "time" and not table.facts:
        return _log_of_times(table, with_time_columns(table, options, totals), siblings, totals)
    layout = layout_of(table, options, siblings, is_own=totals or bool(table.facts))
    roles, meaning = layout.roles, layout.meaning("cost")
    columns, costs = _columns(table, layout, totals)
    for clock in columns.keys() & CLOCKS:
        table.refuse(
            (columns[clock] < 0) | np.isinf(columns[clock]),
            f"{roles[clock][0]} is negative or infinite. Start each run at 0.",
        )
    if roles.get("status"):
        words = columns["logged_status"] = table.text(roles["status"][0])
        columns["status"] = statuses(table, words, np.isfinite(costs).any(axis=0), options.status)
        if not layout.algorithms and mentions(roles["cost"][0], TIME):
            costs[:, columns["status"] != OK] = np.inf
            meaning += " A failed run's time counts as infinite."
    rows = _rows(table, layout, columns, costs, options, totals)
    facts = dict(table.facts)
    if totals:
        facts["maximize"] = was_maximising(rows, table)
    elif not facts and options.maximize is None:
        _check_direction(table, layout, options)
    is_experiments = totals and bool((rows["run_id"] != "").all())  # runs from logs have no ids
    maximize = facts.get("maximize") if options.maximize is None else None
    return Log(
        table.name,
        meaning,
        rows,
        numbered=bool(roles.get("run")),
        totals=totals,
        maximize=maximize or None,
        effort=facts.get("effort"),
        budget=facts.get("budget"),
        objective=objective,
        has_ends=is_experiments,
        **_of_headings(table, layout, options),
    )


def _log_of_times(table: Table, options: Options, siblings: Sequence[Table], totals: bool) -> Log:
    layout = layout_of(table, options, siblings, is_own=totals)
    columns, times = _columns(table, layout, totals)
    columns |= own_outcomes(table) if totals else outcomes(table, layout, times[0], options)
    evidence = columns["evidence"]
    is_negative, is_lacking = (times < 0).any(axis=0), np.isnan(times[0])
    table.refuse(
        is_negative & (evidence != 0), "the time is negative. Write inf if it is unsolved."
    )
    table.refuse(is_lacking & (evidence == 1), "this run is solved, but has no time. Fill it in.")
    times[:, (is_negative | is_lacking) & (evidence == 0)] = np.inf
    meaning = layout.meaning("time")
    if np.isnan(evidence).all():
        meaning += " With no status, every time below the cutoff counts as solved."
    return Log(
        table.name,
        meaning,
        _rows(table, layout, columns, times, options, totals),
        numbered=bool(layout.roles.get("run")),
        totals=totals,
        effort=options.effort,
        objective="time",
        penalty=penalty_in(layout.roles["cost"][0]),
        **_of_headings(table, layout, options),
    )


def _of_headings(table: Table, layout: Layout, options: Options) -> dict[str, Any]:
    """The log's `columns` and `says_means`."""
    costs = layout.roles["cost"]
    kept = [value for values in options.where.values() for value in values]
    rows = [table.text(heading).categories for heading in layout.roles.get("instance", [])]
    return {
        "columns": dict(zip(costs, layout.algorithms, strict=False)),
        "says_means": any(mentions(name, AVERAGE) for name in (*costs, *kept))
        or any(all(mentions(name, AVERAGE) for name in names) for names in rows),
    }


def _columns(table: Table, layout: Layout, totals: bool) -> tuple[dict[str, Any], np.ndarray]:
    """The names and the measures of each row, and its costs as [column, row]."""
    roles = layout.roles
    columns: dict[str, Any] = {"algorithm": table.label}
    columns |= {key: joined_names(table, key, roles[key]) for key in RUN_KEY if roles.get(key)}
    if layout.counts_rows:
        columns["instance"] = as_names(np.arange(len(table)) + 1).rename_categories("row {}".format)
    if (totals or table.facts) and "run_id" in table.columns:
        columns["run_id"] = table.text("run_id")
    if roles.get("proven_optimal"):
        columns["proven"] = proven_flags(table, roles["proven_optimal"][0])
    measures = [key for key in (*CLOCKS, "best_known", "budget") if roles.get(key)]
    numbers = table.numbers([*roles["cost"], *(roles[key][0] for key in measures)])
    costs = np.array(numbers[: len(roles["cost"])])
    columns |= zip(measures, numbers[len(costs) :], strict=True)
    if (budgets := columns.get("budget")) is not None:
        table.refuse((budgets <= 0) | np.isinf(budgets), "the budget must be finite and above 0.")
    return columns, costs


def _rows(
    table: Table,
    layout: Layout,
    columns: dict[str, Any],
    costs: np.ndarray,
    options: Options,
    totals: bool,
) -> pd.DataFrame:
    """The log's rows, one for each cost, once nothing is in doubt. Times are never traces."""
    rows, is_timed = log_rows(columns | {"cost": costs[0]}), "evidence" in columns
    if not (totals or table.facts):
        check_feasibility(table, layout.unused, options)
        check_repeats(table, layout, rows.assign(**_NO_CLOCKS) if is_timed else rows, options)
    is_trace = "run" not in layout.roles and columns.keys() & CLOCKS and not is_timed
    if not layout.roles.get("run") and not is_trace:
        rows["run"] = as_names(rows.groupby(RUN_KEY, observed=True).cumcount().to_numpy() + 1)
    if layout.algorithms or len(costs) > 1:
        rows = _melted(rows, costs, layout)
    for key in RUN_KEY if totals else ():  # deadheat's own CSV guards such names from spreadsheets
        rows[key] = rows[key].cat.rename_categories(lambda n: re.sub("^'(?=[-=+@])", "", n))
    return rows


def _check_direction(table: Table, layout: Layout, options: Options) -> None:
    kept = [value for values in options.where.values() for value in values]
    for name in (*layout.roles["cost"], *kept, table.label):
        if mentions(name, HIGHER_IS_BETTER):
            raise Question(
                f"{table.name}: {name!r} sounds like something to maximise.",
                {"higher is better": {"maximize": True}, "lower is better": {"maximize": False}},
            )


def _melted(rows: pd.DataFrame, costs: np.ndarray, layout: Layout) -> pd.DataFrame:
    """A row for each cell of `costs`. Several columns of one algorithm are its runs."""
    column, row = np.divmod(np.arange(costs.size), len(rows))
    melted = rows.take(row).reset_index(drop=True)
    owners = pd.Series(layout.algorithms or [""] * len(costs))
    if layout.algorithms:
        melted["algorithm"] = pd.Categorical(owners).take(column)
    if (turn := owners.groupby(owners).cumcount().to_numpy()).any():
        melted["run"] = as_names(
            positions(rows, ["run"])[row] * (turn.max() + 1) + turn[column] + 1
        )
    return melted.assign(cost=costs.ravel(), blank=np.isnan(costs.ravel()))
