"""Each parameter's share of the variance over a space, if the runs are enough to tell.

A share is the variance of a parameter's own curve and half that of each of its pairs, over the
sum of all: its Shapley effect (Owen, 2014), where parameters are independent.
"""

from dataclasses import dataclass, replace

import numpy as np

from deadheat.core.runs import Configuration
from deadheat.stats.errors import Floats, Integers
from deadheat.tuning.importance.regression import Regression, fit
from deadheat.tuning.importance.runs import Runs
from deadheat.tuning.importance.terms import Terms, uniform_sample
from deadheat.tuning.model.cube import Cube

FOLDS, DRAWS = 4, 100
LEAST_RUNS, LEAST_SAMPLE, MOST_CONFIGURATIONS = 30, 100, 3000
HELD_OUT_FROM = 30
"""With fewer configurations, whole blocks are held out in their place."""
LEAST_Z, LEAST_SHARE = 3.5, 0.05
"""Under pure noise z has a deviation near √2, since each fold also trains the others' models."""
Z_90 = 1.645
_COMPLETIONS = 5


@dataclass(frozen=True)
class Importance:
    """What a regression says of each axis of a cube.

    `low` and `high` bound a 90% interval of `share`. `alone` is the part that needs no partner, and
    `pairs[a, b]` the share of two together. `predicted` is the R² of held-out runs within blocks.
    """

    share: Floats
    low: Floats
    high: Floats
    alone: Floats
    pairs: Floats
    predicted: float
    regression: Regression
    partial: list[Regression]
    draws: Floats
    level: float
    branches: Floats
    unit: float

    def effect(self, axis: int, places: Floats) -> Floats:
        """The mean value at these places of an axis, over all others, and its 90% interval.

        For a conditional parameter it is the mean where that is active.
        """
        shapes = self.regression.terms.curves[axis].at(places)
        columns = self.regression.columns(axis)
        mean = self.branches[axis] + shapes @ self.regression.coefficients[columns]
        drawn = (self.draws - self.regression.coefficients)[:, columns] @ shapes.T
        others = np.array([shapes @ each.coefficients[columns] for each in self.partial])
        margin = _margin(drawn, others)
        return np.asarray(self.level + self.unit * np.array([mean, mean - margin, mean + margin]))


def importance(cube: Cube, configurations: list[Configuration], runs: Runs) -> Importance | None:
    """The importance of each parameter, or None where the runs cannot tell.

    They cannot if the regression does not predict runs that it has not seen, or if no parameter's
    share is surely above `LEAST_SHARE`.
    """
    rng = np.random.default_rng(0)
    runs = runs.only(_manageable(runs, rng))
    used, numbers = np.unique(runs.configuration, return_inverse=True)
    if len(runs) < LEAST_RUNS or len(used) < 2:
        return None
    unit = float(runs.centred(runs.value, np.ones(len(runs))).std())
    sample = uniform_sample(cube, rng)
    if not 1e-12 * np.abs(runs.value).max() < unit < np.inf or len(sample) < LEAST_SAMPLE:
        return None
    runs = replace(runs, configuration=numbers, value=runs.value / unit)
    terms = Terms(cube, cube.points_of([configurations[each] for each in used]), sample)
    units = runs.configuration if len(used) >= HELD_OUT_FROM else runs.block
    folds = (rng.permutation(units.max() + 1) % FOLDS)[units]
    parts = [runs.only(folds != fold) for fold in range(FOLDS)]
    if not all(map(len, parts)):
        return None
    partial = [fit(terms, part) for part in parts]
    held_out = np.array([each.predicted for each in partial])[folds, runs.configuration]
    z, predicted = _skill(runs, held_out, units)
    if z < LEAST_Z or predicted <= 0:
        return None
    found = _summary(fit(terms, runs), partial, predicted, unit, rng)
    return found if found.low.max() > LEAST_SHARE else None


