"""The designs that a fresh experiment on a class could have, and what they cost."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deadheat.stats.design import MOST_LEADS, MOST_RUNS_ON_AN_INSTANCE, POINTS
from deadheat.stats.errors import Floats, Integers
from deadheat.stats.findings import Findings

_RUNS = (1, 2, 3, 5, 10, 20, 30, 50, 100)
_REPEATS = (5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 50, 70, 100, 150, 200, 300, 500)
_ROUND_NUMBERS = np.unique([round(float(f"{n:.2g}")) for n in np.geomspace(1, 100_000, 240)])


class Designs(NamedTuple):
    """Numbers of instances, runs and repeats, which broadcast to [pair, design]."""

    instances: Floats
    runs: Floats
    repeats: Floats


class DesignGrid:
    """The designs that one class's runs can speak for. Each has `least` units or more.

    An algorithm with one run for each instance and repeat keeps one: it may be deterministic, and
    nothing shows what more would bring. Repeats change only from 5, where the tests allow for them.
    """

    def __init__(self, found: Findings, least: int) -> None:
        index = found.index
        self.least, self.is_single = least, index.instances == 1
        usual = np.median(index.counts, axis=(0, 2))
        self._takes_runs = usual > 1
        runs = int(usual[self._takes_runs].min()) if self._takes_runs.any() else 1
        self.present = Designs(*np.array([index.instances, runs, index.counts.shape[2]], float))
        self.runs_made: Floats = 1 / (1 / found.runs_made).mean(axis=0)
        """[algorithm]: on one instance, as the harmonic mean."""
        self._originals = found.runs_made.sum(axis=0) / index.runs.sum(axis=0)
        self._is_one_run = (found.runs_made.max(axis=0) == 1) & (self.present.repeats > 1)
        self._run_seconds, self._tuning_seconds = _seconds(found)
        most = MOST_LEADS // (len(index.pairs) * (POINTS if found.traces.known else 1))
        counts = np.union1d(_ROUND_NUMBERS, [least, index.instances])
        self._instances = np.ones(1) if self.is_single else counts[counts >= least]
        self._instances = self._instances[self._instances <= max(most, least)].astype(float)
        repeats = np.union1d(_REPEATS if index.covers_tuning else [], [self.present.repeats])
        choices = np.reshape(np.meshgrid(self._run_options(), repeats), (2, -1))
        allowed = choices.prod(axis=0) * index.algorithms <= MOST_RUNS_ON_AN_INSTANCE
        self.runs, self.repeats = choices[:, allowed]

    def _run_options(self) -> Floats:
        runs = np.union1d(_ROUND_NUMBERS if self.is_single else _RUNS, [self.present.runs])
        # More runs do not average out how each tuning suits each instance, which is not measured.
        is_capped = self.present.repeats > 1 and not self.is_single
        return runs[runs <= self.present.runs] if is_capped or self.present.runs == 1 else runs

    def runs_of(self, algorithms: Integers, designs: Designs) -> Floats:
        """[..., design]: the distinct runs that each of `algorithms` has on one instance."""
        runs = np.where(self._takes_runs[algorithms, None], designs.runs, 1) * designs.repeats
        runs = np.maximum(runs * self._originals[algorithms, None], 1)
        return np.where(self._is_one_run[algorithms, None], 1, runs)

    def smallest(self, suffices: Callable[[Designs], NDArray[np.bool_]]) -> Floats:
        """[pair, design]: the fewest instances that suffice with its runs and repeats, or NaN."""
        counts = self._instances
        is_possible = suffices(Designs(counts[-1:], self.runs, self.repeats))
        if self.is_single:
            is_possible &= self.runs * self.repeats >= self.least
        low, high = np.zeros(is_possible.shape, int), np.full(is_possible.shape, len(counts) - 1)
        for _ in range((len(counts) - 1).bit_length()):
            middle = (low + high) // 2
            is_enough = suffices(Designs(counts[middle], self.runs, self.repeats))
            low, high = np.where(is_enough, low, middle + 1), np.where(is_enough, middle, high)
            low = np.minimum(low, high)
        return np.where(is_possible, counts[high], np.nan)

    def costs(self, instances: Floats) -> Floats:
        """[test runs, CPU hours, the hours of tuning in them; pair, design], of all algorithms."""
        everyone = np.arange(len(self.runs_made))
        runs = self.runs_of(everyone, Designs(instances, self.runs, self.repeats))
        tuning = np.broadcast_to(self._tuning_seconds * self.repeats / 3600, instances.shape)
        testing = instances * (self._run_seconds @ runs) / 3600
        return np.array([np.ceil(instances * runs.sum(axis=0)), testing + tuning, tuning])


def _seconds(found: Findings) -> tuple[Floats, float]:
    """The CPU time of each algorithm's mean run, NaN if unknown, and of one tuning of them all."""
    seconds = found.column("cpu_seconds")
    if found.evidence.reading:  # logs may go on past the budget, or stop before their runs did
        logged = found.column(found.evidence.effort)
        seconds = seconds * np.divide(
            found.spent, logged, where=logged > 0, out=np.ones(len(logged))
        )
    known = found.sums(np.isfinite(seconds)).sum(axis=0)
    means = found.sums(np.nan_to_num(seconds)).sum(axis=0) / np.where(known, known, np.nan)
    return means, sum(found.evidence.tuning_seconds.get(found.class_name, {}).values())
