"""The report's entry point, which turns a comparison into the page, figures and tables."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from deadheat.report import studies
from deadheat.report.escaping import file_names, latex
from deadheat.report.figures.pictures import drawing
from deadheat.report.page import page
from deadheat.report.record import Record
from deadheat.report.study_view import StudyView, study_views
from deadheat.report.tables.advice import advice_table
from deadheat.report.tables.audit import audit_table
from deadheat.report.tables.by_instance import by_instance_table
from deadheat.report.tables.csv import csv_tables
from deadheat.report.tables.importance import importance_table
from deadheat.report.tables.latex import latex_table
from deadheat.report.tables.overall import overall_table
from deadheat.report.tables.table import Table
from deadheat.report.tables.targets import expected_times_table
from deadheat.report.tables.tunings import allowance_table, configurations_table
from deadheat.report.tables.verdicts import pairwise_table, summary_table
from deadheat.report.text.budgets import tuning_conditions
from deadheat.report.text.life_cycle import caveats
from deadheat.report.text.methods import methods
from deadheat.report.view import ClassView, class_views, tuning_views
from deadheat.stats.comparison import Comparison

_MOST_CELLS = 40_000
"""Of the table by instance in LaTeX: about 70 pages."""


def report_files(comparison: Comparison, record: Record | None, cores: int = 1) -> dict[str, bytes]:
    """The content of each file, by its path within the report's folder."""
    views = class_views(comparison, record)
    with drawing(views, record, cores) as pictures:
        studied = [study for view in views for study in study_views(view, record)]
        lines = methods(views, record.provenance if record else None).split("\n")
        files = {
            **dict(_solutions(views, record)),
            **csv_tables(comparison, record),
            **_latex_tables(views, record, studied),
            "methods.tex": "".join(f"{latex(line)}\n" for line in lines).encode(),
        }
        drawn = list(pictures)
    return {
        **{f"figures/{picture.file_name}.pdf": picture.pdf for picture in drawn},
        **{f"figures/{picture.file_name}.png": picture.png for picture in drawn},
        **files,
        "report.html": page(views, record, studied, drawn).encode(),
    }


def _latex_tables(
    views: list[ClassView], record: Record | None, studied: list[StudyView]
) -> dict[str, bytes]:
    """A table's label is `tab:`, its file's name, and its class."""
    provenance = record.provenance if record else None
    texts = defaultdict(str, overall=latex_table(overall_table(views), "tab:overall"))

    def add(file: str, view: ClassView, table: Table, *label: str) -> None:
        name = ":".join(["tab", *(label or (file, view.slug))]).replace("_", "-")
        texts[file] += latex_table(table, name, _note(view))

    for view in views:
        add("summary", view, summary_table(view))
        add("pairwise", view, pairwise_table(view, provenance))
        add("by_instance", view, by_instance_table(view, _MOST_CELLS))
        add("expected_times", view, expected_times_table(view))
        add("advice", view, advice_table(view))
        add("audit", view, audit_table(view, provenance))
    for view in tuning_views(views):
        assert record and provenance
        add("audit", view, allowance_table(view, provenance), "allowance", view.slug)
        add("tuning", view, configurations_table(view, provenance))
        add("importance", view, importance_table(view, record))
    for study in studied:
        view, kind = study.view, study.description.kind
        label = kind, view.slug, view.slugs[study.description.algorithm]
        add("sweeps" if kind == "sweep" else kind, view, studies.table(study), *label)
    return {f"tables/{name}.tex": text.encode() for name, text in texts.items() if text}


def _solutions(views: list[ClassView], record: Record | None) -> Iterator[tuple[str, bytes]]:
    for view in views if record else ():
        assert record
        if not (rows := view.rows(record.solutions)).empty:
            names = file_names(rows["instance"], keeps_spelling=True)
            for instance, solution in zip(rows["instance"], rows["solution"], strict=True):
                yield f"solutions/{view.slug}/{names[instance]}.txt", f"{solution}\n".encode()


def _note(view: ClassView) -> str:
    """What the page says with the claim, for a table that leaves the page."""
    if view.provenance is None or view.pilot:
        return ""
    own = tuple(each for each in view.provenance.classes if each.name == view.name)
    provenance = replace(view.provenance, classes=own)
    return " ".join([*tuning_conditions(provenance), *caveats(provenance)])
