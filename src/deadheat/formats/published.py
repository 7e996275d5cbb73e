"""A table of other papers' results: `instance`, and a column for each method.

As copied from a paper, it may also have sizes, gaps, times, rows of averages and footnote marks.
"""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from deadheat.core.errors import DeadheatError, located
from deadheat.formats.logs import headings as known
from deadheat.formats.logs.column_names import by_measure, entries_for, named_columns
from deadheat.formats.logs.headings import mentions, words
from deadheat.formats.numbers import MISSING, is_number
from deadheat.formats.reference_names import match_references
from deadheat.formats.references import (
    LOWER,
    UPPER,
    by_instance,
    instance_column,
    instance_names,
    table_of_instances,
)
from deadheat.formats.table import TABLE_NUMBER, NotANumber, Table, keyword, quoted

MOST_METHODS = 50

_MARKS = "*∗†‡ "
_NO_VALUE = re.compile(r"[-–—−]+|n\.a\.?", re.IGNORECASE)
_HYPHENS = str.maketrans("‐‑–−", "----")
_LABEL = re.compile(r"#|no\.?|id|index|column 1", re.IGNORECASE)
_SIZE_SYMBOL = re.compile(r"[mk]|\|.\|", re.IGNORECASE)
_MEASURE_SYMBOL = re.compile(r"%|(?<![^\s_])(t$|[tT] ?[(\[].*)")
_AMOUNT = re.compile(r"\b\d+k? ?(cpu )?(sec|iter|eval)\w*", re.IGNORECASE)
_MEASURES = f"{known.SPREAD} gap rpd arpd hit success solved rank"
_TIMES = "time runtime cpu second sec iter iteration eval evaluation"
_COSTS = "cost objective obj value ub lb bks"
_QUALIFIERS = f"{known.AVERAGE} best worst min max total to bks opt s ms h column"


class Choice(NamedTuple):
    """The `columns` that the user picked, as for `--algorithms`, and the `option` that does so."""

    option: str
    columns: Sequence[str] = ()


def read_published(
    path: Path,
    instances: Iterable[tuple[str, str]],
    maximize: bool = False,
    is_timed: bool = False,
    choice: Choice | None = None,
) -> tuple[tuple[str, str, float], ...]:
    """(instance, method, value) for those of `instances`, each a name and a path, that it has.

    They go by method, in the order of its columns, and have the user's sign. Empty cells are left
    out. The values are costs, or times to solve if `is_timed`.
    """
    wanted = [(name, name, where) for name, where in instances]
    table = _without_marks(table_of_instances(path), {name for name, _, _ in wanted})
    way_out = _way_out(table, choice)
    if choice and choice.columns:
        table = _picked(table, choice.columns)
        methods = list(table.columns)[1:]
    else:
        methods = _methods(table, maximize, is_timed, way_out)
    if not 0 < len(methods) <= MOST_METHODS:
        raise DeadheatError(
            f"{table.name}: it has {len(methods)} columns of results. Give it one for each method, "
            f"from 1 to {MOST_METHODS}.{way_out}"
        )
    table = _without_further_headers(table, methods)
    names = instance_names(table)
    with located(path):
        matched = match_references({name: name for name in names}, wanted)
    # Other rows may hold anything, but their numbers help to tell the decimal mark.
    used = set(matched.values())
    is_used = np.array([name in used for name in names])
    is_plain = np.all([[*map(is_number, table.text(each))] for each in methods], axis=0)
    values = np.array(_numbers(table.rows(is_used | is_plain), methods, way_out)).T
    values = values[is_used[is_used | is_plain]].tolist()
    rows = by_instance(
        table.rows(is_used), ([None if math.isnan(v) else v for v in row] for row in values)
    )
    return tuple(
        (instance, method, value)
        for place, method in enumerate(methods)
        for instance, name in sorted(matched.items())
        if (value := rows[name][place]) is not None
    )


def _without_marks(table: Table, instances: set[str]) -> Table:
    """The table with its names first and as typed, `27591*` as 27591, and `--` as an empty cell."""
    headings = [heading for heading in table.columns if heading != TABLE_NUMBER]
    first = instance_column(table)
    if _LABEL.fullmatch(first) and table.is_numeric(first) and headings[1:]:
        first = first if table.is_numeric(headings[1]) else headings[1]
    names = [
        n if n in instances else n.strip(_MARKS).translate(_HYPHENS) for n in table.text(first)
    ]
    columns = {first: pa.array(names, pa.string())}
    for heading in headings:
        if heading != first:
            cells = table.text(heading)
            plain = [cell.strip(_MARKS) for cell in cells.categories]
            plain = ["" if _NO_VALUE.fullmatch(cell) else cell for cell in plain]
            columns[heading] = pa.array(plain, pa.string()).take(cells.codes)
    return replace(table, columns=columns)


def _picked(table: Table, entries: Sequence[str]) -> Table:
    """The names, and these columns under their methods' names."""
    first = next(iter(table.columns))
    columns = {first: table.columns[first]}
    for heading, method in named_columns(table, entries).items():
        if heading != first:
            if method in columns:
                raise DeadheatError(f"{table.name}: {method!r} has several columns. Pick one.")
            columns[method] = table.cells(heading)
    return replace(table, columns=columns)


