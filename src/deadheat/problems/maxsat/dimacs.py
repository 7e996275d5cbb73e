"""Reading and writing DIMACS files.

They are cnf, or wcnf with a top weight, without one, or in the form of 2022 with no header.
"""

import re
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from deadheat.core.errors import DeadheatError
from deadheat.problems.arrays import MAX_COST
from deadheat.problems.files import is_named, read_file, write_file
from deadheat.problems.maxsat.clauses import Clauses, plain_clauses, weighted_clauses
from deadheat.problems.maxsat.instance import MAX_CLAUSES, MAX_VARIABLES, MaxSatInstance
from deadheat.problems.maxsat.weights import exact_weights, hard_clauses, spelt_weights
from deadheat.problems.tokens import UNSIGNED, as_lines, count_in, split_header, way_out_of_count

MAX_MEGABYTES = 1024

_SATLIB_ENDING = re.compile(r"\n%\s*+0?\s*+\Z")


class _Header(NamedTuple):
    """The `p` line of a DIMACS file."""

    weighted: bool
    variables: int
    clauses: int
    top: str


def read(path: Path) -> MaxSatInstance:
    parse = partial(_parse, needs_header=is_named(path, ".cnf"))
    return read_file(path, "maxsat", MAX_MEGABYTES, parse)


def write(path: Path, instance: MaxSatInstance) -> None:
    """As cnf where that says it all, unless the name asks for wcnf."""
    literals, counts = instance.literals.tolist(), f"{instance.variables} {len(instance.weights)}"
    rows = ([*literals[start:stop], 0] for start, stop in pairwise(instance.starts.tolist()))
    header = f"p cnf {counts}"
    if is_named(path, ".wcnf") or (instance.weights != instance.scale).any():
        weights, top = spelt_weights(instance)
        rows = ([weight, *row] for weight, row in zip(weights, rows, strict=True))
        header = f"p wcnf {counts} {top}"
    write_file(path, f"{header}\n{as_lines(rows)}\n")


def _parse(text: str, needs_header: bool) -> MaxSatInstance:
    words, body = split_header(text)
    if "%" in body:
        body = _SATLIB_ENDING.sub("", body)
    if words:
        return _with_header(_header(words), body)
    if needs_header:  # or else the first literal of each clause would pass for its weight
        raise DeadheatError(
            "it does not start with `p cnf VARIABLES CLAUSES`. Add that line or, "
            "if the clauses have weights, end the name in .wcnf."
        )
    clauses = weighted_clauses(body, one_per_line=True)
    if not len(clauses.literals):
        raise DeadheatError("it has no header and no literal. Check that it is the right file.")
    return _instance(clauses, min(int(np.abs(clauses.literals).max()), MAX_VARIABLES), np.inf)


def _header(words: list[str]) -> _Header:
    form, top = "".join(words[1:2]), "".join(words[4:])
    is_known = (form, len(words)) in (("cnf", 4), ("wcnf", 4), ("wcnf", 5))
    if not is_known or not re.fullmatch(rf"\d*|{UNSIGNED}", top, re.ASCII):
        raise DeadheatError(
            f"the header is {' '.join(words)[:60]!r}. "
            "Write `p cnf VARIABLES CLAUSES` or `p wcnf VARIABLES CLAUSES [TOP]`."
        )
    variables = count_in(words[2], "the header's number of variables", 1, MAX_VARIABLES)
    clauses = count_in(words[3], "the header's number of clauses", 1, MAX_CLAUSES)
    return _Header(form == "wcnf", variables, clauses, top)


def _with_header(header: _Header, body: str) -> MaxSatInstance:
    top = float(header.top or "inf")
    if header.top and top >= MAX_COST:  # too long to compare as a number, so compare it as text
        body, top = body.replace(header.top, "h"), np.inf
    clauses = weighted_clauses(body) if header.weighted else plain_clauses(body, header.clauses)
    if (found := len(clauses.weights)) != header.clauses:
        raise DeadheatError(
            f"the header states {header.clauses} clauses, but there are {found}. "
            f"Each must end in 0. {way_out_of_count(found, header.clauses)}"
        )
    return _instance(clauses, header.variables, top)


def _instance(clauses: Clauses, variables: int, top: float) -> MaxSatInstance:
    literals, starts, given = clauses
    if (is_beyond := np.abs(literals) > variables).any():
        position = is_beyond.argmax()
        raise DeadheatError(
            f"clause {starts.searchsorted(position, 'right')} has the literal "
            f"{int(literals[position])}, but the last variable may be {variables}. "
            "Correct the literal, or the header."
        )
    hard = hard_clauses(given, top)
    weights, scale = exact_weights(given, hard)
    return MaxSatInstance(variables, literals, starts, weights, hard, scale)
