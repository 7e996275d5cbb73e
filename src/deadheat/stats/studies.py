"""Parameter studies, whose evidence has one algorithm's settings in the place of algorithms."""

from dataclasses import replace

import numpy as np
import pandas as pd

from deadheat.core.measures import Analysis, Statistic
from deadheat.stats.analyse import analyse, findings_of, shown_runs
from deadheat.stats.comparison import Comparison
from deadheat.stats.design import MOST_PAIRED_SETTINGS
from deadheat.stats.errors import Floats, as_loss, statistic_of
from deadheat.stats.evidence import Evidence
from deadheat.stats.tables.algorithms import values
from deadheat.stats.tables.long_table import table

_SPREAD = {"lowest": 0, "lower_quartile": 0.25, "median": 0.5, "upper_quartile": 0.75, "highest": 1}


def levels(evidence: Evidence, analysis: Analysis) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each setting's value at the budget, and the runs with their errors. No pair is tested."""
    finals = evidence
    if evidence.objective != "integral":
        finals = replace(evidence, improvements=evidence.improvements[:0])
    found = findings_of(finals, finals.runs, replace(analysis, control=None), seed=0)
    errors = np.empty(len(finals.runs))
    errors[found.names.rows] = found.errors[-1]
    return values(found), shown_runs(finals, errors)


def compare_settings(
    evidence: Evidence, settings: list[str], analysis: Analysis, seed: int
) -> Comparison:
    """Every pair of `settings` or, if they are too many, of some that are evenly spaced."""
    places = np.linspace(0, len(settings) - 1, min(len(settings), MOST_PAIRED_SETTINGS)).round()
    chosen = evidence.runs["algorithm"].isin([settings[int(place)] for place in places])
    return analyse(evidence.of_runs(chosen.to_numpy()), replace(analysis, control=None), seed)


def spread(values: Floats, statistic: Statistic) -> pd.DataFrame:
    """The spread of sampled configurations' values, which come after the compared one's."""
    compared, sampled = values[0], values[1:]
    better = as_loss(sampled, statistic.kind) < as_loss(compared, statistic.kind)
    return table(
        configurations=len(sampled),
        compared=compared,
        better=better.sum(),
        **{name: statistic_of(sampled, Statistic("quantile", at)) for name, at in _SPREAD.items()},
    )
