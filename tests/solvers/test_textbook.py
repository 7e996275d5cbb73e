"""Given the same random numbers, each solver finds exactly what its textbook version finds."""

import numpy as np
import pytest

from benchmarks import textbook_qap
from deadheat.core.runs import Budget
from deadheat.solvers import annealing
from deadheat.solvers.catalog import built_in
from deadheat.solvers.search import prepare
from tests.solvers.instances import random_instance

SIZE = 13
INSTANCES = {
    "asymmetric": random_instance(SIZE),
    "symmetric flow": random_instance(SIZE, symmetric="flow"),
    "full of ties": random_instance(SIZE, high=2, symmetric="distance"),
    "wide deltas": random_instance(SIZE, low=-(10**6), high=10**6),
}
CASES = [
    ("tabu", {}, 10_000),
    ("tabu", {"spread": "narrow", "tenure": 0.4, "aspiration": 0.3}, 10_000),
    ("tabu", {"spread": "narrow", "tenure": 20.0}, 10_000),
    ("annealing", {"temperature": 1.0, "sweeps": 2}, 15_000),
    ("fant", {}, 15_000),
    ("fant", {"local_search": "none", "reinforcement": 50.0}, 30_000),
    ("mmas", {"ants": 2}, 15_000),
    ("mmas", {"local_search": "first", "scans": 1, "ants": 1}, 15_000),
    ("mmas", {"local_search": "none", "ants": 2, "patience": 8, "evaporation": 0.6}, 30_000),
]


@pytest.mark.parametrize(
    "kind", [*list(INSTANCES)[:-1], pytest.param("wide deltas", marks=pytest.mark.slow)]
)
@pytest.mark.parametrize(("name", "changes", "work"), CASES)
def test_a_solver_makes_its_textbooks_improvements(name, changes, work, kind):
    instance, configuration = INSTANCES[kind], built_in("qap", name).defaults | changes
    search = prepare("qap", name, instance)
    for seed in (1, 2):
        found = search(configuration, seed, Budget("work", work)).trace.cost
        # The budget ends the search inside an iteration, which the textbook has to complete.
        iterations = search.iterations + (SIZE * (SIZE - 1) // 2 if name == "annealing" else 1)
        longer = search(configuration, seed, Budget("work", 2 * work)).trace.cost
        with np.errstate(over="ignore"):
            expected = textbook_qap.SOLVERS[name](
                **textbook_qap.arguments(name, instance, seed, iterations, configuration)
            )
        assert len(found) > 2
        assert expected[: len(found)] == found
        assert longer[: len(expected)] == expected


@pytest.mark.parametrize("rise", [0.1, 1.0, 3.0, 8.0])
def test_annealing_accepts_a_rise_with_the_metropolis_probability(rise):
    assert np.mean(rise <= annealing.workspace(None)) == pytest.approx(np.exp(-rise), abs=2e-5)
