"""With their defaults, the solvers find known optima."""

import numpy as np
import pytest

from deadheat.core.runs import Budget
from deadheat.problems.catalog import PROBLEMS
from deadheat.solvers.catalog import SOLVERS
from deadheat.solvers.search import prepare

QAP = PROBLEMS["qap"]


@pytest.mark.parametrize("seed", [1, 2, 3])
@pytest.mark.parametrize("name", ["tabu", "mmas", "fant"])
def test_it_reaches_the_optimum_of_bur26a(name, seed, public_data):
    instance = QAP.read(public_data / "qaplib" / "bur26a.dat")
    assert prepare("qap", name, instance)({}, seed, Budget("work", 1e8)).trace.cost[-1] == 5426670


@pytest.mark.parametrize("name", SOLVERS)
def test_it_finds_a_planted_optimum(name, tmp_path):
    path = tmp_path / "planted.dat"
    optimum = QAP.generators["planted"](path, np.random.default_rng(1), size=16)
    assert (
        prepare("qap", name, QAP.read(path))({}, 1, Budget("work", 3e7)).trace.cost[-1] == optimum
    )
