"""One class of a comparison, as the report's sentences, tables and figures need it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from deadheat.core.provenance import PILOT_NOTICE, ClassDescription, Provenance, TuningDescription
from deadheat.report.escaping import file_names
from deadheat.report.measure import Measure
from deadheat.report.palette import Appearance, appearances
from deadheat.report.record import Record
from deadheat.report.wording import Unit
from deadheat.stats.comparison import Comparison
from deadheat.stats.errors import Floats, as_loss

Row = Any
"""A row of one of the comparison's tables, with its columns as attributes."""


@dataclass(frozen=True)
class ClassView:
    """The rows of a comparison that concern one class."""

    comparison: Comparison
    name: str
    slug: str
    appearances: dict[str, Appearance]
    slugs: dict[str, str]
    provenance: Provenance | None

    @property
    def pilot(self) -> bool:
        return bool(self.provenance and self.provenance.pilot)

    @property
    def is_timed(self) -> bool:
        return self.comparison.objective == "time"

    @property
    def is_integral(self) -> bool:
        return self.comparison.objective == "integral"

    @property
    def is_tested(self) -> bool:
        """A class that was only tuned on has no rows in the comparison."""
        return not self.rows(self.comparison.classes).empty

    @property
    def tuned_on(self) -> str:
        """The class whose tunings it was tested with, which is usually itself."""
        classes = self.provenance.classes if self.provenance else ()
        return next((each.tuned_on for each in classes if each.name == self.name), "") or self.name

    @cached_property
    def budgets(self) -> tuple[float, float]:
        """The least and the most that a run had. Older results record only one for all classes."""
        row, usual = self.class_row, self.comparison.budget
        return float(getattr(row, "least_budget", usual)), float(getattr(row, "most_budget", usual))

    @property
    def in_shares(self) -> bool:
        return self.budgets[0] < self.budgets[1]

    @property
    def axis_unit(self) -> Unit:
        return "share" if self.in_shares else self.comparison.effort

    @property
    def limit(self) -> str:
        """Where results are taken."""
        if self.is_timed:
            return "within the cutoff"
        return "at the budget" if self.comparison.budget > 0 else "at the end"

    @property
    def run_noun(self) -> str:
        """What a row of the results is."""
        return "mean" if self.comparison.are_means else "run"

    @property
    def algorithms(self) -> list[str]:
        """Those of all classes, in the experiment's order."""
        return list(self.appearances)

    def rows(self, table: pd.DataFrame, **equal: object) -> pd.DataFrame:
        """This class's rows of `table` whose columns have the given values."""
        if table.empty:
            return table
        chosen = table["class"] == self.name
        for column, value in equal.items():
            chosen &= table[column] == value
        return table[chosen]

    @cached_property
    def class_row(self) -> Row:
        return next(self.rows(self.comparison.classes).itertuples())

    @cached_property
    def standings(self) -> dict[str, Row]:
        """Each algorithm's summary: the least often beaten first, and then by value."""
        rows = self.rows(self.comparison.summary).itertuples()
        ordered = sorted(rows, key=self._place)
        return {row.algorithm: row for row in ordered}

    def _place(self, row: Row) -> tuple[float, ...]:
        """A control goes after the rivals that beat it, and before those that it beats."""
        if control := self.comparison.control:
            return row.losses - row.wins if row.algorithm != control else 0, self.loss(row)
        return row.losses, self.loss(row), -row.wins

    def loss(self, row: Row) -> float:
        return as_loss(float(row.value), self.comparison.statistic)

    @cached_property
    def pairs(self) -> list[Row]:
        """The verdicts at the budget, from the top of the standings down."""
        places = list(self.standings)
        rows = self.rows(self.comparison.pairwise).itertuples()
        return sorted(rows, key=lambda row: sorted(map(places.index, (row.a, row.b))))

    @cached_property
    def _pairs_by_names(self) -> dict[frozenset[str], Row]:
        return {frozenset((row.a, row.b)): row for row in self.pairs}

    def pair(self, one: str, other: str) -> Row:
        return self._pairs_by_names[frozenset((one, other))]

    @property
    def subject(self) -> str:
        """The one that the report is about: the control, or else the first in the standings."""
        return self.comparison.control or next(iter(self.standings))

    @property
    def rivals(self) -> list[str]:
        """The others, in the order of the standings."""
        return [name for name in self.standings if name != self.subject]

    @cached_property
    def ranked_pairs(self) -> list[tuple[str, str]]:
        """Those of `pairs`, each with its better placed side first."""
        place = {name: at for at, name in enumerate(self.standings)}
        return [(p.a, p.b) if place[p.a] < place[p.b] else (p.b, p.a) for p in self.pairs]

    @cached_property
    def unbeaten(self) -> list[str]:
        standings = self.standings
        return [
            name for name in self.algorithms if name in standings and not standings[name].losses
        ]

    @cached_property
    def winner(self) -> str | None:
        """The algorithm that beats every other at the budget."""
        first = next(iter(self.standings.values()))
        return first.algorithm if 0 < first.wins == len(self.standings) - 1 else None

    @cached_property
    def curves(self) -> dict[str, pd.DataFrame]:
        """Each algorithm's error over time; empty where only final results are known."""
        curves = self.rows(self.comparison.curves)
        return {} if curves.empty else dict(list(curves.groupby("algorithm", sort=False)))

    @cached_property
    def efforts(self) -> Floats:
        return np.asarray(next(iter(self.curves.values()))["effort"])

    @property
    def is_judged_over_time(self) -> bool:
        return bool(self.curves and self.pairs and self.class_row.enough)

    @cached_property
    def _over_time(self) -> dict[tuple[str, str], pd.DataFrame]:
        return dict(list(self.rows(self.comparison.over_time).groupby(["a", "b"], sort=False)))

    def pair_over_time(self, first: str, second: str) -> pd.DataFrame:
        """A pair's rows of `over_time`, as `first` sees them."""
        if (first, second) in self._over_time:
            return self._over_time[first, second]
        rows = self._over_time[second, first]
        return rows.assign(confidence=1 - rows["confidence"], p_a_better=1 - rows["p_a_better"])

    @cached_property
    def audit(self) -> dict[str, Row]:
        return {row.algorithm: row for row in self.rows(self.comparison.audit).itertuples()}

    @cached_property
    def only_instance(self) -> Row | None:
        instances = self.rows(self.comparison.instances)
        return next(instances.itertuples()) if len(instances) == 1 else None

    @cached_property
    def runs(self) -> pd.DataFrame:
        return self.rows(self.comparison.runs)

    def tunings(self, provenance: Provenance, algorithm: str) -> list[TuningDescription]:
        """Those that were made on this class."""
        ours = (self.name, algorithm)
        return [each for each in provenance.tunings if (each.class_name, each.algorithm) == ours]

    @property
    def scope(self) -> str:
        """What this class's verdicts are about."""
        noun = "training instance" if self.pilot else "instance"
        if self.only_instance:
            own = f" of the class {self.name}" * (len(self.comparison.classes) > 1)
            return f"the {noun} {self.only_instance.instance}{own}"
        instances = f"{self.class_row.instances:,} {noun}s"
        unnamed = len(self.comparison.classes) == 1 and self.name == "all"
        return instances if unnamed else f"{instances} of the class {self.name}"

    @property
    def stage(self) -> str:
        """What its runs are called."""
        return "pilot" if self.pilot else "test"

    def marked(self, text: str) -> str:
        """For a text that may be copied out of the report."""
        return f"{PILOT_NOTICE} {text}" if self.pilot else text

    @cached_property
    def measure(self) -> Measure:
        if not self.is_tested:
            return Measure(self.comparison)
        largest = max(row.value for row in self.standings.values())
        return Measure(self.comparison, self.class_row.error, largest)


