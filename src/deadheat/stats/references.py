"""What the errors of a class are measured against."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd

from deadheat.core.errors import located
from deadheat.core.measures import ErrorKind, Landmarks
from deadheat.stats.errors import Floats, best_cost, default_error, error_scale
from deadheat.stats.layout import Layout, Names


class References:
    """`given` are the class's rows of the evidence's instances, and `final` its runs' costs."""

    def __init__(
        self,
        given: pd.DataFrame,
        final: Floats,
        layout: Layout,
        names: Names,
        kind: ErrorKind | None,
        maximize: bool,
    ) -> None:
        self._layout = layout
        self.given = _landmarks(given, names)
        starts = layout.starts[:, 0, 0]
        lowest = np.minimum.reduceat(final, starts).tolist()
        highest = np.maximum.reduceat(np.where(final < np.inf, final, -np.inf), starts).tolist()
        self.best: list[float] = []
        for name, landmarks, low in zip(names.instances, self.given, lowest, strict=True):
            with located(f"instance '{name}'"):
                self.best.append(best_cost(low, landmarks, maximize))
        self.kind = kind or default_error(self._settled(), maximize)
        scales = []
        for name, landmarks, *ends in zip(
            names.instances, self.given, lowest, highest, strict=True
        ):
            with located(f"instance '{name}'"):
                scales.append(error_scale(ends[0], ends[1], landmarks, self.kind, maximize))
        self._zero, self._unit, self._unsolved = np.array(scales).T

    def errors(self, costs: Floats) -> Floats:
        """Of `costs` [point, run]. No solution is never better than a solution at that point."""
        instance = self._layout.instance_of_run
        errors = costs - self._zero[instance]
        errors /= self._unit[instance]
        if self.kind == "uniform":
            for row in errors:
                if (unsolved := np.isinf(row)).any():
                    row[unsolved] = 0
                    worst = np.maximum.reduceat(row, self._layout.starts[:, 0, 0])
                    row[unsolved] = np.maximum(worst, self._unsolved)[instance[unsolved]]
        return np.asarray(errors)

    def sources(self) -> list[str]:
        return [_source(given, best) for given, best in zip(self.given, self.best, strict=True)]

    def _settled(self) -> list[Landmarks]:
        """An instance that nobody solved has infinite errors whatever it is measured against."""
        pairs = zip(self.given, self.best, strict=True)
        solved = [replace(given, reference=best) for given, best in pairs if best < math.inf]
        return solved or self.given


def _source(given: Landmarks, best: float) -> str:
    if given.reference is None:
        return "found"
    if given.proven:
        return "proven"
    return "improved" if best < given.reference else "given"


def _landmarks(given: pd.DataFrame, names: Names) -> list[Landmarks]:
    columns = ["instance", "reference", "proven", "random_cost", "worst_cost"]
    known = {
        name: Landmarks(_number(reference), bool(proven), _number(random), _number(worst))
        for name, reference, proven, random, worst in given[columns].to_numpy(dtype=object)
    }
    return [known.get(name, Landmarks()) for name in names.instances]


def _number(value: float) -> float | None:
    return None if pd.isna(value) else float(value)
