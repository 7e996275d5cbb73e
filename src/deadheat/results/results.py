"""Results in Python: the tables, the verdict, and each instance's own diagram on request."""

from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import pandas as pd

from deadheat.core.errors import DeadheatError, suggest
from deadheat.core.measures import Analysis, Statistic
from deadheat.report.escaping import printable
from deadheat.report.forks import reporter
from deadheat.report.record import Record
from deadheat.report.tables.csv import tuning_table
from deadheat.report.text.answer import verdict_text
from deadheat.report.view import class_views
from deadheat.results import saved
from deadheat.results.tables import error_kinds
from deadheat.stats.analyse import analyse_instance
from deadheat.stats.comparison import Comparison
from deadheat.stats.evidence import Evidence
from deadheat.store.layout import TUNING_TABLE, TUNING_TEXT

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, repr=False, eq=False)
class Results:
    """An analysed experiment or comparison.

    `comparison` has every table. `record` is None for logs from elsewhere.
    """

    evidence: Evidence
    comparison: Comparison
    record: Record | None = None

    @property
    def summary(self) -> pd.DataFrame:
        return self.comparison.summary

    @property
    def pairwise(self) -> pd.DataFrame:
        return self.comparison.pairwise

    @property
    def overall(self) -> pd.DataFrame:
        """The verdicts over all classes. Empty with one class."""
        return self.comparison.overall

    @property
    def over_time(self) -> pd.DataFrame:
        return self.comparison.over_time

    @property
    def runs(self) -> pd.DataFrame:
        return self.comparison.runs

    @property
    def tuning(self) -> pd.DataFrame:
        """As `tables/tuning.csv`."""
        return tuning_table(self.record.provenance.tunings) if self.record else pd.DataFrame()

    @property
    def importance(self) -> pd.DataFrame:
        return self.record.importance if self.record else pd.DataFrame()

    @property
    def ablation(self) -> pd.DataFrame:
        return self.record.ablation if self.record else pd.DataFrame()

    @property
    def sweeps(self) -> pd.DataFrame:
        return self.record.sweeps if self.record else pd.DataFrame()

    @property
    def robustness(self) -> pd.DataFrame:
        return self.record.robustness if self.record else pd.DataFrame()

    @property
    def verdict(self) -> str:
        return verdict_text(self.comparison, self.record)

    @property
    def reading(self) -> str:
        """What was read from logs, and how. Empty for an experiment."""
        return "\n".join(map(printable, self.comparison.reading.split("\n")))

    def __repr__(self) -> str:
        return f"{self.reading}\n\n{self.verdict}".lstrip()

    def instance(self, name: str, class_name: str | None = None) -> "Results":
        """The results on one instance alone, with the run as the unit."""
        instances, judged = self.comparison.instances, self.comparison
        name = _one_of("instance", name, instances["instance"])
        class_name = _one_of("class", class_name, instances["class"][instances["instance"] == name])
        error = error_kinds(judged)[class_name] if judged.objective != "time" else None
        statistic = Statistic(judged.statistic, judged.statistic_level)
        analysis = Analysis(
            error,
            statistic,
            judged.alpha,
            judged.speed_factor,
            judged.margin,
            judged.penalty,
            control=judged.control or None,
            targets=tuple(dict.fromkeys(judged.expected_times.get("target", ()))),
        )
        return Results(
            self.evidence.only(class_name, name),
            analyse_instance(self.evidence, analysis, class_name, name, judged.seed),
            self.record and _narrowed(self.record, class_name, name),
        )

    def diagram(self, a: str, b: str, class_name: str | None = None) -> "Figure":
        """Taillard's diagram of `a` against `b`, or under the time objective their scatter plot."""
        from deadheat.report.figures.canvas import mark_if_pilot, style
        from deadheat.report.figures.diagram import diagram
        from deadheat.report.figures.times import scatter

        views = {view.name: view for view in class_views(self.comparison, self.record)}
        view = views[_one_of("class", class_name, pd.Series(list(views)))]
        a, b = (_one_of("algorithm", name, pd.Series(list(view.standings))) for name in (a, b))
        if a == b:
            raise DeadheatError(f"both algorithms are {a!r}. Name two different ones.")
        if (control := self.comparison.control) not in ("", a, b) and not view.is_timed:
            raise DeadheatError(
                f"{a!r} was not tested against {b!r}. Make one of them the control, {control!r}."
            )
        if not (view.curves or view.is_timed):
            raise DeadheatError("final results have no diagram. Give a table of improvements.")
        with style():
            figure = (scatter if view.is_timed else diagram)(view, a, b)
            mark_if_pilot(figure, view.pilot)
        return figure

    def write_report(self, folder: str | PathLike[str], cores: int = 1) -> Path:
        """Write the report, its figures and its tables, and give the page's path."""
        saved.publish(Path(folder), self.evidence, self.comparison, self.record, reporter(cores))
        return Path(folder) / "report.html"


