"""The few lines that tell the user what was read from their logs."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from deadheat.formats.logs.log import Log
from deadheat.formats.logs.options import Options
from deadheat.report.wording import count, effort_range, listed
from deadheat.stats.evidence import Evidence
from deadheat.stats.run_index import is_copy


def summary_of(logs: Sequence[Log], evidence: Evidence, options: Options) -> str:
    runs, instances = evidence.runs[~is_copy(evidence.runs)], evidence.instances
    names, classes = runs["algorithm"].unique(), instances["class"].nunique()
    each = runs.groupby(["class", "algorithm", "instance"]).size()
    span = f"{each.min():,}" + (f" to {each.max():,}" if each.max() > each.min() else "")
    in_classes = f" in {classes} classes" if classes > 1 else ""
    conditions = [
        f"{name} {verb} {listed(map(repr, values), last='or')}"
        for verb, given in (("is", options.where), ("is not", options.without))
        for name, values in given.items()
    ]
    lines = [
        f"Read {count(len(names), 'algorithm')} ({listed(names, 20)}) on "
        f"{count(len(instances), 'instance')}{in_classes}: "
        f"{count(len(runs), 'mean' if evidence.are_means else 'run')}, {span} for each "
        "algorithm and instance.",
        *list(dict.fromkeys(log.meaning for log in logs))[:5],
        *([f"Only rows where {listed(conditions)}."] if conditions else []),
        _aim(logs, evidence, runs, options),
    ]
    if evidence.are_means and options.means is None:
        lines.append("Each result is taken as a mean of runs (if not, pass --no-means).")
    return "\n".join(lines)


def _aim(logs: Sequence[Log], evidence: Evidence, runs: pd.DataFrame, options: Options) -> str:
    """What counts as better, and up to which budget."""
    limit = ""
    if evidence.budget > 0:
        limit = effort_range(float(evidence.budgets().min()), evidence.budget, evidence.effort)
    if evidence.objective == "time":
        solved = np.isfinite(runs["solved_at"]).sum()
        return f"The cutoff is {limit}, within which {solved:,} of the runs solved their instance."
    better = "Higher is better" if evidence.maximize else "Lower is better"
    if options.maximize is None and all(log.maximize is None for log in logs):
        better += " (if not, pass --maximize)"
    extent = f"Runs are read up to {limit}." if limit else "These are final results."
    return f"{better}. {extent}"
