"""The ranks of each pair of algorithms against each other, within each instance."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from deadheat.stats.errors import Floats, Integers
from deadheat.stats.ranks import find_ties
from deadheat.stats.run_index import RunIndex, starts_of
from deadheat.stats.significance.repeat_ranks import RepeatRanks

_VALUES_AT_ONCE = 2**15


class Leads(NamedTuple):
    """How far side a of each pair is ahead of side b.

    A lead is the probability that a run of side a beats a run of side b, less ½; ties count half.

    `by_instance` is [instance, pair, point]. For `by_repeat` [side, repeat, pair, point] and
    `noise` [pair, point], see `RepeatRanks`. Repeats too few to test are pooled into one.
    """

    by_instance: Floats
    by_repeat: Floats
    noise: Floats


@dataclass(frozen=True)
class PairwiseRanks:
    """The runs of each of `pairs` [pair, side], ranked at each point of `costs` [point, run].

    With `slowed`, side a has those costs instead.
    """

    index: RunIndex
    pairs: Integers
    costs: Floats
    slowed: Floats | None = None

    @cached_property
    def leads(self) -> Leads:
        index, points = self.index, len(self.costs)
        counts = index.counts if index.covers_tuning else index.runs[:, :, None]
        a, b = self.pairs.T
        sides = [self.costs]
        if self.slowed is not None:  # each slowed algorithm enters as one more
            sides, counts = [self.costs, self.slowed], np.tile(counts, (1, 2, 1))
            a = a + index.algorithms
        rivals = counts.shape[1] if index.covers_tuning else index.algorithms
        by_instance = np.empty((index.instances, len(a), points))
        tunings = RepeatRanks(a, b, counts.shape[2], points)
        for instances, places in index.blocks(_VALUES_AT_ONCE // (points * len(sides))):
            sizes = counts[instances[0]]
            runs = sizes.sum(axis=1)
            costs = np.concatenate([side[:, places] for side in sides], axis=2)
            losses = _losses(costs, sizes, rivals)
            meetings = (runs[a] * runs[b])[:, None, None]
            lead = (meetings - losses[a, b].sum(axis=1, dtype=float)) / (2 * meetings)
            by_instance[instances] = lead.transpose(2, 0, 1)
            if index.covers_tuning:
                tunings.add(losses, sizes)
        return Leads(by_instance, *tunings.results(index.instances))

    @property
    def p_a_better(self) -> Floats:
        return np.asarray(0.5 + self.leads.by_instance.mean(axis=0))

    @cached_property
    def distinct(self) -> "PairwiseRanks":
        """The same pairs, with each run once."""
        if self.index.copies is None:
            return self
        kept = self.index.is_original
        slowed = None if self.slowed is None else self.slowed[:, kept]
        return PairwiseRanks(self.index.distinct, self.pairs, self.costs[:, kept], slowed)

    @property
    def uneven(self) -> Integers:
        """The pairs whose sides differ in their number of runs on some instance."""
        a, b = self.pairs.T
        return np.flatnonzero((self.index.runs[:, a] != self.index.runs[:, b]).any(axis=0))

    @property
    def even_leads(self) -> Floats:
        """[instance, pair, point]: the leads on equally many runs of both sides.

        Flipping signs assumes that a lead of x is as likely as one of −x. With unequal numbers of
        runs and many ties it is not: one run that usually finds the optimum leads twenty runs of
        the same algorithm by a little on most instances.
        """
        leads = self.leads.by_instance.copy()
        for pair in self.uneven:
            leads[:, pair] = self.evened(pair).leads.by_instance[:, 0]
        return leads

    def evened(self, pair: int) -> "PairwiseRanks":
        """One pair, with only as many runs on each side as both have."""
        index, places = self.index.evened(self.pairs[pair])
        return PairwiseRanks(index, index.pairs, self._costs_of(index, places))

    def pooled(self, pair: int) -> Floats:
        """[point, run] on a single instance: side a's runs, and then side b's."""
        index = RunIndex(self.index.counts[:, self.pairs[pair]])
        places = np.concatenate([self.index.places(each) for each in self.pairs[pair]])
        return self._costs_of(index, places)

    def _costs_of(self, index: RunIndex, places: Integers) -> Floats:
        costs = self.costs[:, places]
        if self.slowed is not None:
            own = index.places(0)
            costs[:, own] = self.slowed[:, places[own]]
        return costs


def _losses(costs: Floats, sizes: Integers, rivals: int) -> Integers:
    """[algorithm, rival, repeat, point, instance]: 2 for each meeting lost, 1 for each tie.

    `costs` is [point, instance, run] and `sizes` [algorithm, repeat]; the first few algorithms
    are the `rivals`. One sort serves every pair: a running count of each rival's runs says how
    many of them lie below any cost. Several counts are packed into a 64-bit word, so that one
    pass advances them all.
    """
    order, group, bounds = find_ties(costs)
    runs = sizes.sum(axis=1)
    counter = np.min_scalar_type(2 * sizes.max() * runs.max())
    lanes = 8 // counter.itemsize
    words = np.eye(len(runs), -(-rivals // lanes) * lanes, dtype=counter).view(np.uint64)
    rows = np.arange(0, costs.size, costs.shape[-1])[:, None]
    firsts = rows + starts_of(sizes.ravel())
    owner = np.tile(np.repeat(np.arange(len(runs)), runs), len(rows)).take(order)
    running = np.zeros(costs.size + 1, dtype=np.uint64)
    totals = np.empty((*firsts.shape, words.shape[1]), dtype=np.uint64)
    for number, word in enumerate(words.T):
        np.cumsum(word.take(owner), out=running[1:])
        at_bounds = running.take(bounds)
        per_run = (at_bounds[:-1] + at_bounds[1:]).take(group)
        # The count ran on through the earlier rows. Overflow does no harm: it cancels here.
        earlier = running[rows] * (2 * sizes.ravel()).astype(np.uint64)
        totals[..., number] = (
            np.add.reduceat(per_run, firsts.ravel()).reshape(firsts.shape) - earlier
        )
    losses = totals.view(counter).reshape(*costs.shape[:2], *sizes.shape, -1)
    return np.asarray(losses[..., :rivals].transpose(2, 4, 3, 0, 1))
