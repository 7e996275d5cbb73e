"""The tables of one algorithm's importance and effects, from the runs of its tunings."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from deadheat.core.parameters import Parameter
from deadheat.core.runs import Configuration
from deadheat.core.space import Space
from deadheat.tuning.importance.runs import Runs
from deadheat.tuning.importance.shares import Importance, importance
from deadheat.tuning.model.cube import Cube

LEAST_PAIR = 0.05
Marks = Sequence[tuple[str, Configuration]]
"""Configurations to be shown on the effects, each after its kind: "start" or "tuned"."""

_EFFECT_COLUMNS = ["parameter", "axis", "mark", "value", "position", "error", "low", "high"]


def tables_of(
    space: Space,
    configurations: list[Configuration],
    runs: pd.DataFrame,
    is_timed: bool,
    marks: Marks,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The table of shares, and the table of effects.

    `runs` has repeat, round, instance, configuration (its place in the list), error and capped.
    Where the runs cannot tell, the shares are NaN and there are no effects.
    """
    cube, found = Cube(space), None
    for scale, shift, scaled in _scales(_runs(runs), is_timed):  # noqa: B007
        if found := importance(cube, configurations, scaled):
            break
    names = [parameter.name for parameter in space.free]
    table = pd.DataFrame(
        {"parameter": names}
        | {key: getattr(found, key, np.nan) for key in ("share", "low", "high", "alone")}
        | {"partner": "", "scale": scale if found else "", "runs": len(runs)}
        | {"predicted": found.predicted if found else np.nan}
    )
    if not found:
        return table, pd.DataFrame(columns=_EFFECT_COLUMNS)
    table["partner"] = [
        names[row.argmax()] if row.max() >= LEAST_PAIR else "" for row in found.pairs
    ]
    effects = pd.DataFrame(_effects(cube, found, marks), columns=_EFFECT_COLUMNS)
    errors = effects[["error", "low", "high"]]
    effects[errors.columns] = (errors if scale == "error" else np.exp(errors) - shift).clip(lower=0)
    return table.sort_values("share", ascending=False, kind="stable"), effects


def _runs(runs: pd.DataFrame) -> Runs:
    """The runs in blocks, each a round's runs on one instance, which usually share a seed.

    Runs that have no such company are compared with each other, by instance. No solution counts
    as the worst error.
    """
    block = runs.groupby(["repeat", "round", "instance"]).ngroup().to_numpy()
    is_alone = np.bincount(block)[block] == 1
    block = np.where(is_alone, len(block) + pd.factorize(runs["instance"])[0], block)
    errors = runs["error"].to_numpy(float)
    is_finite = np.isfinite(errors)
    errors = np.where(is_finite, errors, errors[is_finite].max(initial=0))
    return Runs(runs["configuration"].to_numpy(), block, errors, runs["capped"].to_numpy(bool))


def _scales(runs: Runs, is_timed: bool) -> Iterator[tuple[str, float, Runs]]:
    """The scales to try in turn, each with the shift that lets 0 have a logarithm."""
    if not is_timed:
        yield "error", 0.0, replace(runs, value=runs.value.clip(max=1e100))
    is_positive = runs.value > 0
    shift = 0.0
    if not is_positive.all():
        shift = float(np.quantile(runs.value[is_positive], 0.05)) if is_positive.any() else 1.0
    logs = np.log(runs.value.clip(min=0) + shift)
    yield "log time" if is_timed else "log error", shift, replace(runs, value=logs)


def _effects(cube: Cube, found: Importance, marks: Marks) -> Iterator[tuple[object, ...]]:
    for axis, parameter in enumerate(cube.space.free):
        name, domain = parameter.name, parameter.domain
        points = [
            ("", _text_at(parameter, place), place)
            for place in found.regression.terms.curves[axis].knots.tolist()
        ]
        points += [
            (mark, parameter.spell(each[name]), domain.position_of(each[name], each))
            for mark, each in marks
            if name in each
        ]
        errors = found.effect(axis, np.array([place for _, _, place in points])).T.tolist()
        kind = "relative" if parameter.bounded_by else domain.scale
        yield from (
            (name, kind, *point, *error) for point, error in zip(points, errors, strict=True)
        )


def _text_at(parameter: Parameter, place: float) -> str:
    """In a range that depends on other parameters, a place has no one value."""
    value = None if parameter.bounded_by else parameter.domain.value_at(place, {})
    return f"{place:.0%}" if value is None else parameter.spell(value)
