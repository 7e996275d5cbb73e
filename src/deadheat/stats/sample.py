"""One algorithm's runs in a class, and the independent units that they are made of."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deadheat.stats.errors import Floats, Integers
from deadheat.stats.run_index import RunIndex, starts_of


class Means(NamedTuple):
    """The mean of a value over a sample's runs, and its means within each independent unit.

    `overall` is [point]; the others are [point, unit], one array for each source of randomness.

    Instances are `shared` with the other algorithms. Repeats, and the runs on a single instance,
    are its `own`.
    """

    overall: Floats
    shared: list[Floats]
    own: list[Floats]

    @property
    def sources(self) -> list[Floats]:
        return self.shared + self.own


@dataclass(frozen=True)
class Sample:
    """One algorithm's runs in a class.

    The methods take values [point, run] of this algorithm's runs.
    """

    index: RunIndex
    algorithm: int

    @cached_property
    def places(self) -> Integers:
        return self.index.places(self.algorithm)

    @cached_property
    def is_original(self) -> NDArray[np.bool_]:
        return self.index.is_original[self.places]

    @cached_property
    def weights(self) -> Floats:
        """Every instance weighs the same."""
        runs = self.index.runs[:, self.algorithm]
        return np.repeat(1 / (runs * len(runs)), runs)

    def means(self, values: Floats | NDArray[np.bool_]) -> Means:
        counts = self.index.counts[:, self.algorithm]
        sums = np.add.reduceat(values, starts_of(counts.ravel()), axis=1, dtype=float)
        sums = sums.reshape(-1, *counts.shape)
        by_instance = sums.sum(axis=2) / counts.sum(axis=1)
        shared = [by_instance] if len(counts) > 1 else []
        if self.index.covers_tuning and (shared or self.is_original.all()):
            own = [(sums / counts).mean(axis=1)]
        else:
            own = [] if shared else [values.compress(self.is_original, axis=1).astype(float)]
        return Means(by_instance.mean(axis=1), shared, own)

    def repeat(self, repeat: int) -> tuple["Sample", Integers]:
        """One repeat on its own, and which of this sample's runs are its."""
        counts = self.index.counts[:, self.algorithm]
        repeats = np.repeat(np.arange(counts.size) % counts.shape[1], counts.ravel())
        return Sample(RunIndex(counts[:, repeat, None, None]), 0), np.flatnonzero(repeats == repeat)
