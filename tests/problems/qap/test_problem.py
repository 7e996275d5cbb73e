"""Costs, and the generators."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from deadheat.core.errors import DeadheatError
from deadheat.problems.catalog import PROBLEMS
from deadheat.problems.qap.instance import QapInstance

QAP = PROBLEMS["qap"]
SMALL = QapInstance([[1, 2, 0], [0, 0, 3], [4, 0, 0]], [[5, 6, 7], [8, 9, 10], [11, 12, 13]])

instances = st.integers(1, 5).flatmap(
    lambda size: arrays(np.int64, (2, size, size), elements=st.integers(-(10**6), 10**6))
)


def all_costs(instance):
    return [QAP.evaluate(instance, p) for p in itertools.permutations(range(instance.size))]


def generated(folder, name, seed=1, **settings):
    path = folder / "instance.dat"
    optimum = QAP.generators[name](path, np.random.default_rng(seed), **settings)
    return QAP.read(path), optimum


@pytest.mark.parametrize("solution", [[1, 2, 0], (1, 2, 0), np.array([1, 2, 0], np.uint64)])
def test_item_i_stands_at_the_location_in_place_i(solution):
    assert QAP.evaluate(SMALL, solution) == 1 * 9 + 2 * 10 + 3 * 11 + 4 * 6


@pytest.mark.parametrize(
    ("solution", "reason"),
    [
        ([0, 1], "has 2 entries"),
        ([], "has 0 entries"),
        ([0, 1, 1], "repeats"),
        ([1, 2, 3], "out of range"),
        ([-1, 0, 1], "out of range"),
        ([0, 1, 2.5], "not integers"),
        (["0", "1", "2"], "not integers"),
        ([0, 1, 10**30], "not integers"),
        ([[0, 1, 2]], "flat list"),
        ([0, [1], 2], "flat list"),
        (None, "flat list"),
    ],
)
def test_what_is_no_permutation_is_refused(solution, reason):
    with pytest.raises(ValueError, match=reason):
        QAP.evaluate(SMALL, solution)


def test_a_solver_cannot_change_an_instance():
    with pytest.raises(ValueError, match="read-only"):
        SMALL.flow[0, 0] = 0


@given(instances)
def test_the_mean_random_cost_equals_enumeration(matrices):
    instance = QapInstance(*matrices)
    costs = all_costs(instance)
    assert QAP.random_cost(instance) == sum(map(int, costs)) / len(costs)


@pytest.mark.parametrize("size", range(2, 9))
def test_the_planted_optimum_is_the_least_cost(tmp_path, size):
    instance, optimum = generated(tmp_path, "planted", seed=size, size=size)
    assert optimum == min(all_costs(instance))


def test_the_planted_solution_is_hidden(tmp_path):
    instance, optimum = generated(tmp_path, "planted", size=30)
    assert QAP.evaluate(instance, range(30)) > 3 * optimum


@pytest.mark.parametrize("name", QAP.generators)
def test_an_instance_depends_on_the_seed_alone(tmp_path, name):
    first, again, other = (
        QAP.fingerprint(generated(tmp_path, name, seed, size=12)[0]) for seed in (1, 1, 2)
    )
    assert first == again != other


@pytest.mark.parametrize("symmetric", [True, False])
def test_uniform_follows_its_settings(tmp_path, symmetric):
    instance, optimum = generated(tmp_path, "uniform", size=40, largest=7, symmetric=symmetric)
    assert optimum is None
    for matrix in (instance.flow, instance.distance):
        assert set(matrix.flat) == set(range(8))
        assert not matrix.diagonal().any()
        assert np.array_equal(matrix, matrix.T) == symmetric


def test_structured_follows_its_settings(tmp_path):
    instance, _ = generated(
        tmp_path, "structured", size=100, clusters=2, spread=0.001, sparsity=0.8
    )
    assert np.mean(instance.flow == 0) == pytest.approx(0.8, abs=0.02)
    assert 5000 < instance.flow.max() < 10_000
    assert np.mean(instance.distance < 10) == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize(
    ("name", "setting", "value"),
    [
        *itertools.product(QAP.generators, ["size"], [2.5, "abc", 10**9, 1, True, None, np.nan]),
        ("uniform", "largest", 0),
        ("uniform", "symmetric", "no"),
        ("structured", "sparsity", 1.5),
        ("structured", "clusters", 0),
        ("structured", "spread", [1]),
        ("planted", "largest", 1),
    ],
)
def test_a_bad_setting_is_named_before_anything_is_written(tmp_path, name, setting, value):
    with pytest.raises(DeadheatError, match=f"^{setting} is .*, but it must be"):
        generated(tmp_path, name, **{"size": 5, setting: value})
    assert not any(tmp_path.iterdir())
