"""The tables of each parameter's importance and effect.

importance: class, algorithm, parameter, share, low, high, alone, partner, scale, runs, predicted.
effects: class, algorithm, parameter, axis, mark, value, position, error, low, high.
"""

import numpy as np
import pandas as pd

from deadheat.experiment.model import Algorithm
from deadheat.planning.specs import StatisticsSpec
from deadheat.results.extremes import Extremes
from deadheat.results.tables import error_kinds, stacked
from deadheat.results.tunings import ClassTunings
from deadheat.stats.comparison import Comparison
from deadheat.tuning.sampling import Key, key_of


def importance_tables(
    spec: StatisticsSpec, comparison: Comparison, extremes: Extremes
) -> dict[str, pd.DataFrame]:
    experiment = spec.experiment
    kinds = error_kinds(comparison)
    parts = []
    for each, results in zip(experiment.classes, spec.results, strict=True):
        if each.tuned_on or not any(results.comparison.tunings):
            continue
        tunings = ClassTunings(spec, each, results.comparison, kinds.get(each.name), extremes)
        for algorithm in experiment.algorithms:
            tables = _tables(tunings, algorithm, experiment.rules.objective == "time")
            parts.append((each.name, algorithm.name, tables))
    return stacked(parts)


def _tables(tunings: ClassTunings, algorithm: Algorithm, is_timed: bool) -> dict[str, pd.DataFrame]:
    """Its repeats are pooled. A tuning that the first release stored has no configurations."""
    stored = [each for (name, _), each in tunings.stored.items() if name == algorithm.name]
    is_known = all(each.race.configurations and each.race.cost for each in stored)
    if not (stored and is_known and algorithm.space.free) or tunings.errors is None:
        return {}
    from deadheat.tuning.importance.tables import tables_of

    places: dict[Key, int] = {}
    pooled = []
    for each in stored:
        own = [
            places.setdefault(key_of(values), len(places)) for values in each.race.configurations
        ]
        pooled.append(np.take(own, np.array(each.race.configuration) - 1))
    runs = tunings.races.assign(error=tunings.errors, capped=tunings.races.get("capped", False))
    runs = runs[runs["algorithm"] == algorithm.name].assign(configuration=np.concatenate(pooled))
    marks = [("start", each) for each in algorithm.start]
    marks += [("tuned", each.choice.configuration) for each in stored]
    tables = tables_of(algorithm.space, list(map(dict, places)), runs, is_timed, marks)
    return dict(zip(("importance", "effects"), tables, strict=True))
