"""The reference costs that the errors of a class are measured against."""

import numpy as np
import pandas as pd

from deadheat.core.errors import located
from deadheat.core.measures import ErrorKind, ReferenceCosts
from deadheat.stats.errors import Floats, best_cost, default_error, error_scale, settled
from deadheat.stats.evidence import EXTREMES
from deadheat.stats.run_index import Names, RunIndex


class References:
    """The reference cost and the scale of errors of each instance in a class.

    `given` are the class's rows of the evidence's instances, and `final` its runs' costs.
    """

    def __init__(
        self,
        given: pd.DataFrame,
        final: Floats,
        index: RunIndex,
        names: Names,
        kind: ErrorKind | None,
        maximize: bool,
    ) -> None:
        self._index = index
        self.given = _reference_costs(given, names)
        wider = given.set_index("instance").reindex(index=names.instances, columns=list(EXTREMES))
        lows, highs = settled(wider.to_numpy(float)).T
        solved = np.where(final < np.inf, final, -np.inf)
        lowest = np.fmin(index.lowest(final), lows).tolist()
        highest = np.fmax(index.highest(solved), highs).tolist()
        self.is_solved = np.array(lowest) < np.inf
        self.best: list[float] = []
        for name, reference_costs, low in zip(names.instances, self.given, lowest, strict=True):
            with located(f"instance '{name}'"):
                self.best.append(best_cost(low, reference_costs, maximize))
        self.kind = kind or default_error(self.given, lowest, maximize)
        scales = []
        for name, known, low, high in zip(
            names.instances, self.given, lowest, highest, strict=True
        ):
            with located(f"instance '{name}'"):
                scales.append(error_scale(low, high, known, self.kind, maximize))
        self._zero, self._unit, self._unsolved = np.array(scales).T

    def errors(self, costs: Floats) -> Floats:
        """The errors of `costs` [point, run]. At a point, having no solution never beats one."""
        instance = self._index.instance_of_run
        errors = costs - self._zero[instance]
        errors /= self._unit[instance]
        if self.kind == "uniform":
            for row in errors:
                if (unsolved := np.isinf(row)).any():
                    row[unsolved] = 0
                    worst = self._index.highest(row)
                    row[unsolved] = np.maximum(worst, self._unsolved)[instance[unsolved]]
        return np.asarray(errors)

    def costs_with(self, error: float) -> Floats:
        """[run]: the cost that has this error on its instance."""
        return settled(self._zero + error * self._unit)[self._index.instance_of_run]

    def sources(self) -> list[str]:
        return [_source(given, best) for given, best in zip(self.given, self.best, strict=True)]


def _source(given: ReferenceCosts, best: float) -> str:
    if given.reference is None:
        return "found"
    if given.proven:
        return "proven"
    return "improved" if best < given.reference else "given"


def _reference_costs(given: pd.DataFrame, names: Names) -> list[ReferenceCosts]:
    costs = settled(given[["reference", "worst_cost"]].to_numpy(float, na_value=np.nan))
    others = given[["instance", "proven", "random_cost"]].to_numpy(dtype=object)
    known = {
        name: ReferenceCosts(_number(best), bool(_number(proven)), _number(random), _number(worst))
        for (name, proven, random), (best, worst) in zip(others, costs, strict=True)
    }
    return [known.get(name, ReferenceCosts()) for name in names.instances]


def _number(value: float) -> float | None:
    return None if pd.isna(value) else float(value)
