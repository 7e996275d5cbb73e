"""Several logs as one table, in which distinct runs stay distinct and none counts twice."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from deadheat.core.errors import DeadheatError
from deadheat.formats.logs.log import NAMES, Log, name_run, positions


def merge(logs: Sequence[Log]) -> tuple[pd.DataFrame, np.ndarray]:
    """All rows, and the run that each belongs to."""
    if len(logs) == 1:
        return logs[0].rows, positions(logs[0].rows)
    _refuse_copies(logs)
    rows = pd.DataFrame(
        {
            column: (union_categoricals if column in NAMES else np.concatenate)(
                [log.rows[column] for log in logs]
            )
            for column in logs[0].rows
        }
    )
    source = np.repeat(np.arange(len(logs)), [len(log.rows) for log in logs])
    apart = np.array([0 if log.numbered else number for number, log in enumerate(logs, 1)])
    runs = pd.factorize(positions(rows) * (len(logs) + 1) + apart[source])[0]
    _refuse_shared_runs(logs, rows, runs, source)
    _require_traces(logs, rows, runs, source)
    return rows, runs


def _refuse_copies(logs: Sequence[Log]) -> None:
    seen: dict[tuple[int, bool], Log] = {}
    for log in logs:
        content = pd.util.hash_pandas_object(log.rows[sorted(log.rows)], index=False).sum()
        if (twin := seen.setdefault((content, log.totals), log)) is not log:
            raise DeadheatError(
                f"{log.name} holds the same runs as {twin.name}, and they would count twice. "
                "Leave one out."
            )


def _refuse_shared_runs(
    logs: Sequence[Log], rows: pd.DataFrame, runs: np.ndarray, source: np.ndarray
) -> None:
    """Refuse a run that is in two logs, unless one has its trace and the other its totals."""
    part = 2 * runs + np.array([log.totals for log in logs])[source]
    first_source = pd.Series(source).groupby(part).transform("first").to_numpy()
    if (shared := source != first_source).any():
        row = shared.argmax()
        raise DeadheatError(
            f"{logs[first_source[row]].name} and {logs[source[row]].name} both have "
            f"{name_run(rows.iloc[row])}. If these are two runs, number them apart or give their "
            "algorithms different names; if they are one, put its rows in one file."
        )


def _require_traces(
    logs: Sequence[Log], rows: pd.DataFrame, runs: np.ndarray, source: np.ndarray
) -> None:
    """Refuse a run with totals alone beside traces: it would seem to find nothing until its end."""
    traced = ~np.array([log.totals for log in logs])[source]
    untraced = np.isfinite(rows["cost"].to_numpy()) & ~np.isin(runs, runs[traced])
    if traced.any() and untraced.any():
        row = untraced.argmax()
        raise DeadheatError(
            f"{logs[source[row]].name}: {name_run(rows.iloc[row])} is in none of the other logs. "
            "Name the traces.parquet that goes with this file too."
        )
