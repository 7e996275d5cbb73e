"""The tables of one class that have rows for each algorithm."""

from itertools import groupby

import numpy as np
import pandas as pd

from deadheat.stats.errors import Floats, Integers, statistics_of
from deadheat.stats.findings import Findings
from deadheat.stats.intervals import estimate, mean
from deadheat.stats.tables.long_table import table
from deadheat.stats.tables.targets import running_times, shares_reached


def values(found: Findings) -> pd.DataFrame:
    """Each algorithm's value at the budget, with its interval and its runs."""
    value, low, high = _bands(found)[:, :, -1]
    return table(
        algorithm=found.names.algorithms,
        value=value,
        low=low,
        high=high,
        failed=found.count(found.failed),
        runs=found.runs_made.sum(axis=0),
    )


def summary(found: Findings) -> pd.DataFrame:
    wins, losses = _tally(found, found.verdicts.at_budget)
    by_repeat = _repeat_values(found)
    return values(found).assign(
        mean_error=found.mean_errors,
        mean_cost=found.signed(found.mean_costs.mean(axis=0)),
        mean_rank=found.friedman.rank_sums / found.index.instances,
        wins=wins,
        losses=losses,
        repeat_min=by_repeat.min(axis=1),
        repeat_max=by_repeat.max(axis=1),
    )


def curves(found: Findings) -> pd.DataFrame:
    value, low, high = _bands(found)
    wins, losses = _tally(found, found.verdicts.over_time)
    cost, *ends = found.signed(_cost_bands(found))
    return table(
        algorithm=found.names.algorithms[:, None],
        effort=found.efforts,
        value=value,
        low=low,
        high=high,
        solved=shares_reached(found, _first_solutions(found)[None]),
        wins=wins,
        losses=losses,
        mean_cost=cost,
        cost_low=np.minimum(*ends),
        cost_high=np.maximum(*ends),
        mean_of_solved=_means_of_solved(found),
    )


def leaders(found: Findings) -> pd.DataFrame:
    wins, _ = _tally(found, found.verdicts.over_time)
    leads = wins == max(found.index.algorithms - 1, 1)
    leader = np.where(leads.any(axis=0), leads.argmax(axis=0), -1)
    groups = (list(points) for _, points in groupby(range(len(leader)), key=leader.item))
    stretches = [(points[0], points[-1]) for points in groups if leader[points[0]] >= 0]
    first, last = np.array(stretches, dtype=int).reshape(-1, 2).T
    return table(
        algorithm=found.names.algorithms[leader[first]],
        start=found.efforts[first],
        end=found.efforts[last],
    )


def by_instance(found: Findings) -> pd.DataFrame:
    index = found.index
    values = np.empty(index.runs.shape)
    for runs in np.unique(index.runs):
        alike = index.runs == runs
        errors = found.errors[-1][index.starts[alike, :1] + np.arange(runs)]
        values[alike] = statistics_of(errors, found.analysis.statistic)
    best = np.minimum.reduceat(found.traces.final, index.starts[:, :, 0].ravel())
    return table(
        instance=found.names.instances[:, None],
        algorithm=found.names.algorithms,
        value=values,
        mean_cost=found.signed(found.mean_costs),
        failed=found.counts_by_instance(found.failed),
        runs=found.runs_made,
        best=found.signed(best.reshape(index.runs.shape)),
        gap=_gaps(found),
        time_to_best=_times_to_best(found),
    )


def by_repeat(found: Findings) -> pd.DataFrame:
    return table(
        algorithm=found.names.algorithms[:, None],
        repeat=found.names.repeats,
        value=_repeat_values(found),
    )


def run_times(found: Findings) -> pd.DataFrame:
    targets = {"reference": 0.0}
    if 0 < (median := float(np.median(found.references.errors(found.traces.final[None])))) < np.inf:
        targets["median"] = median
    return table(
        algorithm=found.names.algorithms[:, None],
        target_kind=np.reshape(list(targets), (-1, 1, 1)),
        target=np.reshape(list(targets.values()), (-1, 1, 1)),
        effort=found.efforts,
        reached=[
            shares_reached(found, running_times(found, each)[None]) for each in targets.values()
        ],
    )


def _bands(found: Findings) -> Floats:
    """[value, low or high; algorithm; point]"""
    return np.stack([each[:3] for each in found.estimates], axis=1)


def _cost_bands(found: Findings) -> Floats:
    if found.index.instances > 1:
        return np.full((3, 1, 1), np.nan)
    means = [sample.means(found.costs[:, sample.places]) for sample in found.samples]
    return np.stack([mean(each, found.analysis.alpha)[:3] for each in means], axis=1)


def _means_of_solved(found: Findings) -> Floats:
    """[algorithm, point]: the mean of the errors that are finite."""
    means = []
    for sample in found.samples:
        errors = found.errors[:, sample.places]
        shares = (is_finite := np.isfinite(errors)) @ sample.weights
        means.append(
            np.where(is_finite, errors, 0) @ sample.weights / np.where(shares, shares, np.nan)
        )
    return np.array(means)


def _first_solutions(found: Findings) -> Floats:
    """[run]. An invalid run has lost its own."""
    return np.where(found.traces.final < np.inf, found.traces.first_solutions(), np.inf)


def _gaps(found: Findings) -> Floats:
    """[instance, algorithm]: the mean cost's distance from the best-known one, as a share of it."""
    references = found.references
    pairs = zip(references.given, references.best, strict=True)
    best = np.array([[own if given.reference is None else given.reference] for given, own in pairs])
    best[(best == 0) | np.isinf(best)] = np.nan
    return np.asarray((found.mean_costs - best) / np.abs(best))


def _times_to_best(found: Findings) -> Floats:
    """[instance, algorithm]: the mean effort at which the runs with a solution found their last."""
    times = found.times_to_best
    solved = found.sums(times < np.inf)
    return found.sums(np.where(times < np.inf, times, 0)) / np.where(solved > 0, solved, np.nan)


def _repeat_values(found: Findings) -> Floats:
    """[algorithm, repeat]"""
    values = np.empty(found.index.counts.shape[1:])
    for algorithm, repeat in np.ndindex(values.shape):
        sample = found.samples[algorithm]
        alone, runs = sample.repeat(repeat)
        errors = found.errors[-1:, sample.places[runs]]
        statistic, alpha = found.analysis.statistic, found.analysis.alpha
        values[algorithm, repeat] = estimate(errors, alone, statistic, alpha).value[0]
    return values


def _tally(found: Findings, winners: Integers) -> tuple[Integers, Integers]:
    """Wins and losses [algorithm, ...] from `winners` [pair, ...]."""
    is_a, is_b = found.index.pairs.T[:, None] == np.arange(found.index.algorithms)[:, None]
    a_won, b_won = (winners > 0).astype(int), (winners < 0).astype(int)
    return is_a @ a_won + is_b @ b_won, is_a @ b_won + is_b @ a_won
