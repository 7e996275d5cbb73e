"""The report as one HTML file, with no script and nothing to fetch."""

import base64
from collections import defaultdict
from itertools import chain, zip_longest

from deadheat.core.provenance import PILOT_NOTICE, Failure, Provenance
from deadheat.report import studies
from deadheat.report.choices import start_sentence
from deadheat.report.environment import environment
from deadheat.report.escaping import latex
from deadheat.report.figures.selection import Picture, pictures_of_study
from deadheat.report.study_view import StudyView
from deadheat.report.tables import audit, standings, tunings, verdicts
from deadheat.report.text import answer, claims, life_cycle, methods
from deadheat.report.text.explanation import explanation
from deadheat.report.text.finding import finding
from deadheat.report.view import ClassView, oriented, tuning_views

MOST_FAILURES = 200
"""Further failed runs are listed in tables/failures.csv alone."""


def page(
    views: list[ClassView],
    provenance: Provenance | None,
    studied: list[StudyView],
    pictures: list[Picture],
) -> str:
    templates = environment()
    templates.filters |= {
        "base64": lambda content: base64.b64encode(content).decode(),
        "latex": latex,
    }
    writers = (answer, audit, claims, life_cycle, methods, verdicts, standings, studies, tunings)
    templates.globals |= {module.__name__.rpartition(".")[2]: module for module in writers}
    templates.globals |= {
        "views": views,
        "tuning_views": tuning_views(views),
        "is_timed": views[0].is_timed,
        "start_sentence": start_sentence,
        "comparison": views[0].comparison,
        "appearances": views[0].appearances,
        "provenance": provenance,
        "pilot_notice": PILOT_NOTICE if views[0].pilot else "",
        "studied": studied,
        "pictures": pictures,
        "pictures_of_study": pictures_of_study,
        "failures": _listed_failures(provenance) if provenance else [],
        "oriented": oriented,
        "finding": finding,
        "explanation": explanation,
    }
    return templates.get_template("report.html").render()


def _listed_failures(provenance: Provenance) -> list[Failure]:
    """Each algorithm, stage and status in turn, so that a common failure hides no rare one."""
    kinds = defaultdict(list)
    for each in sorted(provenance.failures, key=lambda each: each.stage == "tuning"):
        kinds[each.algorithm, each.stage, each.status].append(each)
    return list(filter(None, chain(*zip_longest(*kinds.values()))))[:MOST_FAILURES]
