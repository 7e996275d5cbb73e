"""The input of the statistics: recorded runs, from an experiment or from somebody's logs."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from deadheat.core.errors import DeadheatError, suggest
from deadheat.core.runs import Effort, Objective

EXTREMES = ("lowest_found", "highest_found")


@dataclass(frozen=True)
class Evidence:
    """The runs to be compared, with their improvements and their instances' reference costs.

    Every cost here is minimised: with `maximize`, it is the user's value negated.

    `runs` has a RangeIndex and class, algorithm, repeat, instance, run, status, cost,
    cpu_seconds, work. `cost` is the run's result at the budget, infinite without a solution, and
    the two clocks say what the run spent (NaN if unknown). Further columns are carried along.
    Classes and algorithms keep their order of first appearance. Text may be categorical.

    `runs` may have each run's own `budget`, the same for all on one instance; the field `budget`
    is then the largest. Rows of one algorithm with the same `run_id` are copies of one run. Under
    the time objective, `solved_at` is the effort at which a run solved its instance, or infinite.

    `improvements` has row (a position in `runs`), cost, cpu_seconds, work. It is sorted by row
    and then by time, and each run's costs strictly improve. Where only final results are known
    it is empty, and `budget` may be NaN.

    `instances` has class, instance, reference, proven, random_cost, worst_cost; NaN is unknown.
    It may have the `EXTREMES` of a wider set of runs, against which these are then measured, and
    each instance's `content`, a digest that shows which classes share an instance.

    `reading` says how logs from elsewhere were read, and `left_out` which instances were not.
    `published` has class, instance, method, value: other papers' results, in the user's sign.
    `tuning_seconds[class][algorithm]` is the mean CPU time of one repeat's tuning, if it is tuned.
    With `are_means`, some rows of `runs` are means of runs that are not known one by one.
    Without `has_ends`, a run's clocks are those of its last logged row, and it may have gone on.
    """

    runs: pd.DataFrame
    improvements: pd.DataFrame
    instances: pd.DataFrame
    effort: Effort
    budget: float
    maximize: bool = False
    reading: str = ""
    left_out: str = ""
    objective: Objective = "cost"
    published: pd.DataFrame = field(default_factory=pd.DataFrame)
    tuning_seconds: dict[str, dict[str, float]] = field(default_factory=dict)
    are_means: bool = False
    has_ends: bool = True

    def budgets(self) -> np.ndarray:
        """Each run's budget."""
        if "budget" in self.runs:
            return np.asarray(self.runs["budget"], dtype=float)
        return np.full(len(self.runs), self.budget)

    def only(self, class_name: str, instance: str | None = None) -> "Evidence":
        """The evidence on one class, or on one of its instances."""
        chosen = _matching(self.runs["class"], class_name)
        if instance is not None:
            chosen[chosen] = _matching(self.runs["instance"][chosen], instance)
        return self.of_runs(chosen)

    def of_runs(self, chosen: np.ndarray) -> "Evidence":
        if chosen.all():
            return self
        improvements = self.improvements
        if len(improvements):
            rows = improvements["row"].to_numpy()
            kept = chosen[rows]
            improvements = improvements[kept].assign(row=(np.cumsum(chosen) - 1)[rows[kept]])
        runs = self.runs[chosen].reset_index(drop=True)
        budget = float(self.budgets()[chosen].max())
        return replace(self, runs=runs, improvements=improvements, budget=budget)


def _matching(column: pd.Series, name: str) -> np.ndarray:
    matches = np.array(column == name)
    if not matches.any():
        known = map(str, column.unique())
        raise DeadheatError(f"there is no {column.name} {name!r}. {suggest(str(name), known)}")
    return matches
