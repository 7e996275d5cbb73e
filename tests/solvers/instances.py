"""Instances for the solvers' tests, and the pairs of problem and solver that are not slow."""

import numpy as np

from deadheat.problems.landscape.instance import Landscape
from deadheat.problems.maxsat.instance import MaxSatInstance
from deadheat.problems.qap.instance import QapInstance
from deadheat.problems.tsp.instance import TspInstance

# Compiling takes seconds for each pair, so a quick run has each problem once, and four on the QAP.
QUICK = {("qap", name) for name in ("annealing", "tabu", "mmas", "fant")} | {
    ("maxsat", "walksat"), *((problem, "local-search") for problem in ("tsp", "nk", "trap")),
}  # fmt: skip


def random_instance(size, low=0, high=99, symmetric="", seed=0):
    """Diagonals are not zero. `symmetric` may name "flow", "distance" or both."""
    flow, distance = np.random.default_rng(seed).integers(low, high, (2, size, size), endpoint=True)
    return QapInstance(
        flow + flow.T if "flow" in symmetric else flow,
        distance + distance.T if "distance" in symmetric else distance,
    )


def cities(size, side=1000, metric="EUC_2D"):
    return TspInstance(metric, coordinates=np.random.default_rng(size).integers(0, side, (size, 2)))


def one_way_roads(size, low=0, high=999):
    matrix = np.random.default_rng(size).integers(low, high, (size, size), endpoint=True)
    np.fill_diagonal(matrix, 0)
    return TspInstance("EXPLICIT", matrix=matrix)


def clauses(size, heaviest=1, hard_share=0.0, scale=1):
    """Clauses may be empty, repeat a variable, or weigh 0. One assignment keeps the hard ones."""
    rng, count = np.random.default_rng(size), 6 * size
    starts = np.cumsum([0, *rng.choice(5, count, p=[0.02, 0.08, 0.3, 0.5, 0.1])])
    literals = rng.integers(1, size, starts[-1], endpoint=True) * rng.choice([-1, 1], starts[-1])
    true = (literals > 0) == rng.integers(0, 2, size)[np.abs(literals) - 1]
    kept = np.array([part.any() for part in np.split(true, starts[1:-1])])
    hard = kept & (rng.random(count) < hard_share)
    weights = rng.integers(heaviest == 1, heaviest, count, endpoint=True)
    return MaxSatInstance(size, literals, starts, np.where(hard, 0, weights), hard, scale)


def landscape(size, width=4, high=999):
    rng, width = np.random.default_rng(size), min(width, size)
    variables = [rng.choice(size, width, replace=False) for _ in range(size)]
    return Landscape(size, variables, rng.integers(0, high, (size, 2**width), endpoint=True))


def traps(size):
    width = next(width for width in (4, 3, 2, 1) if size % width == 0)
    table = [0 if ones == width else 1 + ones for ones in map(int.bit_count, range(2**width))]
    variables = np.random.default_rng(size).permutation(size).reshape(-1, width)
    return Landscape(size, variables, [table] * len(variables))
