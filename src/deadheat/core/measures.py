"""The settings of an analysis: the kind of error, the statistic and the reference costs."""

from dataclasses import dataclass, field
from typing import Literal

ErrorKind = Literal["uniform", "differential", "relative", "absolute"]


@dataclass(frozen=True)
class Statistic:
    """How many errors become one value: their mean, a quantile, or the share below a threshold.

    `level` is the quantile's level (0.5 for the median), or the threshold of `below`.
    """

    kind: Literal["mean", "quantile", "below"] = "mean"
    level: float = 0.0


@dataclass(frozen=True)
class Analysis:
    """The settings that decide how runs are scored and how strictly pairs are judged.

    With no `error`, each class gets the best one that is defined on all its instances.
    """

    error: ErrorKind | None = None
    statistic: Statistic = field(default_factory=Statistic)
    alpha: float = 0.05
    speed_factor: float = 2.0
    margin: float | None = None
    penalty: float = 10.0
    """Under the time objective, an unsolved run counts as this many times its budget."""
    target: float | None = None
    """And a run that reaches this error is solved."""
    control: str | None = None
    """The algorithm that is tested against each other one. Without it, all pairs are."""
    targets: tuple[float, ...] = ()
    """The errors whose running times are measured."""


@dataclass(frozen=True)
class ReferenceCosts:
    """The costs on one instance that errors are measured against, where they are known."""

    reference: float | None = None
    proven: bool = False
    random_cost: float | None = None
    worst_cost: float | None = None


def target_error(reference: float, has_random_cost: bool) -> ErrorKind:
    """The kind of error that a target is in on one instance, unless the experiment names one."""
    return "uniform" if has_random_cost else "relative" if reference else "absolute"
