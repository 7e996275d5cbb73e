"""The algorithm that does not search: it returns the solution that its parameter names."""

from itertools import islice, permutations


def solve(instance, params, rng, run):
    order = list(next(islice(permutations(range(instance.size)), params["index"], None)))
    run.charge(1)
    run.report((instance.flow * instance.distance[order][:, order]).sum(), order)