def _manageable(runs: Runs, rng: np.random.Generator) -> np.ndarray:
    """The runs of the configurations that are met first, in blocks taken at random."""
    order = np.argsort(rng.random(runs.block.max(initial=0) + 1)[runs.block], kind="stable")
    numbers, first = np.unique(runs.configuration[order], return_index=True)
    return np.isin(runs.configuration, numbers[np.argsort(first)[:MOST_CONFIGURATIONS]])


def _skill(runs: Runs, held_out: Floats, units: Integers) -> tuple[float, float]:
    """The z of the agreement of predictions with values within blocks, and their R².

    Each configuration's agreement enters by its root, so that a few wild runs do not drown the
    rest. For z, capped runs are completed with no model, which would otherwise confirm itself.
    For R² they follow the predictions, since one far beyond a cap is not thereby wrong.
    """
    weights = runs.weights(0.5)

    def completed_by(predicted: Floats) -> Floats:
        values = runs.value
        for _ in range(_COMPLETIONS):
            values = runs.completed(values, predicted, weights)[0]
        return runs.centred(values, weights)

    said, seen = runs.centred(held_out, weights), completed_by(held_out)
    agreement = np.bincount(units, weights * said * completed_by(np.zeros(len(runs))))
    roots = np.sign(agreement) * np.abs(agreement) ** 0.5
    z = roots.sum() / (roots @ roots + 1e-12) ** 0.5
    return float(z), float(1 - weights @ (seen - said) ** 2 / (weights @ seen**2))


def _summary(
    whole: Regression,
    partial: list[Regression],
    predicted: float,
    unit: float,
    rng: np.random.Generator,
) -> Importance:
    draws, count = whole.draws(DRAWS, rng), len(whole.terms.curves)
    of_terms = _of_terms(whole, whole.coefficients[None])[0]
    share, drawn = of_terms @ _owners(whole), _of_terms(whole, draws) @ _owners(whole)
    others = np.vstack(
        [_of_terms(each, each.coefficients[None]) @ _owners(each) for each in partial]
    )
    angle = _angle(share)
    margin = _margin(_angle(drawn) - angle, _angle(others))
    low, high = np.sin(np.clip([angle - margin, angle + margin], 0, np.pi / 2)) ** 2
    pairs = np.zeros((count, count))
    for axes, together in zip(whole.axes[count:], of_terms[count:], strict=True):
        pairs[axes] = pairs[axes[::-1]] = together
    level = unit * float((whole.values - whole.predicted[whole.runs.configuration]).mean())
    return Importance(
        share=share,
        low=low,
        high=high,
        alone=of_terms[:count],
        pairs=pairs,
        predicted=predicted,
        regression=whole,
        partial=partial,
        draws=draws,
        level=level,
        branches=_branches(whole),
        unit=unit,
    )


def _margin(deviations: Floats, by_fold: Floats) -> Floats:
    """Half a 90% interval. The posterior trusts the model, so the folds' jackknife is added."""
    variance = (deviations**2).mean(axis=0) + (FOLDS - 1) * by_fold.var(axis=0)
    return np.asarray(Z_90 * variance**0.5)


def _branches(regression: Regression) -> Floats:
    """For each axis, the mean of all curves over the configurations in which it is active."""
    terms = regression.terms
    heights = sum(
        shapes @ regression.coefficients[regression.columns(axis)]
        for axis, shapes in enumerate(terms.sampled)
    )
    return np.asarray(heights @ terms.is_active / terms.is_active.sum(axis=0).clip(min=1))


def _of_terms(regression: Regression, coefficients: Floats) -> Floats:
    variances = regression.variances(coefficients).clip(min=1e-300)
    return np.asarray(variances / variances.sum(axis=1, keepdims=True))


def _owners(regression: Regression) -> Floats:
    """The part of each term that goes to each parameter."""
    owners = np.zeros((len(regression.axes), len(regression.terms.curves)))
    for term, axes in enumerate(regression.axes):
        owners[term, axes] = 1 / len(axes)
    return owners


def _angle(shares: Floats) -> Floats:
    """The scale on which a share's error depends least on its size."""
    return np.asarray(np.arcsin(shares.clip(0, 1) ** 0.5))
