"""A problem of your own: split a weighted graph's nodes in two so as to cut the most weight."""

import numpy as np


class MaxCut:
    def read(self, path):
        return np.loadtxt(path, dtype=np.int64)

    def evaluate(self, weights, solution):
        side = np.asarray(solution)
        if side.shape != (len(weights),) or not np.isin(side, (0, 1)).all():
            raise ValueError(f"it needs a 0 or a 1 for each of the {len(weights)} nodes")
        return weights[side == 0][:, side == 1].sum()

    def random_cost(self, weights):
        """Optional. A random split cuts each edge half the time, and each is listed twice."""
        return weights.sum() / 4


problem = MaxCut()


def generate(path, rng, nodes, density):
    edges = np.triu(rng.random((nodes, nodes)) < density, 1) * rng.integers(1, 100, (nodes, nodes))
    np.savetxt(path, edges + edges.T, fmt="%d")
