"""The columns of the table by instance, as numbers with a way to write them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from deadheat.report.view import ClassView
from deadheat.report.wording import decimals, number
from deadheat.stats.errors import DIGITS, Floats

PUBLISHED = "Published"
Spelling = Callable[[float], str]


@dataclass(frozen=True)
class Column:
    """A value for each instance, and how to write it and the mean of all.

    Columns with the same `rivals` compete for bold, which goes to the least of `sign` times the
    value. Only a column of costs has a mean gap.
    """

    group: str
    heading: str
    values: Floats
    spell: Spelling
    spell_mean: Spelling
    rivals: str = ""
    sign: int = 1
    is_cost: bool = False


class InstanceColumns:
    """One class's results by instance."""

    def __init__(self, view: ClassView) -> None:
        self._view, self.sign = view, -1 if view.comparison.maximize else 1
        self.instances = view.rows(view.comparison.instances).set_index("instance")
        self._rows = view.rows(view.comparison.by_instance)
        self.known: Floats = self.instances["given"].fillna(self.instances["reference"]).to_numpy()
        has_cost = self._rows["instance"].isin(self.instances.index[np.isfinite(self.known)])
        self._gaps = self._rows["gap"][has_cost]
        self.has_gaps = not view.is_timed and len(self._gaps) > 0 and self._gaps.notna().all()
        self.has_one_run = bool(self._rows["runs"].max() == 1)
        self.known_heading = f"Best {'known' if self.instances['given'].notna().any() else 'found'}"

    def all(self) -> Iterator[Column]:
        if not self._view.is_timed:
            yield self._costs("", self.known_heading, self.known, self.known)
        results = dict(list(self._rows.groupby("algorithm", sort=False)))
        for name in sorted(results, key=lambda name: name != self._view.comparison.control):
            rows = results[name]
            yield from self._times_of(name, rows) if self._view.is_timed else self._of(name, rows)
        yield from self.published

    @cached_property
    def published(self) -> list[Column]:
        if (rows := self._view.rows(self._view.comparison.published)).empty:
            return []
        table = rows.pivot(index="instance", columns="method", values="value")
        table = table.reindex(self.instances.index, columns=rows["method"].unique())
        return [
            self._costs(PUBLISHED, method, values.to_numpy(), values.to_numpy())
            for method, values in table.dropna(axis=1, how="all").items()
        ]

    @property
    def has_results(self) -> NDArray[np.bool_]:
        """[instance]: under the time objective, whether any run solved it."""
        solved = self._rows["solved"] if self._view.is_timed else self._rows["runs"]
        return np.asarray(solved.to_numpy().reshape(len(self.instances), -1).any(axis=1))

    @cached_property
    def time_unit(self) -> tuple[str, float]:
        """The heading of the time to best, and the factor that gives its unit."""
        longest = self._rows["time_to_best"].max()
        if np.isnan(longest):
            return "", 1
        if self._view.comparison.effort == "work":
            return ("Work", 1) if longest < 1e6 else ("Work (10⁶)", 1e-6)
        return ("Time (s)", 1) if longest >= 1 else ("Time (ms)", 1000)

    @property
    def integral_heading(self) -> str:
        return "Share" if self._view.comparison.statistic == "below" else "Integral"

    def mean_gap(self, column: Column) -> float:
        return float(100 * np.mean(self.sign * (column.values - self.known) / np.abs(self.known)))

    def _of(self, name: str, rows: pd.DataFrame) -> Iterator[Column]:
        headings = {"best": "Best", "mean_cost": "Mean"}
        if self.has_one_run:
            headings = {"best": "Mean" if self._view.comparison.are_means else "Result"}
        for field, heading in headings.items():
            yield self._costs(name, heading, rows[field].to_numpy(), self._rows[field].to_numpy())
        if self.has_gaps:
            yield self._measure(name, "Gap (%)", rows, "gap", 100)
        if self._view.is_integral:
            unit, factor = (" (%)", 100) if self._view.measure.in_percent else ("", 1)
            yield self._measure(name, self.integral_heading + unit, rows, "value", factor)
        if self.time_unit[0]:
            yield self._measure(name, self.time_unit[0], rows, "time_to_best", self.time_unit[1])

    def _times_of(self, name: str, rows: pd.DataFrame) -> Iterator[Column]:
        view, solved = self._view, rows["solved"].to_numpy()
        yield Column(name, "Solved", solved, number, lambda _: f"{solved.sum()} in all")
        unit, factor = "", 1.0
        if view.measure.in_percent:
            unit, factor = " (%)", 100
        elif view.comparison.effort != "work":
            is_short = self._rows["value"].max() < 1 and not self.published
            unit, factor = (" (ms)", 1000) if is_short else (" (s)", 1)
        yield self._measure(name, view.measure.heading + unit, rows, "value", factor)

    @property
    def _order(self) -> int:
        return -1 if self._view.comparison.statistic == "below" else 1

    @cached_property
    def _digits(self) -> int:
        """Enough to show the usual gap in a cost."""
        gaps = self._gaps.abs()
        usual = gaps[(gaps > 0) & (gaps < np.inf)].median()
        return int(np.clip(2 - np.floor(np.log10(usual)), 7, DIGITS)) if usual > 0 else 7

    def _costs(self, group: str, heading: str, values: Floats, alike: Floats) -> Column:
        """Costs keep up to two decimals. With more, the means of whole costs are cut to one."""
        alike, best = alike[np.isfinite(alike)], self._rows["best"].to_numpy()
        exact = [n for n in range(3) if (np.round(alike, n) == alike).all()]
        is_whole = (np.round(best) == best).all()
        places = exact[0] if exact else 1 if is_whole else None
        spell = spell_mean = partial(number, digits=self._digits, padded=True)
        if places is not None and np.abs(alike).max(initial=0) < 1e12:
            spell, spell_mean = (partial(decimals, places=n) for n in (places, max(places, 1)))
        rivals = heading if group not in ("", PUBLISHED) else ""
        return Column(group, heading, values, spell, spell_mean, rivals, self.sign, is_cost=True)

    def _measure(
        self, name: str, heading: str, rows: pd.DataFrame, field: str, by: float
    ) -> Column:
        spell = spelling_of(by * self._rows[field].to_numpy())
        rivals = "value" * (field == "value")
        return Column(name, heading, by * rows[field].to_numpy(), spell, spell, rivals, self._order)


def spelling_of(measures: Floats) -> Spelling:
    """Two decimals or fewer, unless that would hide all of them."""
    most = np.abs(measures[np.isfinite(measures)]).max(initial=0)
    if 0 < most < 0.1 or most >= 1e6:
        return partial(number, digits=2)
    return partial(decimals, places=2 if most < 100 else 1 if most < 1000 else 0)
