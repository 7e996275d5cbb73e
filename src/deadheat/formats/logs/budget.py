"""The clock and the budget that logs are compared at: given, or beyond doubt."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from deadheat.core.errors import DeadheatError
from deadheat.core.runs import Effort
from deadheat.formats.logs.log import CLOCKS, Log, name_run

SAME_END = 0.02
"""Runs whose ends differ by no more than this share were stopped by the same limit."""


def choose_effort(logs: Sequence[Log], effort: Effort | None) -> Effort | None:
    """None where no log has a clock."""
    if effort not in (None, *CLOCKS):
        raise DeadheatError(f"the effort is {effort!r}. Use cpu_seconds or work.")
    clocks = [[clock for clock in CLOCKS if log.rows[clock].notna().any()] for log in logs]
    if not any(clocks):
        return None
    shared = [clock for clock in CLOCKS if all(clock in own for own in clocks)]
    chosen = effort or (shared or max(clocks, key=len))[0]
    for log, own in zip(logs, clocks, strict=True):
        if chosen not in own:
            way_out = f"Pass --effort {shared[0]}." if shared else "Give all logs the same clock."
            raise DeadheatError(f"{log.name}: there is no {chosen} in it. {way_out}")
        if (untimed := log.rows[chosen].isna() & np.isfinite(log.rows["cost"])).any():
            raise DeadheatError(
                f"{log.name}: {name_run(log.rows[untimed].iloc[0])} has a cost with no {chosen}. "
                "Fill it in, or remove the row."
            )
    return chosen


def check_budget(budget: float, has_traces: bool) -> None:
    if not 0 < budget < math.inf:
        raise DeadheatError(f"the budget is {budget:g}. Give a finite number above 0.")
    if not has_traces:
        raise DeadheatError(
            "these are final results, which cannot be cut at a budget. Leave out --budget, or "
            "give a table of improvements with cpu_seconds or work."
        )


def common_end(runs: pd.DataFrame, effort: Effort) -> float:
    """The effort that every run reached, provided that they all ended about there."""
    ends = runs[effort][runs["status"] == "ok"]
    if ends.min() >= (1 - SAME_END) * ends.max() > 0:
        return float(ends.min())
    spans = runs.groupby("algorithm", observed=True, sort=False)[effort].agg(["min", "max"])
    seen = [
        f"{name} {low:g}" + (f" to {high:g}" if high > low else "")
        for name, low, high in spans.itertuples()
    ]
    raise DeadheatError(
        f"the runs end at different {effort} ({'; '.join(seen[:12])}), and the logs do not say "
        f"what they were allowed. Pass that, or less, as --budget.{_likely_limit(runs)}"
    )


def _likely_limit(runs: pd.DataFrame) -> str:
    for clock in CLOCKS:
        limit = runs[clock].max()
        if runs["algorithm"][runs[clock] == limit].nunique() > 1:
            return f" Several end where --effort {clock} --budget {limit:.12g} would stop them."
    return ""
