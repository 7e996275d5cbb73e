"""What an experiment recorded besides its test runs. Logs from elsewhere have no record."""

from dataclasses import dataclass

import pandas as pd

from deadheat.core.protocol import PILOT_NOTICE, Protocol


@dataclass(frozen=True)
class Record:
    """Every cost here is minimised.

    instances: class, instance, set, sha256, reference, random_cost; for training and test sets,
        with the references as they were given.
    races: class, algorithm, repeat, round, configuration, instance, cost, status; a row per tuning
        run, in order. Configurations are numbered in the order of their first run.
    incumbents: class, algorithm, repeat, runs, configuration; the tuner's choice after `runs` runs.
    """

    protocol: Protocol
    instances: pd.DataFrame
    races: pd.DataFrame
    incumbents: pd.DataFrame


def pilot_mark(record: Record | None) -> dict[str, str]:
    """The column or key that goes with all of a pilot's data."""
    return {"notice": PILOT_NOTICE} if record and record.protocol.pilot else {}
