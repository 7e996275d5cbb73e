"""From logs of times to solve to runs that are solved or not, each with its cutoff."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from deadheat.core.errors import DeadheatError, located
from deadheat.core.runs import Effort, Status
from deadheat.formats.logs.budget import SAME_END, budgets_of
from deadheat.formats.logs.instances import matched_rows
from deadheat.formats.logs.log import Log, name_run
from deadheat.formats.logs.options import Options
from deadheat.formats.logs.solved import TIMEOUTS, spelled
from deadheat.formats.question import Changes, Question
from deadheat.formats.references import read_facts
from deadheat.formats.table import keyword
from deadheat.stats.answers import check_agreement

_OTHER_CUTOFF = 1.25
"""Clocks overshoot and disagree, but by less than this."""


def time_logs(logs: Sequence[Log]) -> list[Log]:
    """The logs of times to solve, less deadheat's own traces, which do not say who solved what."""
    kept = [log for log in logs if log.objective == "time" and "evidence" in log.rows]
    for log in logs:
        if log.objective != "time":
            raise DeadheatError(
                f"{log.name} holds costs, and no times to solve. Compare it by cost, on its own."
            )
        if not ("evidence" in log.rows or any(other.totals for other in kept)):
            raise DeadheatError(
                f"{log.name} does not say which runs were solved. Name tables/runs.csv instead."
            )
    return kept


def clock_of(logs: Sequence[Log]) -> Effort:
    clocks = {log.effort or "cpu_seconds": log.name for log in logs}
    if len(clocks) > 1:
        found = ", but ".join(f"{name} has {clock}" for clock, name in clocks.items())
        raise DeadheatError(f"{found}. All logs need the same clock.")
    return next(iter(clocks))


def judged(runs: pd.DataFrame, logs: Sequence[Log], options: Options) -> pd.DataFrame:
    """The runs with their budget and solved_at. They come with the logged time as their cost."""
    times, effort = runs["cost"], clock_of(logs)
    budgets = _cutoffs(runs, logs, options)
    in_time = np.where(runs["evidence"].isna(), times < budgets, times <= budgets)
    solved = in_time & (runs["evidence"] != 0)
    answers = runs["answer"].where(solved, "")
    wrong = _contradicted(runs, answers, options)
    names = runs["instance"]
    if runs["class"].nunique() > 1:
        names = names + " (" + runs["class"] + ")"
    check_agreement(zip(names, runs["algorithm"], answers.mask(wrong, ""), strict=True))
    _check_one_cutoff(runs, solved, options)
    return runs.assign(
        status=runs["status"].mask(wrong, Status.INVALID.value),
        cost=np.inf,
        budget=budgets,
        solved_at=times.where(solved & ~wrong, np.inf),
        answer=answers,
        **{effort: times.clip(upper=budgets).where(np.isfinite(times))},
    )


def _cutoffs(runs: pd.DataFrame, logs: Sequence[Log], options: Options) -> pd.Series:
    own = runs["budget"]
    if options.budget:
        return budgets_of(own, options.budget)
    return own.fillna(_shown_by_timeouts(runs, logs)) if own.isna().any() else own


def _timeouts(runs: pd.DataFrame, options: Options | None = None) -> pd.DataFrame:
    words = [word for word in runs["logged_status"].unique() if keyword(word) in TIMEOUTS]
    words = [word for word in words if not (options and word in options.status)]
    has_time = runs["cost"].between(0, np.inf, "neither")
    return runs[runs["logged_status"].isin(words) & has_time]


def _shown_by_timeouts(runs: pd.DataFrame, logs: Sequence[Log]) -> float:
    """The cutoff, which only a column such as PAR10 shows: others may hide a penalty."""
    times, timeouts = runs["cost"][np.isfinite(runs["cost"])], _timeouts(runs)["cost"]
    penalties = {log.penalty for log in logs}
    penalty = penalties.pop() if len(penalties) == 1 else None
    if penalty and timeouts.nunique() == 1:
        return float(timeouts.iloc[0] / penalty)
    likely = [float(times.max()) / (penalty or 1)] if times.max() > 0 else []
    if len(timeouts) and timeouts.min() >= (1 - SAME_END) * timeouts.max():
        likely = [float(f"{timeouts.min() / (penalty or 1):.3g}")]
    if likely and not penalty and not times.between(likely[0] / 9.5, likely[0] * 0.95).any():
        likely.append(likely[0] / 10)
    answers: dict[str, Changes] = {f"it was {each:.12g}": {"budget": each} for each in likely}
    raise Question("the logs do not say what the cutoff was. Give it, or less.", answers)


def _check_one_cutoff(runs: pd.DataFrame, solved: pd.Series, options: Options) -> None:
    """Ask if an algorithm seems to have been stopped sooner than others, and so to be slower."""
    if runs["budget"].nunique() > 1:
        return
    timeouts = _timeouts(runs, options)
    ends = timeouts.groupby(["class", "algorithm"])["cost"].max()
    for (class_name, algorithm), end in ends.items():
        later = runs[solved & (runs["class"] == class_name) & (runs["cost"] > _OTHER_CUTOFF * end)]
        if len(later):
            run = later.iloc[0]
            words = dict.fromkeys(timeouts["logged_status"], Status.NO_SOLUTION.value)
            raise Question(
                f"no timeout of {algorithm!r} comes after {end:.12g}, but {name_run(run)} took "
                f"{run['cost']:.12g}, as if their cutoffs differed.",
                {
                    "all are to be held to the shorter one": {"budget": float(end)},
                    "those runs had the whole cutoff": {"status": words},
                },
            )


def _contradicted(runs: pd.DataFrame, answers: pd.Series, options: Options) -> pd.Series:
    """The runs whose answer is not the one in the references."""
    if not options.references:
        return pd.Series(False, runs.index)
    instances = runs[["class", "instance"]].drop_duplicates(ignore_index=True)
    facts = read_facts(options.references, False, (), with_answers=True)
    with located(options.references):
        matched = matched_rows(facts, instances)
    instances["right"] = [matched[at].answer if at in matched else "" for at in instances.index]
    right = runs[["class", "instance"]].merge(instances, how="left")["right"]
    differs = answers.str.casefold() != right.map(spelled).str.casefold()
    return differs & (answers != "") & (right != "")
