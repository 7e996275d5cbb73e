"""The clock and the budget that logs are compared at: given, or beyond doubt."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from deadheat.core.errors import DeadheatError
from deadheat.core.runs import Effort
from deadheat.formats.logs.log import CLOCKS, Log, name_run
from deadheat.formats.question import Changes, Question

SAME_END = 0.02
"""Runs whose ends differ by no more than this share were stopped by the same limit."""


def choose_effort(logs: Sequence[Log], effort: Effort | None) -> Effort:
    clocks = [[clock for clock in CLOCKS if log.rows[clock].notna().any()] for log in logs]
    shared = [clock for clock in CLOCKS if all(clock in own for own in clocks)]
    chosen = effort or logs[0].effort or (shared or max(clocks, key=len))[0]
    for log, own in zip(logs, clocks, strict=True):
        if chosen not in own:
            raise Question(
                f"{log.name}: there is no {chosen} in it. All logs need the same clock.",
                {f"{clock} is the clock": {"effort": clock} for clock in shared},
            )
        if (untimed := log.rows[chosen].isna() & np.isfinite(log.rows["cost"])).any():
            raise DeadheatError(
                f"{log.name}: {name_run(log.rows[untimed].iloc[0])} has a cost with no {chosen}. "
                "Fill it in, or remove the row."
            )
    return chosen


def budgets_of(own: pd.Series, budget: float) -> pd.Series:
    """Each run's budget: the one that its log states, unless `budget` is less."""
    return own.fillna(budget).clip(upper=budget)


def check_final_results(runs: pd.DataFrame, effort: Effort | None, budget: float | None) -> None:
    """Refuse a budget for final results, unless every run is known to have ended within it."""
    spent = runs[effort or ("cpu_seconds" if runs["cpu_seconds"].notna().any() else "work")]
    if budget is not None and not (spent <= budget).all():
        raise Question(
            "with one row for each run these are final results, which cannot be cut at a budget.",
            {"each run's result counts, however long it took": {"budget": None}},
        )


def check_last_rows(steps: pd.DataFrame, runs: pd.DataFrame, budget: float) -> None:
    """Ask about results just past the budget, as those are that are written when time is up."""
    seconds, solved = steps["cpu_seconds"], np.isfinite(steps["cost"])
    inside, just_after = (
        seconds <= budget,
        seconds.between(budget, budget / (1 - SAME_END), "right"),
    )
    best, late = (
        steps["cost"][chosen].groupby(steps["row"]).min().reindex(runs.index, fill_value=np.inf)
        for chosen in (inside, just_after)
    )
    is_recent = runs.index.isin(steps["row"][inside & solved & (seconds > budget / 2)])
    shares = ((late < best) & ~is_recent).groupby(runs["algorithm"]).mean()
    if shares.max() >= 0.25 and (late < best).sum() > 1:
        end = float(seconds[just_after].max())
        raise Question(
            f"many runs of {shares.idxmax()!r} log their result just after the budget of "
            f"{budget:g} seconds, and nothing for long before it, so they would lose it.",
            {"those results count": {"budget": end}},
        )


def common_end(logs: Sequence[Log], runs: pd.DataFrame, effort: Effort) -> float:
    """The budget that the logs state, or else the last end, if on each instance runs end alike."""
    stated = {log.budget if log.effort == effort else None for log in logs}
    if len(stated) == 1 and (budget := stated.pop()):
        return budget
    instance = [runs["class"], runs["instance"]]
    first = runs[effort].where(runs["status"] == "ok").groupby(instance).min()
    last = runs[effort].groupby(instance).max()
    if (first.fillna(last) >= (1 - SAME_END) * last).all() and last.max() > 0:
        return float(last.max())
    spans = runs.groupby("algorithm", observed=True, sort=False)[effort].agg(["min", "max"])
    seen = [
        f"{name} {low:g}" + (f" to {high:g}" if high > low else "")
        for name, low, high in spans.itertuples()
    ]
    answers: dict[str, Changes] = {}
    for clock in CLOCKS:
        limit = float(runs[clock].max())
        if runs["algorithm"][runs[clock] == limit].nunique() > 1:
            case = f"the limit was {limit:.12g} {clock}, where several algorithms end"
            answers[case] = {"effort": clock, "budget": limit}
    for limit in dict.fromkeys(map(float, (spans["max"].max(), spans["max"].min()))):
        if limit > 0 and all(each["budget"] != limit for each in answers.values()):
            answers[f"every run was allowed {limit:.12g} {effort} or more"] = {"budget": limit}
    raise Question(
        f"the runs end at different {effort} ({'; '.join(seen[:12])}), and the logs do not say "
        "what they were allowed. Give that, or less, as the budget.",
        answers,
    )
