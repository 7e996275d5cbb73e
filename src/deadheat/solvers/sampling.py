"""Model-based search on bit strings (Zlochin, Birattari, Meuleau and Dorigo 2004).

The model is a probability p for each bit to be 1. Each iteration samples some solutions x, improves
them if asked to, gives each a weight w by its cost, and steps along Σ w · (x − p):

    pbil             w is 1 for the best sample
    umda             the best samples share 1, and the step is whole, so p becomes their mean
    cross-entropy    all samples as good as a quantile share 1
    cga              w is 1 for the better of two samples, and −1 for the other
    gradient-ascent  w is the standard score of −cost over the number of samples, and the step is
                     in the log-odds of p, where Σ w · (x − p) estimates the gradient of the mean
"""

import math
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from deadheat.solvers import operations
from deadheat.solvers.descent import LocalSearch, descend
from deadheat.solvers.engine import driver
from deadheat.solvers.engine.jit import Array, compiled, implements
from deadheat.solvers.engine.run import UNLIMITED, SearchRun, charge, copy
from deadheat.solvers.trails import reset

MOST_SAMPLES = 1000


class Rule(IntEnum):
    """The ways to update the model, one for each solver."""

    PBIL = 0
    UMDA = 1
    CGA = 2
    CROSS_ENTROPY = 3
    GRADIENT_ASCENT = 4


class Settings(NamedTuple):
    """The parameters of all the model-based solvers."""

    rule: Rule
    margin: float
    patience: int
    local_search: LocalSearch
    scans: int
    samples: int = 2
    rate: float = 1.0
    elite: float = 0.0


class Model(NamedTuple):
    """Each bit's probabilities, with the samples that they are learnt from."""

    probabilities: Array  # of each value of each bit
    samples: Array
    costs: Array
    weights: Array
    sums: Array


def workspace(state: Any) -> Model:
    size = len(state.solution)
    samples = np.zeros((MOST_SAMPLES, size), np.uint8)
    costs, weights = np.zeros(MOST_SAMPLES, np.int64), np.zeros(MOST_SAMPLES)
    return Model(np.ones(state.trail_shape), samples, costs, weights, np.zeros(size))


@implements(driver.search, Settings)
def search(settings: Settings, state: Any, run: SearchRun, model: Model) -> None:
    while True:
        reset(run, model.probabilities, 0.5)
        restart_cost, stagnation = UNLIMITED, 0
        while stagnation < settings.patience * len(state.solution):
            for sample in range(settings.samples):
                operations.construct(state, run, model.probabilities, 0.0)
                descend(state, run, settings.local_search, settings.scans)
                copy(state.solution, model.samples[sample])
                model.costs[sample] = state.cost[0]
                stagnation += 1
                if state.cost[0] < restart_cost:
                    restart_cost, stagnation = state.cost[0], 0
            learn(settings, run, model)
            run.meter.iterations += 1


@compiled
def learn(settings: Settings, run: SearchRun, model: Model) -> None:
    """Update the model from the samples and their costs."""
    costs, weights = model.costs[: settings.samples], model.weights[: settings.samples]
    charge(run, 4 + len(costs))
    if settings.rule == Rule.CGA:
        weights[0] = 1.0 if costs[0] <= costs[1] else -1.0
        weights[1] = -weights[0]
    elif settings.rule == Rule.GRADIENT_ASCENT:
        _standardize(costs, weights)
    else:
        places = max(1, int(settings.elite * len(costs) + 0.5))
        _select(run, costs, places, settings.rule == Rule.CROSS_ENTROPY, weights)
    _step(settings, run, model, weights)


@compiled
def _standardize(costs: Array, weights: Array) -> None:
    """Differences are taken first, since a float cannot tell large costs apart."""
    mean, squares = 0.0, 0.0
    for cost in costs:
        mean += float(cost - costs[0])
    mean /= len(costs)
    for sample in range(len(costs)):
        weights[sample] = mean - (costs[sample] - costs[0])
        squares += weights[sample] * weights[sample]
    for sample in range(len(costs)):
        weights[sample] /= math.sqrt(squares * len(costs)) if squares else 1.0


@compiled
def _select(run: SearchRun, costs: Array, places: int, with_ties: bool, weights: Array) -> None:
    """The samples in the first `places` share a weight of 1. Earlier samples win ties."""
    low = high = costs[0]
    for cost in costs:
        low, high = min(low, cost), max(high, cost)
    while low < high and places > 1:
        charge(run, 2 + len(costs) // 16)
        middle = low + (high - low) // 2
        low, high = (low, middle) if _count(costs, middle) >= places else (middle + 1, high)
    chosen = _count(costs, low) if with_ties else places
    ties = chosen - _count(costs, low - 1)
    for sample in range(len(costs)):
        ties -= costs[sample] == low
        weights[sample] = (costs[sample] < low or (costs[sample] == low and ties >= 0)) / chosen


@compiled
def _count(costs: Array, most: int) -> int:
    count = 0
    for sample in range(len(costs)):
        count += costs[sample] <= most
    return count


@compiled
def _step(settings: Settings, run: SearchRun, model: Model, weights: Array) -> None:
    sums, size, total = model.sums, len(model.sums), 0.0
    for bit in range(size):
        sums[bit] = 0.0
    for sample in range(len(weights)):
        weight = weights[sample]
        if weight != 0:
            charge(run, 2 + size // 16)
            total += weight
            for bit in range(size):
                sums[bit] += weight * model.samples[sample, bit]

    in_odds, margin = settings.rule == Rule.GRADIENT_ASCENT, min(settings.margin / size, 0.5)
    for bit in range(size):
        charge(run, 1 + in_odds)
        probability = model.probabilities[bit, 1]
        step = settings.rate * (sums[bit] - total * probability)
        probability = (
            probability / (probability + (1 - probability) * math.exp(-step))
            if in_odds
            else probability + step
        )
        probability = min(max(probability, margin), 1 - margin)
        model.probabilities[bit, 0], model.probabilities[bit, 1] = 1 - probability, probability
