"""The table of what each algorithm really spent."""

import numpy as np
import pandas as pd

from deadheat.core.runs import Status
from deadheat.stats.errors import Floats
from deadheat.stats.findings import Findings
from deadheat.stats.tables.long_table import table

OVERRUN_SHARE = 0.02
OVERRUN_SECONDS = 0.0002


def audit(found: Findings) -> pd.DataFrame:
    evidence = found.evidence
    spent, first = found.column(evidence.effort), found.traces.first_solutions()
    grace = OVERRUN_SECONDS if evidence.effort != "work" else 0
    budgets = found.traces.budgets
    over = spent > budgets + np.maximum(OVERRUN_SHARE * budgets, grace)
    totals = dict.fromkeys(("cpu_seconds", "work", "restarts", evidence.effort))
    statuses = {
        status.name.lower(): (evidence.runs["status"] == status.value).to_numpy(dtype=bool)
        for status in Status
        if status is not Status.OK
    }
    return table(
        algorithm=found.names.algorithms,
        runs=found.runs_made.sum(axis=0),
        **{name: _total(found, found.column(name)) for name in totals},
        work_per_second=work_per_second(found),
        first_solution=[np.median(first[sample.places]) for sample in found.samples],
        overruns=found.count(over),
        most_spent=[np.fmax.reduce(spent[s.places] / budgets[s.places]) for s in found.samples],
        **{name: found.count(has[found.names.rows]) for name, has in statuses.items()},
    )


def work_per_second(found: Findings) -> Floats:
    """[algorithm], over the runs that know both clocks."""
    effort = found.evidence.effort
    clock = "cpu_seconds" if effort == "work" else effort
    work, seconds = found.column("work"), found.column(clock)
    unknown = np.isnan(work + seconds)
    work, seconds = (_total(found, np.where(unknown, np.nan, each)) for each in (work, seconds))
    return work / np.where(seconds > 0, seconds, np.nan)


def _total(found: Findings, values: Floats) -> Floats:
    """[algorithm]: the sum of what is known, and NaN if nothing is."""
    known = ~np.isnan(values) & found.index.is_original
    return np.where(found.count(known), found.sums(np.where(known, values, 0)).sum(axis=0), np.nan)
