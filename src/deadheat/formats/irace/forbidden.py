"""The forbiddenFile of irace before version 4: R expressions, one under another."""

from pathlib import Path

from deadheat.core.errors import located
from deadheat.core.expressions import Expression
from deadheat.formats.irace.lines import read_statements
from deadheat.formats.irace.r_syntax import translate


def read_forbidden(path: Path) -> tuple[Expression, ...]:
    rules = []
    for place, text in read_statements(path):
        with located(place):
            rules.append(translate(text))
    return tuple(rules)