def class_views(comparison: Comparison, record: Record | None = None) -> list[ClassView]:
    provenance = record.provenance if record else None
    names = list(comparison.summary["algorithm"].unique())
    return [
        ClassView(comparison, name, slug, appearances(names), file_names(names), provenance)
        for name, slug in file_names(comparison.classes["class"]).items()
    ]


def tuning_views(views: list[ClassView]) -> list[ClassView]:
    """The classes that have tunings of their own, with those on which nothing was tested."""
    provenance, tested = views[0].provenance, {view.name: view for view in views}
    names = dict.fromkeys(each.class_name for each in provenance.tunings) if provenance else {}
    slugs = file_names(tested | names)
    return [tested.get(name) or replace(views[0], name=name, slug=slugs[name]) for name in names]


def tested_classes(provenance: Provenance) -> list[ClassDescription]:
    return [each for each in provenance.classes if each.test or provenance.pilot]


def loser(pair: Row) -> str:
    return str(pair.b if pair.winner == pair.a else pair.a)


def oriented(pair: Row, first: str) -> tuple[float, float, float, float]:
    """A pair's probability of a better run and its difference with bounds, as `first` sees them."""
    if pair.a == first:
        return pair.p_a_better, pair.difference, pair.difference_low, pair.difference_high
    return 1 - pair.p_a_better, -pair.difference, -pair.difference_high, -pair.difference_low
