"""The report's entry point, which turns a comparison into the page, figures and tables."""

from dataclasses import replace

from deadheat.core.provenance import Provenance
from deadheat.report import studies
from deadheat.report.figures.selection import pictures
from deadheat.report.page import page
from deadheat.report.record import Record
from deadheat.report.study_view import StudyView, study_views
from deadheat.report.tables.audit import audit_table
from deadheat.report.tables.csv import csv_tables
from deadheat.report.tables.latex import latex_table
from deadheat.report.tables.tunings import allowance_table
from deadheat.report.tables.verdicts import pairwise_table, summary_table
from deadheat.report.text.budgets import tuning_conditions
from deadheat.report.text.life_cycle import caveats
from deadheat.report.view import ClassView, class_views, tuning_views
from deadheat.stats.comparison import Comparison


def report_files(comparison: Comparison, record: Record | None) -> dict[str, bytes]:
    """The content of each file, by its path within the report's folder."""
    views = class_views(comparison, record)
    provenance = record.provenance if record else None
    studied = [study for view in views for study in study_views(view, record)]
    drawn = pictures(views, record)
    return {
        **{f"figures/{picture.file_name}.pdf": picture.pdf for picture in drawn},
        **{f"figures/{picture.file_name}.png": picture.png for picture in drawn},
        **csv_tables(comparison, record),
        **_latex_tables(views, provenance, studied),
        "report.html": page(views, provenance, studied, drawn).encode(),
    }


def _latex_tables(
    views: list[ClassView], provenance: Provenance | None, studied: list[StudyView]
) -> dict[str, bytes]:
    tables = {
        "summary": [(view, summary_table(view)) for view in views],
        "pairwise": [(view, pairwise_table(view, provenance)) for view in views],
        "audit": [(view, audit_table(view, provenance)) for view in views],
        "sweeps": [],
        "robustness": [],
    }
    if provenance:
        tables["audit"] += [(v, allowance_table(v, provenance)) for v in tuning_views(views)]
    for study in studied:
        name = "sweeps" if study.description.kind == "sweep" else "robustness"
        tables[name].append((study.view, studies.table(study)))
    texts = {
        name: "".join(latex_table(table, _note(view)) for view, table in parts)
        for name, parts in tables.items()
    }
    return {f"tables/{name}.tex": text.encode() for name, text in texts.items() if text}


def _note(view: ClassView) -> str:
    """What the page says with the claim, for a table that leaves the page."""
    if view.provenance is None or view.pilot:
        return ""
    own = tuple(each for each in view.provenance.classes if each.name == view.name)
    provenance = replace(view.provenance, classes=own)
    return " ".join([*tuning_conditions(provenance), *caveats(provenance)])
