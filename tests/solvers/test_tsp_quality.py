"""`ils` on the TSP finds known optima, and needs neither a matrix nor quadratic work."""

import numpy as np
import pytest

from deadheat.core.runs import Budget
from deadheat.problems.catalog import PROBLEMS
from deadheat.solvers.search import prepare
from tests.solvers.instances import cities

TSP = PROBLEMS["tsp"]
OPTIMA = {"a280.tsp": 2579, "att48.tsp": 10628, "si175.tsp": 21407, "ftv33.atsp": 1286}


@pytest.mark.parametrize("name", OPTIMA)
def test_it_reaches_the_optimum(name, public_data):
    search = prepare("tsp", "ils", TSP.read(public_data / "tsplib" / name))
    assert search({}, 1, Budget("work", 3e7)).trace.cost[-1] == OPTIMA[name]


@pytest.mark.slow
def test_it_comes_near_the_expected_optimum_of_86000_cities():
    """Beardwood, Halton and Hammersley's limit is 0.7124 √(nA)."""
    instance = cities(86_000, side=10**6)
    outcome = prepare("tsp", "ils", instance)({}, 1, Budget("work", 5e8))
    assert TSP.evaluate(instance, outcome.solution) == outcome.trace.cost[-1]
    assert outcome.trace.cost[-1] < 1.03 * 0.7124 * 10**6 * np.sqrt(instance.size)
