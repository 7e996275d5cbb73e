"""The table of best-known costs that a class of instances may come with."""

import math
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from deadheat.core.errors import DeadheatError
from deadheat.core.measures import ReferenceCosts
from deadheat.formats.files import Files
from deadheat.formats.numbers import MISSING
from deadheat.formats.question import Question
from deadheat.formats.table import Table, keyword, quoted
from deadheat.formats.table_files import read_tables

BEST_KNOWN = (
    *("best_known", "bks", "bkv", "best_known_value", "best_known_cost", "best_known_solution"),
    *("reference", "optimum", "opt", "optimal", "optimal_value", "optimal_cost"),
)
LOWER, UPPER = ("lb", "lower_bound"), ("ub", "upper_bound")

_NAMES = ("instance", "file", "name", "instance_name", "problem", "function", "dataset")
_PROVEN = ("proven_optimal", "proven")
_KEYWORDS = {keyword(name) for name in (*_NAMES, *BEST_KNOWN, *LOWER, *UPPER, *_PROVEN, "worst")}
_YES = {"true", "t", "yes", "y", "1", "1.0", "x"}
_NO = {"false", "f", "no", "n", "0", "0.0", *MISSING}


def read_references(
    path: Path,
    maximize: bool = False,
    heading: str | None = None,
    where: Mapping[str, Sequence[str]] | None = None,
) -> dict[str, ReferenceCosts]:
    """Each instance's reference costs, under its name as written and in the user's own sign.

    Of two bounds, the one that a solution attains is the reference, proven if the other meets it.
    `heading` names the column of references, and `where` the rows, by the columns that are there.
    """
    table = _table(path)
    for name, values in (where or {}).items():
        for found in table.matching(name):
            table = table.rows(table.text(found).isin(values))
    return _reference_costs(table, path, maximize, heading)


class Facts(NamedTuple):
    """All that a table of references says of one instance. `answer` is the right one, if known."""

    costs: ReferenceCosts
    features: dict[str, float]
    answer: str


def read_facts(
    path: Path, maximize: bool, features: Collection[str], with_answers: bool
) -> dict[str, Facts]:
    """A table that has some of the wanted `features`, or answers, needs no best-known values."""
    table = _table(path)
    headings = {name: found[0] for name in sorted(features) if (found := table.called([name]))}
    answers = table.called(["answer"]) if with_answers else []
    has_costs = best_known_columns(table, (*LOWER, *UPPER, "best")) or not (headings or answers)
    costs = _reference_costs(table, path, maximize) if has_costs else {}
    columns = (
        dict(zip(headings, table.numbers(list(headings.values())), strict=True)) if headings else {}
    )
    words = table.text(answers[0]) if answers else [""] * len(table)
    facts: dict[str, Facts] = {}
    for at, name in enumerate(_names(table)):
        known = {key: float(each[at]) for key, each in columns.items() if not math.isnan(each[at])}
        answer = "" if words[at].casefold() in {*MISSING, "?", "unknown"} else words[at]
        row = Facts(costs.get(name, ReferenceCosts()), known, answer)
        if facts.setdefault(name, row) != row:
            here = np.arange(len(table)) == at
            table.refuse(here, f"{name!r} is listed above with other values. Remove one row.")
    return facts


def _table(path: Path) -> Table:
    try:
        (table,) = read_tables(Files(), path, _KEYWORDS)
    except Question as question:
        raise DeadheatError(f"{question.doubt} Save the references on their own.") from None
    return table


def _names(table: Table) -> Sequence[str]:
    names = table.text([*table.called(_NAMES), *table.columns][0])
    table.refuse(names == "", "the instance has no name. Name it, or remove the row.")
    return list(names)


def _reference_costs(
    table: Table, path: Path, maximize: bool, heading: str | None = None
) -> dict[str, ReferenceCosts]:
    for name in ("instance", "best_known", "proven_optimal", "worst"):
        if table.called([name])[1:]:
            raise DeadheatError(f"{path}: two columns are called {name!r}. Remove or rename one.")
    attained, bound = (LOWER, UPPER) if maximize else (UPPER, LOWER)
    best = table.find(heading) if heading else best_known_columns(table, (*attained, "best"))
    if not best:
        raise DeadheatError(
            f"{path}: there is no column 'best_known' among {quoted(table.columns)}. Call the "
            f"column of best-known values that, or {attained[0].upper()}."
        )
    names = _names(table)
    headings = {"best": best, "bound": table.called(bound), "worst": table.called(["worst"])}
    present = {role: found[0] for role, found in headings.items() if found}
    costs = dict.fromkeys(headings, np.full(len(table), np.nan))
    costs |= zip(present, table.numbers(list(present.values())), strict=True)
    table.refuse(
        np.isinf(costs["best"]) | np.isinf(costs["worst"]),
        "the cost is not finite. Leave the cell empty if no cost is known.",
    )
    proven = (_proven(table) | (costs["best"] == costs["bound"])) & ~np.isnan(costs["best"])
    references: dict[str, ReferenceCosts] = {}
    for at, name in enumerate(names):
        reference, worst = (_known(costs[role][at]) for role in ("best", "worst"))
        row = ReferenceCosts(reference, bool(proven[at]), worst_cost=worst)
        if references.setdefault(name, row) != row:
            here = np.arange(len(table)) == at
            table.refuse(here, f"{name!r} is listed above with other values. Remove one row.")
    return references


def best_known_columns(table: Table, other_names: tuple[str, ...] = ()) -> list[str]:
    """The headings of best-known values, the surest first. `optimal` may be a flag instead."""
    return [
        heading
        for heading in table.called((*BEST_KNOWN, *other_names))
        if keyword(heading) in ("bestknown", "bks") or table.is_numeric(heading)
        if keyword(heading) not in ("opt", "optimal") or set(table.sample(heading)) - _YES - _NO
    ]


def _proven(table: Table) -> np.ndarray:
    if not (headings := table.called(_PROVEN)):
        return np.zeros(len(table), bool)
    cells = table.text(headings[0])
    for cell in cells.categories:
        if cell.casefold() not in _YES | _NO:
            table.refuse(cells == cell, f"proven_optimal is {cell!r}. Write true or false.")
    return np.array([cell.casefold() in _YES for cell in cells])


def _known(cost: float) -> float | None:
    return None if math.isnan(cost) else float(cost)
