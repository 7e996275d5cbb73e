"""Tuning runs as a regression sees them: each is compared only with the others of its block."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.special import erfcx

from deadheat.stats.errors import Floats, Integers

Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Runs:
    """A column for each of the runs' configuration, block and value. Both are numbered from 0.

    A block is runs that met the same conditions. The value of a `capped` run is a lower bound.
    """

    configuration: Integers
    block: Integers
    value: Floats
    capped: Flags

    def __len__(self) -> int:
        return len(self.value)

    def only(self, kept: Flags) -> "Runs":
        """These runs, less any that is left alone in its block."""
        kept = kept & (np.bincount(self.block, kept)[self.block] > 1)
        block = np.unique(self.block[kept], return_inverse=True)[1]
        return Runs(self.configuration[kept], block, self.value[kept], self.capped[kept])

    @cached_property
    def freedom(self) -> float:
        """The share of the runs that is left once each block's level is estimated."""
        return 1 - (int(self.block.max()) + 1) / len(self)

    def weights(self, likeness: float) -> Floats:
        """Where the residuals of one configuration's runs have this correlation."""
        runs = np.bincount(self.configuration)[self.configuration]
        return np.asarray(1 / (1 + likeness * (runs - 1)))

    def likeness(self, residuals: Floats) -> float:
        """That correlation, with an equal say for every configuration that ran twice."""
        runs = np.bincount(self.configuration)
        sums, squares = (np.bincount(self.configuration, residuals**k)[runs > 1] for k in (1, 2))
        runs = runs[runs > 1]
        shared = ((sums**2 - squares) / (runs * (runs - 1))).sum()
        return float(np.clip(shared / max((squares / runs).sum(), 1e-300), 0.02, 0.9))

    def centred(self, values: Floats, weights: Floats) -> Floats:
        """Less the mean of each one's block."""
        means = np.bincount(self.block, weights * values) / np.bincount(self.block, weights)
        return np.asarray(values - means[self.block])

    def completed(self, values: Floats, predicted: Floats, weights: Floats) -> tuple[Floats, float]:
        """One step of EM for capped runs (Schmee and Hahn, 1979), from the `values` so far.

        Gives each its expected value beyond its bound, and the weighted sum of the variances that
        these expectations leave out.
        """
        if not self.capped.any():
            return values, 0.0
        residuals = self.centred(values - predicted, weights)
        variance = weights @ residuals**2 / weights.sum()
        sd = max(variance / self.freedom / (1 - self.capped.mean() / 2), 1e-12) ** 0.5
        means = (values - residuals)[self.capped]
        z = (self.value[self.capped] - means) / sd
        hazard = (2 / np.pi) ** 0.5 / erfcx(z.clip(min=-30) / 2**0.5)
        values = values.copy()
        values[self.capped] = means + sd * hazard
        hidden = sd**2 * (1 + z * hazard - hazard**2).clip(0, 1)
        return values, float(weights[self.capped] @ hidden)
