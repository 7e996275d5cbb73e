"""The report as one HTML file, with no script and nothing to fetch."""

import base64
from collections import defaultdict
from itertools import chain, zip_longest

from deadheat.core.provenance import PILOT_NOTICE, Failure, Provenance
from deadheat.report import studies
from deadheat.report.choices import start_sentence
from deadheat.report.environment import environment
from deadheat.report.figures.pictures import Picture
from deadheat.report.record import Record
from deadheat.report.study_view import StudyView
from deadheat.report.tables import audit, standings, tunings, verdicts
from deadheat.report.tables.advice import advice_table
from deadheat.report.tables.by_instance import by_instance_table
from deadheat.report.tables.overall import overall_table
from deadheat.report.tables.table import MARKS
from deadheat.report.tables.targets import expected_times_table
from deadheat.report.text import advice, answer, claims, importance, life_cycle, methods, overall
from deadheat.report.text.explanation import explanation
from deadheat.report.text.finding import finding
from deadheat.report.view import ClassView, oriented, tuning_views

MOST_FAILURES = 200
"""Further failed runs are listed in tables/failures.csv alone."""
MOST_CELLS = 12_000
"""Of all the tables by instance."""


_WRITERS = (
    *(advice, answer, audit, claims, importance, life_cycle, methods, overall, standings, studies),
    *(tunings, verdicts, advice_table, by_instance_table, expected_times_table, overall_table),
    *(explanation, finding, oriented, start_sentence),
)
"""The modules and functions that the templates call, by their own names."""


def page(
    views: list[ClassView], record: Record | None, studied: list[StudyView], pictures: list[Picture]
) -> str:
    provenance, templates = record.provenance if record else None, environment()
    templates.filters["base64"] = lambda content: base64.b64encode(content).decode()
    templates.globals |= {each.__name__.rpartition(".")[2]: each for each in _WRITERS}
    templates.globals |= {
        "record": record,
        "views": views,
        "tuning_views": tuning_views(views),
        "is_timed": views[0].is_timed,
        "comparison": views[0].comparison,
        "appearances": views[0].appearances,
        "provenance": provenance,
        "pilot_notice": PILOT_NOTICE if views[0].pilot else "",
        "studied": studied,
        "pictures": pictures,
        "failures": _listed_failures(provenance) if provenance else [],
        "has_solutions": bool(record and len(record.solutions)),
        "most_cells": MOST_CELLS,
        "marks": MARKS,
    }
    return templates.get_template("report.html").render()


def _listed_failures(provenance: Provenance) -> list[Failure]:
    """Each algorithm, stage and status in turn, so that a common failure hides no rare one."""
    kinds = defaultdict(list)
    for each in sorted(provenance.failures, key=lambda each: each.stage == "tuning"):
        kinds[each.algorithm, each.stage, each.status].append(each)
    return list(filter(None, chain(*zip_longest(*kinds.values()))))[:MOST_FAILURES]
