"""With their defaults, the solvers find known optima, and are far better than chance."""

import numpy as np
import pytest

from deadheat.core.runs import Budget
from deadheat.problems.catalog import PROBLEMS
from deadheat.solvers.catalog import SOLVERS
from deadheat.solvers.search import prepare

QAP = PROBLEMS["qap"]
CLASSES = {
    "qap": ("uniform", {"size": 40}),
    "tsp": ("uniform", {"size": 200}),
    "maxsat": ("uniform", {"variables": 300, "ratio": 6}),
    "nk": ("random", {"size": 200, "k": 4}),
}


@pytest.mark.parametrize("seed", [1, 2, 3])
@pytest.mark.parametrize("name", ["tabu", "mmas", "fant"])
def test_it_reaches_the_optimum_of_bur26a(name, seed, public_data):
    instance = QAP.read(public_data / "qaplib" / "bur26a.dat")
    assert prepare("qap", name, instance)({}, seed, Budget("work", 1e8)).trace.cost[-1] == 5426670


@pytest.mark.parametrize("name", ["annealing", "tabu", "mmas", "fant"])
def test_it_finds_a_planted_optimum(name, tmp_path):
    path = tmp_path / "planted.dat"
    optimum = QAP.generators["planted"](path, np.random.default_rng(1), size=16)
    assert (
        prepare("qap", name, QAP.read(path))({}, 1, Budget("work", 3e7)).trace.cost[-1] == optimum
    )


@pytest.mark.slow
@pytest.mark.parametrize("problem", CLASSES)
def test_every_solver_has_under_a_third_of_the_error_of_random(problem, tmp_path):
    """Each solver's worst run is set against random's best."""
    generator, settings = CLASSES[problem]
    path = tmp_path / f"instance{PROBLEMS[problem].suffix}"
    PROBLEMS[problem].generators[generator](path, np.random.default_rng(1), **settings)
    instance, costs = PROBLEMS[problem].read(path), {}
    for name in (name for name, solver in SOLVERS.items() if problem in solver.problems):
        search = prepare(problem, name, instance)
        costs[name] = [search({}, seed, Budget("work", 1e7)).trace.cost[-1] for seed in range(5)]
    best, chance = min(map(min, costs.values())), min(costs.pop("random"))
    shares = {name: (max(each) - best) / (chance - best) for name, each in costs.items()}
    assert max(shares.values()) < 1 / 3, shares
