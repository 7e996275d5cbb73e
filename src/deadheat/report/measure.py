"""What a class's algorithms are judged by: its names, and how its numbers are written."""

import math
from dataclasses import dataclass
from typing import Any

from deadheat.report.wording import CLOCKS, amount, number, percent
from deadheat.stats.comparison import Comparison

_ERROR_NAMES = {"uniform": "normalised"}
"""Where the report's word differs from the file's, since "uniform" often names a class too."""


@dataclass(frozen=True)
class Measure:
    """A comparison's statistic of one kind of error. A class that was only tuned on has no kind.

    The `largest` value sets the unit of all times, so that no table has "950 ms" beside "1.2 s".
    """

    comparison: Comparison
    error_kind: str | None = None
    largest: float = math.nan

    @property
    def name(self) -> str:
        """Such as "mean relative error"."""
        error, level = self._judged, self.comparison.statistic_level
        if self.comparison.statistic == "mean":
            return self.mean_name
        if self.comparison.statistic == "quantile":
            return f"median {error}" if level == 0.5 else f"{level:g} quantile of the {error}"
        return f"share of runs with {error} {f'below {self.error(level)}' if level else '0'}"

    @property
    def mean_name(self) -> str:
        return f"PAR{self.comparison.penalty:g}" if self._is_time else f"mean {self._judged}"

    @property
    def error_name(self) -> str:
        assert self.error_kind
        return f"{_ERROR_NAMES.get(self.error_kind, self.error_kind)} error"

    @property
    def heading(self) -> str:
        """Of a column of values."""
        if self.comparison.statistic == "below":
            return "Share of runs"
        if not self._is_time:
            return "Error"
        return self.mean_name if self.comparison.statistic == "mean" else "Effort"

    @property
    def interval(self) -> str:
        return f"{percent(1 - self.comparison.alpha)} interval"

    @property
    def in_percent(self) -> bool:
        return self.comparison.statistic == "below" or self._errors_are_shares

    def effort(self, effort: float, digits: int = 3, like: float = math.nan) -> str:
        if math.isinf(effort):
            return number(effort)
        return amount(effort, self.comparison.effort, digits, like)

    def error(self, error: float) -> str:
        if self._is_time:
            return self.effort(error)
        return percent(error) if self._errors_are_shares else number(error)

    def value(self, value: float, padded: bool = True) -> str:
        if self.in_percent:
            return percent(value, padded)
        if self._is_time:
            return self.effort(value, like=self.largest)
        return number(value, padded=padded)

    def gap(self, difference: float, padded: bool = True) -> str:
        """A difference between values; between percentages it is in percentage points."""
        if self.in_percent:
            return number(100 * difference, padded=padded)
        return self.value(difference, padded)

    def span(self, low: float, high: float) -> str:
        return f"{self.value(low)} to {self.value(high)}"

    def cells(self, row: Any) -> dict[str, str]:
        """A row's value and its interval, by their headings."""
        return {self.heading: self.value(row.value), self.interval: self.span(row.low, row.high)}

    @property
    def _is_time(self) -> bool:
        return self.comparison.objective == "time"

    @property
    def _errors_are_shares(self) -> bool:
        return self.error_kind not in (None, "absolute", "time")

    @property
    def _judged(self) -> str:
        """What the statistic is taken of."""
        if self._is_time:
            return f"penalised {CLOCKS[self.comparison.effort]}"
        return "time-averaged " * (self.comparison.objective == "integral") + self.error_name
