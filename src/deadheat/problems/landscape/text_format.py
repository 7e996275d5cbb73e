"""A landscape as text: `p nk SIZE TABLES WIDTH`, then each table's variables and entries."""

from functools import partial
from pathlib import Path

import numpy as np

from deadheat.core.errors import DeadheatError
from deadheat.problems.arrays import Integers, check_cost
from deadheat.problems.files import read_file, write_file
from deadheat.problems.landscape.instance import MAX_ENTRIES, MAX_SIZE, MAX_WIDTH, Landscape
from deadheat.problems.tokens import (
    as_lines,
    count_in,
    read_integers,
    split_header,
    way_out_of_count,
)

MAX_MEGABYTES = 512

_HEADER_WORDS = 5


def read(path: Path, kind: str) -> Landscape:
    return read_file(path, kind, MAX_MEGABYTES, partial(_parse, kind=kind))


def write(path: Path, landscape: Landscape, kind: str) -> None:
    count, width = landscape.variables.shape
    rows = np.hstack([landscape.variables + 1, landscape.tables]).tolist()
    write_file(path, f"p {kind} {landscape.size} {count} {width}\n{as_lines(rows)}\n")


def _parse(text: str, kind: str) -> Landscape:
    words, body = split_header(text)
    if words[:2] != ["p", kind] or len(words) != _HEADER_WORDS:
        raise DeadheatError(f"it does not start with `p {kind} SIZE TABLES WIDTH`. Add that line.")
    size = count_in(words[2], "the header's size", 1, MAX_SIZE)
    width = count_in(words[4], "the header's width", 1, min(size, MAX_WIDTH))
    count = count_in(words[3], "the header's number of tables", 1, MAX_ENTRIES >> width)

    numbers = read_integers(body, "A table")
    if len(numbers) != (needed := count * (width + 2**width)):
        raise DeadheatError(
            f"{count} tables of {width} variables and {2**width} entries need {needed} numbers, "
            f"but there are {len(numbers)}. {way_out_of_count(len(numbers), needed)}"
        )
    variables, tables = np.hsplit(numbers.reshape(count, -1), [width])
    _check_variables(variables, size)
    _check_entries(tables)
    if kind == "trap":
        _check_disjoint(variables)
    return Landscape(size, (variables - 1).astype(np.int32), tables)


def _check_variables(variables: Integers, size: int) -> None:
    steps = np.diff(np.sort(variables), prepend=0, append=size + 1)
    if (is_bad := (steps <= 0).any(axis=1)).any():
        table = is_bad.argmax()
        raise DeadheatError(
            f"table {table + 1} has the variables {variables[table].tolist()}. "
            f"They must differ, and be from 1 to {size}."
        )


def _check_entries(tables: Integers) -> None:
    if (lowest := tables.min(axis=1)).min() < 0:
        raise DeadheatError(
            f"table {lowest.argmin() + 1} has the entry {lowest.min()}, but entries are costs, "
            "from 0 up. Add a constant to the table."
        )
    check_cost(tables.max(axis=1).sum(dtype=float), "the entries")


def _check_disjoint(variables: Integers) -> None:
    if (uses := np.bincount(variables.ravel())).max() > 1:
        raise DeadheatError(
            f"variable {uses.argmax()} is in {uses.max()} tables, but the blocks of a trap do not "
            "overlap. Make nk the problem, and the header's second word."
        )
