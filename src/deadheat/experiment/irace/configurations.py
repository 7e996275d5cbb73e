"""irace's configurations file: a header of names, a configuration a line, and NA for inactive."""

import re
from pathlib import Path

from deadheat.core.errors import DeadheatError, located, suggest
from deadheat.core.expressions import read_value
from deadheat.core.parameters import Choices, Range
from deadheat.core.runs import Configuration, Value
from deadheat.core.space import Space
from deadheat.experiment.irace.lines import read_lines

_CELL = re.compile(r""""([^"]*)"|'([^']*)'|(\S+)""")
_BOOKKEEPING = (".ID.", ".PARENT.")  # in tables pasted from irace's output


def read_configurations(path: Path, space: Space) -> tuple[Configuration, ...]:
    """The distinct configurations, in order. A value for an inactive parameter is left out."""
    names: list[str] = []
    configurations: list[Configuration] = []
    for place, line in read_lines(path):
        cells = ["".join(groups) for groups in _CELL.findall(line)]
        with located(place):
            if not names:
                names = _header(cells, space)
            elif (configuration := _configuration(names, cells, space)) not in configurations:
                configurations.append(configuration)
    return tuple(configurations)


def _header(names: list[str], space: Space) -> list[str]:
    for name in names:
        if name not in space.by_name and name not in _BOOKKEEPING:
            raise DeadheatError(f"{name!r} is no parameter. {suggest(name, space.by_name)}")
        if names.count(name) > 1:
            raise DeadheatError(f"two columns are called {name!r}. Remove one.")
    return names


def _configuration(names: list[str], cells: list[str], space: Space) -> Configuration:
    # R writes each row's label in front, under no heading.
    if len(cells) not in (len(names), len(names) + 1):
        raise DeadheatError(
            f"{len(cells)} values under {len(names)} names. Write NA for an inactive parameter, "
            "and put quotes around a value that is empty or has spaces."
        )
    given = {
        name: _value(cell, space.by_name[name].domain)
        for name, cell in zip(names, cells[-len(names) :], strict=True)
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
