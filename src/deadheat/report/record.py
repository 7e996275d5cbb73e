"""The record of an experiment besides its test runs. Logs from elsewhere have none."""

from dataclasses import dataclass, field

import pandas as pd

from deadheat.core.provenance import PILOT_NOTICE, Provenance


@dataclass(frozen=True)
class Record:
    """An experiment's provenance, with the tables of its instances, tunings and studies.

    The costs in the first three tables are minimised.

    instances: class, instance, set, sha256, reference, random_cost; for training and test sets,
        with the references as they were given.
    races: class, algorithm, repeat, round, configuration, instance, cost, status; a row per tuning
        run, in order. Configurations are numbered in the order of their first run.
    incumbents: class, algorithm, repeat, runs, configuration; the tuner's choice after `runs` runs.

    The tables of parameter studies start with class and algorithm, and have the user's sign.

    sweeps, robustness: setting, value, low, high, failed, runs, compared, tuning_runs, parameters
        (JSON, one configuration for each repeat), left_out (why it was not run). The `compared`
        row is the algorithm as the comparison has it. A sweep also has parameter and others.
    sweep_pairwise, sweep_over_time: as the comparison's tables, between a sweep's values.
    robustness_spread: configurations, compared (its value), better (how many of them are), and
        the lowest, lower_quartile, median, upper_quartile and highest of their values.
    ablation: step, parameter, value, low, high, failed, runs, parameters. Step 0 is the start.
    study_runs: study, setting, run_id, repeat, instance, run, seed, status, cost, error.

    solutions: class, instance, algorithm, cost (in the user's sign), run_id, solution; the best
        checked one of each test instance.
    importance, effects: see `results.importance`.
    """

    provenance: Provenance
    instances: pd.DataFrame
    races: pd.DataFrame
    incumbents: pd.DataFrame
    sweeps: pd.DataFrame = field(default_factory=pd.DataFrame)
    sweep_pairwise: pd.DataFrame = field(default_factory=pd.DataFrame)
    sweep_over_time: pd.DataFrame = field(default_factory=pd.DataFrame)
    robustness: pd.DataFrame = field(default_factory=pd.DataFrame)
    robustness_spread: pd.DataFrame = field(default_factory=pd.DataFrame)
    study_runs: pd.DataFrame = field(default_factory=pd.DataFrame)
    ablation: pd.DataFrame = field(default_factory=pd.DataFrame)
    solutions: pd.DataFrame = field(default_factory=pd.DataFrame)
    importance: pd.DataFrame = field(default_factory=pd.DataFrame)
    effects: pd.DataFrame = field(default_factory=pd.DataFrame)


def pilot_mark(record: Record | None) -> dict[str, str]:
    """The column or key that goes with all of a pilot's data."""
    return {"notice": PILOT_NOTICE} if record and record.provenance.pilot else {}
