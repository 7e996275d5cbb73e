"""One parameter study in one class, as the report's sentences, tables and figures need it."""

from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd

from deadheat.core.provenance import StudyDescription
from deadheat.report.record import Record
from deadheat.report.view import ClassView, Row


@dataclass(frozen=True)
class StudyView:
    """The rows of the record that concern one parameter study in one class."""

    view: ClassView
    description: StudyDescription
    record: Record

    def rows(self, table: pd.DataFrame) -> pd.DataFrame:
        return self.view.rows(table, algorithm=self.description.algorithm)

    @cached_property
    def _all(self) -> list[Row]:
        kind = self.description.kind
        return list(
            self.rows(getattr(self.record, "sweeps" if kind == "sweep" else kind)).itertuples()
        )

    @property
    def steps(self) -> list[Row]:
        """Of an ablation, from the start on."""
        return self._all

    @property
    def has_failures(self) -> bool:
        return any(row.failed for row in self._all)

    @property
    def compared(self) -> Row:
        """The algorithm as the comparison has it."""
        return self._all[0]

    @property
    def settings(self) -> list[Row]:
        if self.description.kind == "ablation":
            return self.steps
        return [row for row in self._all[1:] if not row.left_out]

    @property
    def left_out(self) -> list[Row]:
        return [row for row in self._all if getattr(row, "left_out", "")]

    @property
    def ranked(self) -> list[Row]:
        """The best first."""
        return sorted(self.settings, key=self.view.loss)

    @property
    def baseline(self) -> str:
        """What the compared values are called."""
        return "tuned" if self.compared.tuning_runs else "given"

    @cached_property
    def pairs(self) -> list[Row]:
        rows = self.rows(self.record.sweep_pairwise)
        return list(rows.itertuples()) if self.description.kind == "sweep" else []

    @property
    def paired_settings(self) -> list[str]:
        """The values of a sweep that were tested against each other."""
        tested = {value for pair in self.pairs for value in (pair.a, pair.b)}
        return [value for value in self.description.settings if value in tested]

    @property
    def paired_view(self) -> ClassView:
        """The class with those values in the place of its algorithms."""
        over_time = self.rows(self.record.sweep_over_time)
        comparison = replace(self.view.comparison, over_time=over_time)
        appearances = dict.fromkeys(
            self.paired_settings, self.view.appearances[self.description.algorithm]
        )
        return replace(self.view, comparison=comparison, appearances=appearances)


def study_views(view: ClassView, record: Record | None) -> list[StudyView]:
    return [StudyView(view, each, record) for each in record.provenance.studies] if record else []
