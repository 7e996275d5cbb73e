"""The verdicts over all classes, at the budget, among the algorithms that every class has.

`overall` has a row for each pair: a, b, p_value (Holm's), winner, p_a_better, and won_a, won_b (the
classes in which each beats the other). Its last columns are the same in every row. instances: how
many differ. shared: how many of those are in several classes, and count once. needed: how many any
verdict needs. covers_tuning: whether every class has enough repeats to allow for the tuner's
randomness.

`overall_ranks` has a row for each algorithm: algorithm, mean_rank (Friedman's, over those
instances), wins, losses. Both are empty with one class, or without a pair that all classes have.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from deadheat.core.errors import located
from deadheat.core.measures import Analysis
from deadheat.stats.design import check_size, instances_needed
from deadheat.stats.errors import Floats, Integers
from deadheat.stats.findings import Findings
from deadheat.stats.ranks import mid_ranks
from deadheat.stats.run_index import Names, RunIndex, pairs_of
from deadheat.stats.significance.over_classes import PooledRanks
from deadheat.stats.significance.pairwise_ranks import PairwiseRanks
from deadheat.stats.significance.permutations import Family
from deadheat.stats.significance.verdicts import holm
from deadheat.stats.tables.long_table import table


@dataclass(frozen=True)
class FinalResults:
    """What the verdict over all classes needs of one.

    `costs` is [1, run], `means` [instance, algorithm], and `beats` [winner, loser]. `identities`
    [instance] are equal where two classes have the same instance.
    """

    index: RunIndex
    names: Names
    costs: Floats
    means: Floats
    beats: NDArray[np.bool_]
    identities: NDArray[Any]


def final_results(found: Findings) -> FinalResults:
    index, winners = found.index, found.verdicts.at_budget
    a, b = index.pairs.T
    beats = np.zeros((index.algorithms,) * 2, dtype=bool)
    beats[a, b], beats[b, a] = winners > 0, winners < 0
    costs = found.costs[-1:].copy()  # a view would keep the whole axis in memory
    return FinalResults(index, found.names, costs, found.instance_means, beats, _identities(found))


def overall(
    classes: Sequence[FinalResults], analysis: Analysis, seed: int
) -> dict[str, pd.DataFrame]:
    known = [each.names.algorithms.tolist() for each in classes]
    common = [name for name in known[0] if all(name in own for own in known)]
    if len(classes) < 2 or len(common) < 2:
        return {}
    control = None if analysis.control is None else common.index(analysis.control)
    pairs, has_control = pairs_of(len(common), control), control is not None
    parts = [
        (each, np.array([own.index(name) for name in common]))
        for each, own in zip(classes, known, strict=True)
    ]
    pooled = PooledRanks(
        [PairwiseRanks(each.index, places[pairs], each.costs) for each, places in parts],
        _numbered([each.identities for each in classes]),
        _numbered([each.names.repeats for each in classes]),
    )
    instances = len(pooled.memberships)
    with located("all classes together"):
        check_size(
            len(common),
            instances,
            runs_on_one=0,
            alpha=analysis.alpha,
            has_traces=False,
            has_control=has_control,
        )
    test = pooled.test(Family(len(pairs), analysis.alpha, seed))
    p_values = holm(test.p_values[:, 0])
    won = (test.leader[:, 0] != 0) & (p_values <= analysis.alpha)
    winners, losers = np.where(test.leader > 0, pairs, pairs[:, ::-1]).T
    classes_won = np.sum([each.beats[np.ix_(places, places)] for each, places in parts], axis=0)
    ranks = pooled.by_instance([mid_ranks(each.means[:, places]) for each, places in parts])
    names, (a, b) = np.array(common, dtype=object), pairs.T
    return {
        "overall": table(
            a=names[a],
            b=names[b],
            p_value=p_values,
            winner=np.where(won, names[winners], ""),
            p_a_better=pooled.p_a_better[:, 0],
            won_a=classes_won[a, b],
            won_b=classes_won[b, a],
            instances=instances,
            shared=(pooled.memberships > 1).sum(),
            needed=instances_needed(len(common), analysis.alpha, has_control),
            covers_tuning=pooled.covers_tuning,
        ),
        "overall_ranks": table(
            algorithm=names,
            mean_rank=ranks.mean(axis=0),
            wins=np.bincount(winners[won], minlength=len(names)),
            losses=np.bincount(losers[won], minlength=len(names)),
        ),
    }


def _identities(found: Findings) -> NDArray[Any]:
    """The digests of the instances' contents. Logs have none, so there a name must serve."""
    instances, names = found.evidence.instances, found.names
    if "content" not in instances:
        return names.instances
    own = instances[instances["class"] == found.class_name]
    return np.asarray(own.set_index("instance")["content"].loc[names.instances])


def _numbered(labels: Sequence[NDArray[Any]]) -> list[Integers]:
    """Each class's labels as numbers that mean the same in all. No order of rows changes them."""
    _, numbers = np.unique(np.concatenate(labels).astype(str), return_inverse=True)
    return np.split(numbers, np.cumsum([len(each) for each in labels[:-1]]))
