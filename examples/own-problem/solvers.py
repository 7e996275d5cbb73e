"""Two solvers for the maximum cut. Each counts a unit of work for each move that it weighs."""

import numpy as np
from maxcut import problem


def gains(weights, side):
    sign = 1 - 2 * side
    return sign * (weights @ sign)


def descent(weights, params, rng, run):
    """Stops at the first local optimum, and relies on being started again."""
    side = rng.integers(2, size=len(weights))
    while not run.done and (gain := gains(weights, side)).max() > 0:
        side[gain.argmax()] ^= 1
        run.charge(len(side))
        run.report(problem.evaluate(weights, side), side)


def tabu(weights, params, rng, run):
    side = rng.integers(2, size=len(weights))
    cut = problem.evaluate(weights, side)
    free_from = np.zeros(len(side))
    step = 0
    while not run.done:
        step += 1
        gain = gains(weights, side)
        node = np.where(free_from <= step, gain, -np.inf).argmax()
        side[node] ^= 1
        cut += gain[node]
        free_from[node] = step + 1 + params["tenure"] * len(side) * rng.random()
        run.charge(len(side))
        run.report(cut, side)
