"""Each model-based solver updates its probabilities by its paper's formula."""

from types import SimpleNamespace

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deadheat.solvers.descent import LocalSearch
from deadheat.solvers.engine.run import METER, UNLIMITED, SearchRun
from deadheat.solvers.sampling import Rule, Settings, learn, workspace

SIZE = 12


@numba.njit
def learn_once(settings, meter, model):
    learn(settings, SearchRun(meter, model.samples[0], [0.0]), model)


def pbil(p, samples, costs, rate, elite):
    return (1 - rate) * p + rate * samples[np.argmin(costs)]


def umda(p, samples, costs, rate, elite):
    return samples[np.argsort(costs, kind="stable")[:elite]].mean(axis=0)


def cga(p, samples, costs, rate, elite):
    winner, loser = samples[np.argsort(costs, kind="stable")]
    return p + rate * (winner - loser)


def cross_entropy(p, samples, costs, rate, elite):
    return (1 - rate) * p + rate * samples[costs <= np.sort(costs)[elite - 1]].mean(axis=0)


def gradient_ascent(p, samples, costs, rate, elite):
    costs = costs - costs.min()
    quality = (costs.mean() - costs) / (costs.std() or 1)
    log_odds = np.log(p / (1 - p)) + rate * (quality[:, None] * (samples - p)).mean(axis=0)
    return 1 / (1 + np.exp(-log_odds))


@pytest.mark.parametrize("formula", [pbil, umda, cga, cross_entropy, gradient_ascent])
@given(
    costs=st.lists(st.integers(0, 4) | st.integers(0, 10**9), min_size=2, max_size=30),
    offset=st.sampled_from([0, 2**61]),
    rate=st.floats(0.001, 1),
    share=st.floats(0.01, 0.9),
    margin=st.sampled_from([0.01, 1.0, 10.0]),
)
def test_an_update_follows_the_formula(formula, costs, offset, rate, share, margin):
    costs = offset + np.array(costs[:2] if formula is cga else costs)
    rng, count = np.random.default_rng(len(costs)), len(costs)
    p, samples = rng.uniform(0.01, 0.99, SIZE), rng.integers(0, 2, (count, SIZE))
    model = workspace(SimpleNamespace(solution=p, trail_shape=(SIZE, 2)))
    model.probabilities[:, 1], model.samples[:count], model.costs[:count] = p, samples, costs
    settings = Settings(Rule[formula.__name__.upper()], margin, 1, LocalSearch.NONE, 1, count)
    if formula is not umda:
        settings = settings._replace(rate=rate)
    if formula in (umda, cross_entropy):
        settings = settings._replace(elite=share)
    meter = np.zeros(1, METER)[0]
    meter["next_check"] = UNLIMITED

    learn_once(settings, meter, model)

    least = min(margin / SIZE, 0.5)
    expected = formula(p, samples, costs, rate, max(1, int(share * count + 0.5)))
    expected = expected.clip(least, 1 - least)
    assert model.probabilities == pytest.approx(np.column_stack([1 - expected, expected]))
