"""Parsing the clauses of a DIMACS file into arrays, with no Python step per clause."""

import re
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from deadheat.core.errors import DeadheatError
from deadheat.problems.arrays import Integers
from deadheat.problems.tokens import UNSIGNED, convert, end_of_match, line_at, quote

HARD = -1  # stands for the weight `h`

_LITERAL = r"[+-]?[1-9]\d{0,9}+"
_WEIGHT = rf"(?:h|\+?{UNSIGNED})"


class Clauses(NamedTuple):
    """A file's clauses as arrays: all literals, where each clause starts, and the weights."""

    literals: NDArray[Any]
    starts: Integers
    weights: NDArray[Any]


def plain_clauses(text: str, stated: int) -> Clauses:
    _check(text, weight="", gap=r"\s")
    numbers = convert(text)
    is_end = numbers == 0
    ends = np.flatnonzero(is_end)
    starts = np.append(0, ends - np.arange(len(ends)))
    if len(ends) == stated + 1 and starts[-1] == starts[-2]:  # a stray 0 closes some files
        starts = starts[:-1]
    return Clauses(numbers[~is_end], starts, np.ones(len(starts) - 1, dtype=np.int64))


def weighted_clauses(text: str, one_per_line: bool = False) -> Clauses:
    """With no count to check against, only the end of its line shows that a clause lacks its 0."""
    gap = r"[ \t]" if one_per_line else r"\s"
    _check(text, weight=f"{_WEIGHT}{gap}++", gap=gap)
    numbers = convert(text.replace("h", str(HARD)))
    ends = _ends_of_weighted(numbers)
    firsts = np.append(0, ends + 1)[:-1]
    is_literal = numbers != 0
    is_literal[firsts] = False
    starts = np.append(0, np.cumsum(ends - firsts - 1))
    return Clauses(numbers[is_literal], starts, numbers[firsts])


def _ends_of_weighted(numbers: NDArray[Any]) -> Integers:
    """A weight may be 0 too. In a run of zeros, ends and weights take turns."""
    zeros = np.append(-1, np.flatnonzero(numbers == 0))  # as if a clause ended before the first
    run_starts = np.maximum.accumulate(np.where(np.diff(zeros, prepend=-3) > 1, zeros, -1))
    return np.compress((zeros - run_starts) % 2 == 0, zeros)[1:]


def _check(text: str, weight: str, gap: str) -> None:
    literals = f"(?:{_LITERAL}{gap}++)*+"
    clauses = re.compile(rf"\s*+(?:{weight}{literals}0(?:\s++|\Z))*+", re.ASCII)
    if (start := end_of_match(clauses, text)) == len(text):
        return
    stop = end_of_match(re.compile(f"(?:{weight}{literals})?", re.ASCII), text, start)
    expected = _WEIGHT if weight and stop == start else _LITERAL
    if re.compile(rf"(?:{expected})?(?!\S)", re.ASCII).match(text, stop):
        raise DeadheatError(
            f"line {line_at(text, start)}: the clause does not end in 0. "
            "Add the 0 or, if the file is cut short, copy it again."
        )
    if expected == _WEIGHT:
        raise DeadheatError(
            f"{quote(text, stop)} is not a weight. Start a clause with `h` or a number from 0 to "
            "1e18, or start a file without weights with `p cnf VARIABLES CLAUSES`."
        )
    raise DeadheatError(
        f"{quote(text, stop)} is not a literal. Write integers, and end each clause in 0."
    )
