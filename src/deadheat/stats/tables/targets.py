"""The tables of running times to reach targets, as COCO defines them (Hansen and others, 2021)."""

import numpy as np
import pandas as pd

from deadheat.stats.errors import Floats
from deadheat.stats.findings import Findings
from deadheat.stats.tables.long_table import table


def target_tables(found: Findings) -> dict[str, pd.DataFrame]:
    """The tables of targets, by their names in the `Comparison`."""
    targets = np.array(found.analysis.targets)
    times = np.array([running_times(found, target) for target in targets])
    is_reached = times < np.inf
    efforts = np.where(is_reached, times, found.spent) * found.index.is_original
    total = np.array([found.sums(row) for row in efforts])
    reached = np.array([found.counts_by_instance(row) for row in is_reached])
    return {
        "expected_times": table(
            algorithm=found.names.algorithms,
            target=targets[:, None],
            expected_time=_per_success(total.sum(axis=1), reached.sum(axis=1)),
            reached=reached.sum(axis=1),
            runs=found.runs_made.sum(axis=0),
        ),
        "instance_expected_times": table(
            instance=found.names.instances[:, None],
            algorithm=found.names.algorithms,
            target=targets[:, None, None],
            expected_time=_per_success(total, reached),
            reached=reached,
            runs=found.runs_made,
        ),
        "target_distribution": table(
            algorithm=found.names.algorithms[:, None],
            effort=found.efforts,
            reached=shares_reached(found, times),
        ),
    }


def running_times(found: Findings, target: float) -> Floats:
    """[run]: the effort at which its error first was at most `target`; infinite if never."""
    return found.traces.efforts_to(found.references.costs_with(target))


def shares_reached(found: Findings, times: Floats) -> Floats:
    """[algorithm, point]: the share of `times` [target, run] that are at most each effort."""
    efforts, shares = found.efforts, []
    points = np.searchsorted(efforts, times / found.traces.units).clip(max=len(efforts) - 1)
    for sample in found.samples:
        weights = sample.weights * (times[:, sample.places] < np.inf) / len(times)
        shares.append(np.bincount(points[:, sample.places].ravel(), weights.ravel(), len(efforts)))
    return np.cumsum(shares, axis=1, dtype=float).round(12)


def _per_success(effort: Floats, successes: np.ndarray) -> Floats:
    return np.asarray(
        np.divide(effort, successes, where=successes > 0, out=np.full_like(effort, np.inf))
    )
