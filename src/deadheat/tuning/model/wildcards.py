"""A check on the model: runs where it has been wrong, and where it has never been tried."""

import numpy as np

from deadheat.stats.errors import Floats
from deadheat.tuning.model.belief import Belief
from deadheat.tuning.model.process import distances

UPSET_SHARE, LONELY_SHARE = 0.1, 0.15
SUSPECTS, NEARBY = 40, 0.06


def wildcards(
    belief: Belief, size: int, in_flight: list[Floats], rng: np.random.Generator
) -> Floats:
    """For a round of `size`: places beside upsets, and unvisited ones."""
    upsets = _upsets(belief, round(UPSET_SHARE * size), in_flight)
    beside = belief.cube.allowed(belief.cube.nudged(upsets, NEARBY, rng))
    anywhere = belief.cube.allowed(rng.random((2 * size, belief.cube.axes)))
    coordinates = belief.cube.coordinates(anywhere).values
    loneliness = distances(coordinates, belief.posterior.embedded.coordinates).min(axis=1)
    return np.vstack([beside, anywhere[np.argsort(-loneliness)[: round(LONELY_SHARE * size)]]])


def _upsets(belief: Belief, count: int, in_flight: list[Floats]) -> Floats:
    """The points, of any round, around which runs beat the model most clearly.

    A smooth model takes good runs in a narrow basin for luck. Runs nearby add to an upset if it
    is real, and cancel it if not. Those in flight, or already picked, count as no surprise.
    """
    surprises = belief.surprises()
    suspects = np.argsort(-surprises, kind="stable")[:SUSPECTS]
    coordinates = belief.cube.coordinates(np.vstack([belief.seen.points, *in_flight])).values
    weights = np.exp(-((distances(coordinates[suspects], coordinates) / NEARBY) ** 2) / 2)
    sums, variances = weights[:, : len(surprises)] @ surprises, (weights**2).sum(axis=1)
    picks = []
    for _ in range(count):
        picks.append(suspects[(sums / np.sqrt(variances)).argmax()])
        variances += weights[:, picks[-1]] ** 2
    return belief.seen.points[picks]
