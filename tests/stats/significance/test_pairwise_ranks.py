import numpy as np
import pytest
from scipy.stats import rankdata

from deadheat.stats.run_index import RunIndex
from deadheat.stats.significance.pairwise_ranks import PairwiseRanks


def runs_of(index, costs, instance, algorithm):
    start = index.starts[instance, algorithm, 0]
    return costs[:, start : start + index.runs[instance, algorithm]]


@pytest.mark.parametrize("slowed", [False, True])
@pytest.mark.parametrize(
    ("shape", "fewest", "most"),
    [((4, 3, 1), 1, 4), ((90, 9, 1), 11, 11), ((3, 5, 2), 5, 30), ((2, 3, 1), 190, 200)],
    ids=["uneven", "full 8-bit counters", "16-bit", "32-bit"],
)
def test_leads_equal_counting_every_meeting(shape, fewest, most, slowed):
    rng = np.random.default_rng(0)
    index = RunIndex(rng.integers(fewest, most + 1, shape))
    costs, late = rng.choice([0, 1, 2.5, 4, np.inf], (2, 3, index.counts.sum()))
    costs[0] = np.arange(costs.shape[1])  # one side loses every meeting
    pairwise_ranks = PairwiseRanks(index, index.pairs[:, ::-1], costs, late if slowed else None)
    for instance, pair in np.ndindex(index.instances, len(pairwise_ranks.pairs)):
        a = runs_of(index, late if slowed else costs, instance, pairwise_ranks.pairs[pair, 0])[
            :, :, None
        ]
        b = runs_of(index, costs, instance, pairwise_ranks.pairs[pair, 1])[:, None]
        expected = ((a < b) + (a == b) / 2).mean(axis=(1, 2)) - 0.5
        assert np.allclose(pairwise_ranks.leads.by_instance[instance, pair], expected)


def test_repeats_are_ranked_among_the_pooled_runs_of_the_pair():
    index = RunIndex(np.full((4, 3, 5), 2))
    costs = np.random.default_rng(0).integers(0, 9, (4, 3, 5, 2)).astype(float)
    pairwise_ranks = PairwiseRanks(index, np.array([[0, 2]]), costs.reshape(1, -1))
    ranks = rankdata(costs[:, [0, 2]].reshape(4, 20), axis=1).reshape(4, 2, 5, 2)
    assert np.allclose(
        pairwise_ranks.leads.by_repeat[:, :, 0, 0], (ranks.mean(axis=(0, 3)) - 0.5) / 20
    )
