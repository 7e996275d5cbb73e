"""Headings that join a method and a measure, such as `GA avg`, and how a user picks among them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from deadheat.formats.logs import headings as known
from deadheat.formats.logs.headings import MEASURES, direction, mentions, unlikeliness, words
from deadheat.formats.question import Changes
from deadheat.formats.table import Table

_GAP = r"[\s_.:()]+"
_ORDERS = (
    re.compile(rf"(?P<name>.+?){_GAP}(?P<measure>[^\s_.:()]+)\)?"),
    re.compile(rf"(?P<measure>[^\s_.:()]+){_GAP}(?P<name>.+?)\)?"),
)


def named_columns(table: Table, entries: Sequence[str], may_lack: bool = False) -> dict[str, str]:
    """The method of each column. An entry is a heading, a pattern, or NAME=either.

    Under `* avg`, the column `GA avg` is GA, unless another column would be too.
    """
    named: dict[str, str] = {}
    short: dict[str, str] = {}
    for entry in entries:
        name, _, pattern = entry.partition("=")
        if table.matching(entry) or not pattern:
            name, pattern = "", entry
        for heading in table.matching(pattern) if may_lack else table.find(pattern):
            named[heading] = name or heading
            for method, measure in () if name else _splits(heading):
                if words(pattern) == words(measure) and mentions(measure, *MEASURES):
                    short[heading] = method
    is_distinct = len({*short.values()} - {*named.values()}) == len(short)
    return named | short if is_distinct else named


def by_measure(columns: Sequence[str]) -> dict[str, dict[str, str]]:
    """For `GA_avg, GA_time, SA_avg`, each measure's methods and their columns, likeliest first."""
    groups: dict[str, dict[str, str]] = defaultdict(dict)
    for heading in columns:
        for name, measure in () if mentions(heading, known.CONTRAST) else _splits(heading):
            if mentions(measure, known.RUN):
                groups["runs"][name] = re.sub(r"\d+(?=\D*$)", "*", heading)
            elif mentions(measure, *MEASURES) and not mentions(measure, known.SPREAD):
                groups[measure][name] = heading
    return {
        measure: groups[measure]
        for measure in sorted(groups, key=unlikeliness)
        if not any(mentions(name.casefold(), *MEASURES) for name in groups[measure])
    }


def entries_for(table: Table, group: dict[str, str]) -> list[str]:
    """The shortest way to ask for these methods and their columns."""
    name, heading = next(iter(group.items()))
    pattern = heading.replace(name, "*", 1)
    if named_columns(table, [pattern], may_lack=True) == {h: n for n, h in group.items()}:
        return [pattern]
    return [f"{name}={heading}" for name, heading in group.items()]


def compared_by(measure: str, entries: list[str]) -> dict[str, Changes]:
    higher, aim = direction(measure)
    return {f"the algorithms are compared by {measure!r}{higher}": {"algorithms": entries, **aim}}


def _splits(heading: str) -> Iterator[tuple[str, str]]:
    """The method and the measure, if the measure is the last word and if it is the first."""
    for order in _ORDERS:
        if found := order.fullmatch(heading):
            yield found["name"], found["measure"]