class TuningResults(Results):
    """What the tunings chose, where nothing was tested. It has only `tuning` and `verdict`."""

    def __init__(self, folder: Path) -> None:
        vars(self).update(record=None, _folder=folder)

    @property
    def tuning(self) -> pd.DataFrame:
        return pd.read_parquet(vars(self)["_folder"] / TUNING_TABLE)

    @property
    def verdict(self) -> str:
        return str((vars(self)["_folder"] / TUNING_TEXT).read_text(encoding="utf-8"))

    def __getattr__(self, name: str) -> NoReturn:
        if name in ("evidence", "comparison"):
            raise DeadheatError("nothing was tested, so these results have only `tuning`.")
        raise AttributeError(name)


def holds_results(folder: Path) -> bool:
    return saved.is_saved(Comparison, folder / saved.SAVED)


def load(folder: str | PathLike[str]) -> Results:
    """Open the results of an experiment, or of `deadheat compare`."""
    if not holds_results(Path(folder)):
        if (Path(folder) / TUNING_TABLE).exists():
            return TuningResults(Path(folder))
        raise DeadheatError(
            f"{folder}: there are no results here. Name the folder that holds report.html, "
            "such as results/demo."
        )
    home = Path(folder) / saved.SAVED
    record = saved.load_record(home) if saved.is_saved(Record, home) else None
    return Results(saved.load_evidence(home), saved.load_comparison(home), record)


def _one_of(what: str, name: str | None, column: pd.Series) -> str:
    """`name`, which may be left out where there is no choice."""
    known: list[str] = list(column.unique())
    if name is None and len(known) > 1:
        raise DeadheatError(f"name the {what} too. {suggest('', known)}")
    if name is not None and str(name) not in known:
        way_out = suggest(str(name), known)
        if len(way_out) > 200:
            way_out = f"They have names such as {known[0]!r}."
        raise DeadheatError(f"there is no {what} {name!r}. {way_out}")
    return known[0] if name is None else str(name)


def _narrowed(record: Record, class_name: str, instance: str) -> Record:
    """The class that its tunings were made on stays, as if it had only been tuned."""
    provenance = record.provenance
    own = next(each for each in provenance.classes if each.name == class_name)
    sources = [
        replace(each, test=0, versions=(), failed_in_studies={})
        for each in provenance.classes
        if each.name == own.tuned_on
    ]
    tuned_on = own.tuned_on or class_name
    return Record(
        replace(
            provenance,
            studies=(),
            classes=(*sources, own),
            tunings=tuple(each for each in provenance.tunings if each.class_name == tuned_on),
            failures=tuple(
                each
                for each in provenance.failures
                if (each.class_name, each.instance) == (class_name, instance)
            ),
        ),
        record.instances[record.instances["class"] == class_name],
        *(table[table["class"] == tuned_on] for table in (record.races, record.incumbents)),
    )
