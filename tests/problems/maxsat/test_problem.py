import itertools
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deadheat.core.errors import DeadheatError
from deadheat.problems.catalog import PROBLEMS
from deadheat.problems.maxsat import dimacs
from deadheat.problems.maxsat.instance import MaxSatInstance

MAXSAT = PROBLEMS["maxsat"]
ASSIGNMENTS = list(itertools.product([0, 1], repeat=4))

literals = st.lists(st.sampled_from([-4, -3, -2, -1, 1, 2, 3, 4]), max_size=5)
weights = st.integers(0, 3) | st.integers(0, 10**12)
scales = st.sampled_from([1, 10, 1000])


def formulas(weights):
    """Lists of (weight, literals), with no weight for a hard clause."""
    return st.lists(st.tuples(weights, literals), min_size=1, max_size=6)


def instance_of(formula, scale=1):
    weights, clauses = zip(*formula, strict=True)
    starts = np.cumsum([0, *map(len, clauses)])
    soft, hard = [weight or 0 for weight in weights], [weight is None for weight in weights]
    return MaxSatInstance(4, list(itertools.chain(*clauses)), starts, soft, hard, scale)


def falsified(formula, bits):
    return [w for w, clause in formula if all(bits[abs(v) - 1] != (v > 0) for v in clause)]


def generate(tmp_path, generator, **settings):
    path = tmp_path / "drawn.cnf"
    optimum = MAXSAT.generators[generator](path, np.random.default_rng(1), **settings)
    return MAXSAT.read(path), optimum


@given(formulas(weights | st.none()), scales)
def test_a_written_formula_costs_what_it_falsifies(tmp_path_factory, formula, scale):
    path = tmp_path_factory.getbasetemp() / "written.cnf"
    dimacs.write(path, instance_of(formula, scale))
    instance = MAXSAT.read(path)
    for bits in ASSIGNMENTS:
        if None in (lost := falsified(formula, bits)):
            with pytest.raises(ValueError, match=r"breaks clause \d, which is hard"):
                MAXSAT.evaluate(instance, bits)
        else:
            assert MAXSAT.evaluate(instance, bits) == sum(lost) / scale


@given(formulas(weights), scales)
def test_the_random_cost_is_the_mean_over_all_assignments(formula, scale):
    total = sum(sum(falsified(formula, bits)) for bits in ASSIGNMENTS)
    assert MAXSAT.random_cost(instance_of(formula, scale)) == float(Fraction(total, 16 * scale))


def test_hard_clauses_leave_no_random_cost():
    instance = instance_of([(None, [1]), (10, [-1])])  # all solutions cost 10, assignments only 5
    assert MAXSAT.random_cost(instance) is None


def test_a_solution_may_be_of_any_numeric_type():
    instance = instance_of([(1, [1]), (2, [-2]), (4, [3, 4])])
    for dtype in (bool, np.uint8, int, float):
        assert MAXSAT.evaluate(instance, np.array([1, 1, 0, 0], dtype)) == 6


@pytest.mark.parametrize("bits", [[1, 0, 1], [1, -2, 3, 4], [0, 0, 0, 0.5], "0101", list("0101")])
def test_what_is_no_assignment_has_no_cost(bits):
    with pytest.raises(ValueError, match="the solution"):
        MAXSAT.evaluate(instance_of([(1, [1])]), bits)


def test_uniform_clauses_are_spread_evenly_over_different_variables(tmp_path):
    instance, optimum = generate(tmp_path, "uniform", variables=5, clauses=6000, largest_weight=3)
    triples, counts = np.unique(abs(instance.literals).reshape(-1, 3), axis=0, return_counts=True)
    assert triples.tolist() == [list(each) for each in itertools.permutations(range(1, 6), 3)]
    assert abs(counts - 100).max() < 45
    assert (instance.literals > 0).mean() == pytest.approx(0.5, abs=0.02)
    assert set(instance.weights.tolist()) == {1, 2, 3}
    assert optimum is None


@pytest.mark.parametrize(
    ("settings", "clauses"), [({}, 426), ({"k": 4}, 993), ({"ratio": 2}, 200), ({"clauses": 7}, 7)]
)
def test_the_clauses_follow_the_variables(tmp_path, settings, clauses):
    assert len(generate(tmp_path, "uniform", variables=100, **settings)[0].weights) == clauses


@pytest.mark.parametrize(("q", "agreement"), [(1, 4 / 7), (0.618, 1 / 2)])
def test_a_planted_formula_is_satisfiable_and_q_hides_how(tmp_path, q, agreement):
    instance, optimum = generate(tmp_path, "planted", variables=4, clauses=5000, q=q)
    (hidden,) = [bits for bits in ASSIGNMENTS if MAXSAT.evaluate(instance, bits) == optimum == 0]
    is_true = np.take(hidden, abs(instance.literals) - 1) == (instance.literals > 0)
    assert is_true.mean() == pytest.approx(agreement, abs=0.015)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"clauses": 5, "ratio": 2}, "both clauses and ratio"),
        ({"k": 8}, "k is 8, for which ratio has no default"),
        ({"k": 101}, "k is 101"),
        ({"ratio": 10**6}, "the number of clauses is 100000000"),
    ],
)
def test_bad_settings_are_refused(tmp_path, settings, cause):
    with pytest.raises(DeadheatError, match=cause):
        generate(tmp_path, "uniform", variables=100, **settings)
