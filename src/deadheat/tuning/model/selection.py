"""The next round: the incumbent, and the configurations that could most plausibly beat it."""

from collections.abc import Iterator

import numpy as np
from scipy.linalg import cholesky, solve_triangular

from deadheat.stats.errors import Floats
from deadheat.tuning.model.belief import Belief
from deadheat.tuning.model.cube import distinct
from deadheat.tuning.model.process import LEVEL_VARIANCE

PARENTS = 10
MUTANTS = 150
CROSSED = 40
SCREENED = 300
FAR = 60
UNSCREENED = 20
DOUBTFUL_PICKS = 20


def candidates(belief: Belief, rng: np.random.Generator) -> Floats:
    """The best points seen, the hilltops of the model near and far, and mutants of them all."""
    cube = belief.cube

    def best_of(points: Floats, count: int) -> Floats:
        losses = belief.posterior.mean(points) + belief.penalty(points)
        return points[np.argsort(losses, kind="stable")[:count]]

    def mutants(parents: Floats, count: int) -> Floats:
        return cube.allowed(cube.mutants(rng.choice(parents, count), rng))

    def crossed(parents: Floats) -> Floats:
        """Mutation alone is too slow to set many parameters to what the model knows of each."""
        chosen = rng.choice(parents, CROSSED)
        is_taken = np.isnan(chosen) | (rng.random(chosen.shape) < rng.random((CROSSED, 1)))
        return cube.allowed(np.where(is_taken, belief.posterior.best_on_each_axis(), chosen))

    seen = belief.seen.points
    ranked = seen[np.argsort(belief.losses, kind="stable")]
    leaders = distinct(ranked[: 5 * PARENTS])[:PARENTS]
    anywhere = cube.allowed(rng.random((SCREENED, cube.axes)))
    near = best_of(np.vstack([leaders, mutants(leaders, MUTANTS), crossed(leaders)]), PARENTS)
    far = best_of(np.vstack([anywhere, mutants(seen, MUTANTS)]), FAR)
    pool = [leaders, near, far, mutants(near, MUTANTS), anywhere[:UNSCREENED]]
    pool.append(mutants(np.vstack([far, leaders[:1]]), FAR))
    return distinct(np.vstack(pool))


def challengers(
    belief: Belief, points: Floats, in_flight: list[Floats], runs: int, optimism: float
) -> Iterator[Floats]:
    """Greedily, the lowest loss − optimism × sd(difference from the best), each run `runs` times.

    Runs that are in flight or already picked narrow the sd, though their results are unknown.
    """
    mean, covariance = belief.posterior.joint(np.vstack([points, *in_flight]))
    count = len(points)
    losses = mean[:count] + belief.penalty(points)
    covariance = _after_flight(belief, covariance, in_flight, runs) + LEVEL_VARIANCE
    best = pick = int(losses.argmin())
    variance = covariance.diagonal() + covariance[best, best] - 2 * covariance[best]
    doubt = belief.doubt(points, best)
    updates = np.zeros((count, count))
    for picked in range(count):
        yield points[pick]
        losses[pick] = np.inf
        column = covariance[pick] - updates[:picked, pick] @ updates[:picked]
        updates[picked] = column / np.sqrt(column[pick] + belief.kernel.noise / runs)
        variance -= (updates[picked] - updates[picked, best]) ** 2
        # Doubt about tails has no such update, so it just fades as picks look into it.
        unknown = np.abs(variance) + doubt * max(0, 1 - picked / DOUBTFUL_PICKS) ** 2
        pick = int((losses - optimism * np.sqrt(unknown)).argmin())


def _after_flight(belief: Belief, covariance: Floats, in_flight: list[Floats], runs: int) -> Floats:
    """The last rows are in flight. This is the covariance of the others once those are known."""
    if not in_flight:
        return covariance
    rounds = np.repeat(np.arange(len(in_flight)), [len(points) for points in in_flight])
    count = len(covariance) - len(rounds)
    observed = belief.kernel.of_observed(
        covariance[count:, count:], np.full(len(rounds), runs), rounds
    )
    factor = cholesky(observed, lower=True)
    explained = solve_triangular(factor, covariance[count:, :count], lower=True)
    return np.asarray(covariance[:count, :count] - explained.T @ explained)
