"""The chance that a fresh experiment names a winner of each pair."""

import numpy as np
from scipy.special import ndtr, ndtri

from deadheat.stats.errors import Floats, Integers
from deadheat.stats.findings import Findings
from deadheat.stats.power.designs import DesignGrid, Designs
from deadheat.stats.power.distributions import excess_variance, t_quantile
from deadheat.stats.significance.pairwise_ranks import PairwiseRanks

_TINY = 1e-9


class WinModel:
    """A normal model of the mean lead of each `chosen` pair, and of the tests' thresholds for it.

    The chance of a win is averaged over the true leads that the runs allow, which is known as
    assurance. Taking the observed lead for the true one would ask for too little.

    The variance of one run's lead over another follows from the ties. Part of it lies between
    instances, and the rest falls with the runs as a U-statistic's does. Arrays are [pair, 1].
    """

    def __init__(self, found: Findings, grid: DesignGrid, chosen: Integers) -> None:
        self._grid, self._sides = grid, found.index.pairs[chosen].T
        self._covers_tuning = found.index.covers_tuning
        self._critical = _critical_values(found)[chosen, None]
        by_instance, by_repeat, _ = found.verdicts.pairwise_ranks.leads
        leads, runs = by_instance[:, chosen, -1:], grid.runs_made[self._sides, None]
        ties = _ties(found, chosen, leads.mean(axis=0))
        self.ever_differs = ties[:, 0] < 1 - _TINY
        # The share of a meeting's variance that is the sum of its two runs' own parts.
        self._additive = np.minimum(2 / 3 * (1 + ties), 1)
        units = runs.min(axis=0) if grid.is_single else len(leads)
        # As if one more unit had no lead: a clean sweep of a few does not show that none is lost.
        self._lead = leads.mean(axis=0) * units / (units + 1)
        self._one_run = np.maximum((1 - ties) / 4 - self._lead**2, _TINY)
        kept = self._kept(*runs)
        self._between = np.zeros_like(ties)
        if not grid.is_single:
            beyond = excess_variance(
                leads.var(axis=0, ddof=1), self._one_run * kept, len(leads) - 1
            )
            self._between = np.minimum(beyond / np.maximum(1 - kept, _TINY), self._one_run)
        self._tuning = np.zeros_like(ties)
        if self._covers_tuning:
            self._tuning = self._between_tunings(by_repeat[:, :, chosen, -1:], runs)
            # Welch's freedom is one side's where the other is not tuned.
            sides = by_repeat[:, :, chosen, -1:].var(axis=1) + _TINY
            welch = sides.sum(axis=0) ** 2 / (sides**2).sum(axis=0)
            self._sides_free = np.minimum(welch, 2 - np.minimum(6 * self._tuning, 1))
        doubt = self._variance(kept) / len(leads) + self._tuning / grid.present.repeats
        self._doubt = doubt + self._lead**2 / (2 * np.maximum(units - 1, 1))

    def chance(self, designs: Designs) -> Floats:
        """[pair, design]: the chance that either side wins."""
        instances, _, repeats = designs
        # Where the sides' runs differ in number, a win must hold on equally many too.
        runs = self._grid.runs_of(self._sides, designs).min(axis=0)
        kept = self._kept(runs, runs)
        variance = self._variance(kept)
        threshold = self._threshold(variance, kept, instances)
        spread = variance / instances + self._tuning / repeats
        if self._covers_tuning:
            freedom = (repeats - 1) * self._sides_free
            if not self._grid.is_single:
                freedom = np.minimum(freedom, instances - 1)
            threshold = np.maximum(threshold, t_quantile(self._critical, freedom) * np.sqrt(spread))
        deviation = np.sqrt(spread + self._doubt)
        ahead, behind = (ndtr((lead - threshold) / deviation) for lead in (self._lead, -self._lead))
        return np.asarray(ahead + behind)

    def _threshold(self, variance: Floats, kept: Floats, instances: Floats) -> Floats:
        """The mean lead that Mann-Whitney's test or the sign flips ask for."""
        one_run = self._one_run + self._lead**2
        if self._grid.is_single:
            return np.asarray(self._critical * np.sqrt(one_run * kept))
        square = variance + self._lead**2
        # A correction for continuity, as leads near ±½ make it a sign test.
        step = (square / one_run) ** 2 / 2
        return np.asarray(self._critical * np.sqrt(square / instances) + step / instances)

    def _kept(self, runs_a: Floats, runs_b: Floats) -> Floats:
        """The share of the variance within an instance that so many runs leave."""
        return np.asarray((self._additive * (runs_a + runs_b - 2) / 2 + 1) / (runs_a * runs_b))

    def _variance(self, kept: Floats) -> Floats:
        """The variance of one instance's lead."""
        return np.asarray(self._between + (self._one_run - self._between) * kept)

    def _between_tunings(self, by_repeat: Floats, runs: Floats) -> Floats:
        """The variance that one tuning of each side adds to the lead."""
        instances, _, repeats = self._grid.present
        share = np.where(runs > 1, np.minimum(repeats / runs, 1), 0).mean(axis=0) / instances
        observed = by_repeat.var(axis=1, ddof=1).sum(axis=0)
        noise = self._additive * (self._one_run - self._between) * share
        beyond = excess_variance(observed, noise, 2 * float(repeats) - 2)
        return np.asarray(np.where(share < 1, beyond / np.maximum(1 - share, _TINY), observed))


def _ties(found: Findings, chosen: Integers, lead: Floats) -> Floats:
    """The share of meetings that tie: twice the lead that side a loses if it is a hair worse."""
    costs = np.minimum(found.verdicts.costs[-1:], np.finfo(float).max / 2)
    worse = PairwiseRanks(
        found.index, found.index.pairs[chosen], costs, np.nextafter(costs, np.inf)
    )
    return np.asarray(2 * (lead - worse.leads.by_instance.mean(axis=0)))


def _critical_values(found: Findings) -> Floats:
    """[pair]: the z that a win needs. Holm's steps hand the alpha of won pairs on to the others."""
    won = found.verdicts.at_budget != 0
    sharing = found.family.pairs - np.where(won, 0, won.sum())
    return np.asarray(-ndtri(found.family.alpha / sharing / 2))
