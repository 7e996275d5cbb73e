"""The report as one HTML file, with no script and nothing to fetch."""

import base64

import jinja2

from deadheat.core.protocol import Protocol
from deadheat.report import answer, audit, claims, methods, results, standings, tunings, verdict
from deadheat.report.escaping import latex
from deadheat.report.gallery import Picture
from deadheat.report.view import ClassView, oriented

MOST_FAILURES = 200
"""Further failed runs are listed in tables/failures.csv alone."""


def page(views: list[ClassView], protocol: Protocol | None, pictures: list[Picture]) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("deadheat.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "base64": lambda content: base64.b64encode(content).decode(),
        "latex": latex,
    }
    failures = sorted(protocol.failures if protocol else (), key=lambda each: each.stage != "test")
    writers = (answer, audit, claims, methods, results, standings, tunings, verdict)
    environment.globals |= {module.__name__.rpartition(".")[2]: module for module in writers}
    environment.globals |= {
        "views": views,
        "comparison": views[0].comparison,
        "looks": views[0].looks,
        "protocol": protocol,
        "pictures": pictures,
        "failures": failures[:MOST_FAILURES],
        "oriented": oriented,
    }
    return environment.get_template("report.html").render()