def _way_out(table: Table, choice: Choice | None) -> str:
    if choice is None or choice.columns:
        return ""
    groups = list(by_measure(list(table.columns)).values())[:2]
    examples = [entries_for(table, group)[0] for group in groups] or list(table.columns)[-1:]
    return f" Or pick columns with {choice.option}, such as {' or '.join(map(repr, examples))}."


def _methods(table: Table, maximize: bool, is_timed: bool, way_out: str) -> list[str]:
    """The headings of results. A column such as `GA time` is left out beside `GA best`."""
    first, *others = table.columns
    if others and all(map(is_number, others)) and re.search(r"\d", first):
        raise DeadheatError(
            f"{table.name}: it starts with {quoted([first, *others], 4)}, which is no header. "
            "Add one, such as `instance,Method A,Method B`."
        )
    bounds = table.called(UPPER if maximize else LOWER)
    others = [heading for heading in others if not (heading in bounds or _describes(heading))]
    measures = f"{_MEASURES} {_COSTS if is_timed else _TIMES}"
    methods = [heading for heading in others if not _is_measure(heading, measures, is_timed)]
    for heading in others:
        plain = words(_MEASURE_SYMBOL.sub("", heading))
        name = {word for word in plain if not mentions(word, measures, _QUALIFIERS)}
        if heading not in methods and not any(name <= {*words(each)} for each in methods):
            raise DeadheatError(
                f"{table.name}: the column {heading!r} does not seem to hold "
                f"{'times to solve' if is_timed else 'costs'}. Give those in its place, remove it, "
                f"or give it another heading if it does.{way_out}"
            )
        if heading not in methods and (twin := _twin(table, heading, methods)):
            raise DeadheatError(
                f"{table.name}: the column {heading!r} has a measure's heading, but values like "
                f"those of {twin!r}. Give it another heading if it is a method, or else remove it."
            )
    return methods


def _twin(table: Table, heading: str, methods: list[str]) -> str | None:
    """A method whose results the column follows, as `AS_rank` does those of `AS`."""
    cells = [table.text(name) for name in (heading, *methods)]
    is_plain = np.all([[is_number(c) or c.casefold() in MISSING for c in own] for own in cells], 0)
    try:
        values, *results = table.rows(is_plain).numbers([heading, *methods])
    except DeadheatError:  # it has no plain numbers, and so no results
        return None
    for method, own in zip(methods, results, strict=True):
        with np.errstate(all="ignore"):
            ratios = values / own
        ratios = ratios[~np.isnan(ratios)]
        if len(ratios) > 1 and (np.abs(ratios - 1) < 0.2).mean() > 0.75:
            return method
    return None


def _is_measure(heading: str, measures: str, is_timed: bool) -> bool:
    """`GA (sec)` is one, but `GA (60 sec)` has the results at that budget."""
    plain = _AMOUNT.sub("", heading)
    has_symbol = "%" in plain if is_timed else _MEASURE_SYMBOL.search(plain)
    return bool(has_symbol) or mentions(plain, measures)


def _describes(heading: str) -> bool:
    """Whether the column numbers, sizes or remarks on the instances."""
    if _LABEL.fullmatch(heading) or _SIZE_SYMBOL.fullmatch(heading):
        return True
    return heading.lstrip("# ").isalpha() and mentions(keyword(heading), known.SIZE, known.REMARKS)


def _without_further_headers(table: Table, methods: list[str]) -> Table:
    """The header may come again, but another one would give the rows below it other methods."""
    cells = np.array([table.text(heading) for heading in methods], dtype=object)
    is_number_cell = np.vectorize(lambda cell: is_number(re.split(r"[\s(±%/]", cell)[0]))(cells)
    is_word = np.vectorize(lambda cell: cell.casefold() not in MISSING)(cells) & ~is_number_cell
    is_header = is_word.any(axis=0) & ~is_number_cell.any(axis=0)
    for at in np.flatnonzero(is_header):
        if not all(f" {c} " in f" {h} " for h, c in zip(methods, cells[:, at], strict=True) if c):
            table.refuse(
                np.arange(len(table)) == at,
                f"it has {quoted(filter(None, cells[:, at]), 4)} and no result, like a further "
                "header. Name each column in one header row, and leave a cell empty for no result.",
            )
    return table.rows(~is_header)


def _numbers(table: Table, methods: list[str], way_out: str) -> list[np.ndarray]:
    for heading in methods:
        if not any(re.match(r"[\W\d]|inf", cell) for cell in table.sample(heading) or ["0"]):
            raise DeadheatError(
                f"{table.name}: the column {heading!r} has {quoted(table.sample(heading), 3)}, "
                "and no result. Give one column of instances, and one of numbers for each method."
                + way_out
            )
    try:
        return table.numbers(methods)
    except NotANumber as error:
        raise DeadheatError(f"{error}{way_out}") from None
