"""irace's configurations file: a header of names, a configuration a line, and NA for inactive."""

import re
from pathlib import Path

from deadheat.core.errors import DeadheatError, located, suggest
from deadheat.core.expressions import read_value
from deadheat.core.parameters import Choices, Range
from deadheat.core.runs import Configuration, Value
from deadheat.core.space import Space
from deadheat.formats.irace.lines import read_lines

_CELL = re.compile(r""""([^"]*)"|'([^']*)'|(\S+)""")
_BOOKKEEPING = (".ID.", ".PARENT.")  # in tables pasted from irace's output


def read_configurations(path: Path, space: Space) -> tuple[Configuration, ...]:
    """The distinct configurations, in order. A value for an inactive parameter is left out."""
    rows = [
        (place, ["".join(groups) for groups in _CELL.findall(line)])
        for place, line in read_lines(path)
    ]
    if not rows:
        return ()
    (place, names), *rows = rows
    with located(place):
        _check_header(names, space)
    # R writes each row's label in front, under no heading.
    if all(len(cells) == len(names) + 1 for _, cells in rows):
        rows = [(place, cells[1:]) for place, cells in rows]
    configurations: list[Configuration] = []
    for place, cells in rows:
        with located(place):
            if (configuration := _configuration(names, cells, space)) not in configurations:
                configurations.append(configuration)
    return tuple(configurations)


def _check_header(names: list[str], space: Space) -> None:
    for name in names:
        if name not in space.by_name and name not in _BOOKKEEPING:
            raise DeadheatError(f"{name!r} is no parameter. {suggest(name, space.by_name)}")
        if names.count(name) > 1:
            raise DeadheatError(f"two columns are called {name!r}. Remove one.")


def _configuration(names: list[str], cells: list[str], space: Space) -> Configuration:
    if len(cells) != len(names):
        raise DeadheatError(
            f"{len(cells)} values under {len(names)} names. Write NA for an inactive parameter, "
            "and put quotes around a value that is empty or has spaces."
        )
    given = {
        name: _value(cell, space.by_name[name].domain)
        for name, cell in zip(names, cells, strict=True)
        if name in space.by_name
    }
    return space.complete({name: value for name, value in given.items() if value is not None})


def _value(cell: str, domain: Range | Choices) -> Value | None:
    if isinstance(domain, Choices) and cell in domain.spellings:
        return domain.values[domain.spellings.index(cell)]
    if cell in ("NA", "<NA>", ""):
        return None
    value = read_value(cell)
    if isinstance(domain, Range) and domain.digits is not None and isinstance(value, float):
        return round(value, domain.digits)
    return value
