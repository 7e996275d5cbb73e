"""The QAP's incremental deltas equal full evaluation."""

import itertools

import numba
import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from deadheat.problems.catalog import PROBLEMS
from deadheat.problems.qap.instance import QapInstance
from deadheat.solvers import operations
from deadheat.solvers.engine.run import METER, UNLIMITED, SearchRun
from deadheat.solvers.qap.neighbourhood import new_state
from deadheat.solvers.qap.state import largest_delta
from tests.solvers.instances import random_instance

evaluate = PROBLEMS["qap"].evaluate


@numba.njit
def walk(state, meter, path):
    """Make the moves on a path, from two random solutions in turn, and return every delta."""
    run = SearchRun(meter, state.solution, [0.0])
    operations.set_up(state, run)
    for _ in range(2):
        operations.randomize(state, run)
        operations.start_moves(state, run)
        for index in path:
            operations.apply(state, run, operations.move_at(state, index))
    return [operations.delta(state, run, move) for move in state.swaps]


def full_deltas(instance, solution):
    cost, deltas = evaluate(instance, solution), []
    for i in range(instance.size):
        for j in range(i):
            swapped = np.array(solution)
            swapped[[i, j]] = swapped[[j, i]]
            deltas.append(evaluate(instance, swapped) - cost)
    return deltas


def instances(largest_size):
    return st.builds(
        lambda size, high, signed, symmetric, seed: random_instance(
            size, -high * signed, high, symmetric, seed
        ),
        st.integers(2, largest_size),
        st.sampled_from([1, 99, 3000, 10**4, 10**6]),
        st.booleans(),
        st.sampled_from(["", "flow", "distance", "flow distance"]),
        st.integers(0, 1000),
    )


# An entry that does not fit 32 bits, though every delta does
HUGE_ENTRY = QapInstance([[0, 2**40, 1], [2, 0, 3], [1, 1, 0]], np.zeros((3, 3)))


@given(instances(25), st.lists(st.integers(0, 1000), max_size=12))
@example(HUGE_ENTRY, [0, 1])
@pytest.mark.slow
def test_every_delta_equals_full_evaluation_after_any_moves(instance, path):
    state, meter = new_state(instance), np.zeros(1, METER)[0]
    meter["next_check"] = UNLIMITED
    deltas = walk(state, meter, np.array(path, np.int64) % len(state.swaps))
    assert deltas == full_deltas(instance, state.solution)
    assert state.cost[0] == evaluate(instance, state.solution)


@given(instances(5))
def test_no_delta_passes_the_bound_that_allows_32_bits(instance):
    solutions = itertools.permutations(range(instance.size))
    largest = max(max(full_deltas(instance, solution)) for solution in solutions)
    assert largest <= largest_delta(instance.flow, instance.distance)


def test_deltas_get_64_bits_only_where_they_need_them():
    assert new_state(random_instance(100)).deltas.dtype == np.int32
    one_flow = QapInstance([[0, 2**16], [0, 0]], [[0, 2**15], [0, 0]])
    assert new_state(one_flow).deltas.dtype == np.int64
