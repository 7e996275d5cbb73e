"""Instances for the solvers' tests."""

import numpy as np

from deadheat.problems.qap.instance import QapInstance


def random_instance(size, low=0, high=99, symmetric="", seed=0):
    """Diagonals are not zero. `symmetric` may name "flow", "distance" or both."""
    flow, distance = np.random.default_rng(seed).integers(low, high, (2, size, size), endpoint=True)
    return QapInstance(
        flow + flow.T if "flow" in symmetric else flow,
        distance + distance.T if "distance" in symmetric else distance,
    )
