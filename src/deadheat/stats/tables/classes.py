"""The tables on a class as a whole and on its instances."""

import numpy as np
import pandas as pd

from deadheat.stats.findings import Findings
from deadheat.stats.tables.long_table import table
from deadheat.stats.tables.pairs import has_enough, units_needed


def classes(found: Findings) -> pd.DataFrame:
    index, friedman = found.index, found.friedman
    tested = index.instances > 1 and index.algorithms > 1
    critical = friedman.critical_difference(found.analysis.alpha) / index.instances
    return table(
        error=found.error_kind,
        instances=index.instances,
        algorithms=index.algorithms,
        repeats=len(found.names.repeats),
        runs=found.runs_made.min(),
        unequal_runs=found.runs_made.min() < found.runs_made.max(),
        unit="instances" if index.instances > 1 else "runs",
        needed=units_needed(found),
        enough=has_enough(found),
        covers_tuning=index.covers_tuning,
        permutations=found.family.draws,
        friedman_statistic=friedman.statistic if tested else np.nan,
        friedman_p=friedman.p_value if tested else np.nan,
        critical_difference=critical if tested else np.nan,
        least_budget=found.traces.budgets.min(),
        most_budget=found.traces.budgets.max(),
    )


def instances(found: Findings) -> pd.DataFrame:
    references = found.references
    best = np.array(references.best)
    costs = [(each.reference, each.random_cost, each.worst_cost) for each in references.given]
    given, random_cost, worst_cost = found.signed(np.array(costs, dtype=float)).T
    return table(
        instance=found.names.instances,
        reference=found.signed(np.where(np.isfinite(best), best, np.nan)),
        source=references.sources(),
        given=given,
        random_cost=random_cost,
        worst_cost=worst_cost,
    )
