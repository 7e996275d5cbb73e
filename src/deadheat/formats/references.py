"""The table of best-known costs that a class of instances may come with."""

import math
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from deadheat.core.errors import DeadheatError
from deadheat.core.measures import ReferenceCosts
from deadheat.formats.files import Files
from deadheat.formats.numbers import FALSE_WORDS, MISSING, TRUE_WORDS
from deadheat.formats.question import Question
from deadheat.formats.reference_names import Row
from deadheat.formats.table import Table, fitting, keyword, quoted
from deadheat.formats.table_files import read_tables

BEST_KNOWN = (
    *("best_known", "bks", "bkv", "best_known_value", "best_known_cost", "best_known_solution"),
    *("reference", "optimum", "opt", "optimal", "optimal_value", "optimal_cost"),
)
LOWER, UPPER = ("lb", "lower_bound"), ("ub", "upper_bound")

_NAMES: tuple[str, ...] = (
    "instance",
    "file",
    "name",
    "instance_name",
    "problem",
    "function",
    "dataset",
)
_NAMES += ("instance_id", "inst", "inst_name", "inst_id")
_PROVEN = ("proven_optimal", "proven")
_LIKE_BEST = re.compile("(bks|bkv|best|known|opt|optimum|ub|upper)(value|cost)?$")
_KEYWORDS = {keyword(name) for name in (*_NAMES, *BEST_KNOWN, *LOWER, *UPPER, *_PROVEN, "worst")}
_YES, _NO = TRUE_WORDS | {"x"}, FALSE_WORDS | MISSING


def read_references(
    path: Path,
    maximize: bool = False,
    heading: str | None = None,
    where: Mapping[str, Sequence[str]] | None = None,
    proven: str | None = None,
) -> dict[str, ReferenceCosts]:
    """Each instance's reference costs, under its name as written and in the user's own sign.

    Of two bounds, the one that a solution attains is the reference, proven if the other meets it.
    `heading` names the column of references, `proven` that of its flags, and `where` the rows, by
    the columns that are there.
    """
    table = table_of_instances(path)
    for name, values in (where or {}).items():
        for found in table.matching(name):
            cells = table.text(found)
            table = table.rows(
                cells.isin([c for v in values for c in fitting(v, cells.categories)])
            )
    if not (heading or _usual_best(table, maximize)):
        likely = [h for h in table.columns if _LIKE_BEST.search(keyword(h)) and table.is_numeric(h)]
        raise Question(
            f"{path}: there is no column 'best_known' among {quoted(table.columns)}. Name the "
            "column of best-known values, with --column best_known=HEADING.",
            {f"they are under {h!r}": {"column": {"best_known": [h]}} for h in likely},
        )
    return _reference_costs(table, path, maximize, heading, proven)


class Facts(NamedTuple):
    """All that a table of references says of one instance. `answer` is the right one, if known."""

    costs: ReferenceCosts
    features: dict[str, float]
    answer: str


def read_facts(
    path: Path, maximize: bool, features: Collection[str], with_answers: bool
) -> dict[str, Facts]:
    """Each instance's row. A table with any of `features`, or answers, needs no best-known cost."""
    table = table_of_instances(path)
    headings = {name: found[0] for name in sorted(features) if (found := table.called([name]))}
    answers = table.called(["answer"]) if with_answers else []
    has_costs = best_known_columns(table, (*LOWER, *UPPER, "best")) or not (headings or answers)
    costs = _reference_costs(table, path, maximize) if has_costs else {}
    columns = (
        dict(zip(headings, table.numbers(list(headings.values())), strict=True)) if headings else {}
    )
    words = table.text(answers[0]) if answers else [""] * len(table)
    facts = []
    for at, name in enumerate(instance_names(table)):
        known = {key: float(each[at]) for key, each in columns.items() if not math.isnan(each[at])}
        answer = "" if words[at].casefold() in {*MISSING, "?", "unknown"} else words[at]
        facts.append(Facts(costs.get(name, ReferenceCosts()), known, answer))
    return by_instance(table, facts)


def table_of_instances(path: Path) -> Table:
    try:
        (table,) = read_tables(Files(), path, _KEYWORDS)
    except Question as question:
        raise DeadheatError(f"{question.doubt} Save this table in a file of its own.") from None
    return table


def instance_column(table: Table) -> str:
    return [*table.called(_NAMES), *table.columns][0]


def instance_names(table: Table) -> Sequence[str]:
    names = table.text(instance_column(table))
    table.refuse(names == "", "the instance has no name. Name it, or remove the row.")
    return list(names)


def by_instance(table: Table, rows: Iterable[Row]) -> dict[str, Row]:
    """What each row of the table says, under its instance's name. A repeated row must agree."""
    found: dict[str, Row] = {}
    for at, (name, row) in enumerate(zip(instance_names(table), rows, strict=True)):
        if found.setdefault(name, row) != row:
            here = np.arange(len(table)) == at
            table.refuse(here, f"{name!r} is listed above with other values. Remove one row.")
    return found


def _reference_costs(
    table: Table, path: Path, maximize: bool, heading: str | None = None, flags: str | None = None
) -> dict[str, ReferenceCosts]:
    for name in ("instance", "best_known", "proven_optimal", "worst"):
        if table.called([name])[1:]:
            raise DeadheatError(f"{path}: two columns are called {name!r}. Remove or rename one.")
    attained, bound = (LOWER, UPPER) if maximize else (UPPER, LOWER)
    best = table.find(heading) if heading else _usual_best(table, maximize)
    if not best:
        raise DeadheatError(
            f"{path}: there is no column 'best_known' among {quoted(table.columns)}. Call the "
            f"column of best-known values that, or {attained[0].upper()}."
        )
    headings = {"best": best, "bound": table.called(bound), "worst": table.called(["worst"])}
    present = {role: found[0] for role, found in headings.items() if found}
    costs = dict.fromkeys(headings, np.full(len(table), np.nan))
    costs |= zip(present, table.numbers(list(present.values())), strict=True)
    table.refuse(
        np.isinf(costs["best"]) | np.isinf(costs["worst"]),
        "the cost is not finite. Leave the cell empty if no cost is known.",
    )
    marked = table.find(flags) if flags else table.called(_PROVEN)
    proven = proven_flags(table, marked[0]) if marked else np.zeros(len(table), bool)
    proven = (proven | (costs["best"] == costs["bound"])) & ~np.isnan(costs["best"])
    rows = (
        ReferenceCosts(_known(cost), bool(is_proven), worst_cost=_known(worst))
        for cost, is_proven, worst in zip(costs["best"], proven, costs["worst"], strict=True)
    )
    return by_instance(table, rows)


def _usual_best(table: Table, maximize: bool) -> list[str]:
    return best_known_columns(table, (*(LOWER if maximize else UPPER), "best"))


def best_known_columns(table: Table, other_names: tuple[str, ...] = ()) -> list[str]:
    """The headings of best-known values, the surest first. `optimal` may be a flag instead."""
    return [
        heading
        for heading in table.called((*BEST_KNOWN, *other_names))
        if keyword(heading) in ("bestknown", "bks") or table.is_numeric(heading)
        if keyword(heading) not in ("opt", "optimal") or set(table.sample(heading)) - _YES - _NO
    ]


def proven_flags(table: Table, heading: str) -> np.ndarray:
    cells = table.text(heading)
    for cell in cells.categories:
        if cell.casefold() not in _YES | _NO:
            table.refuse(cells == cell, f"{heading} is {cell!r}. Write true or false.")
    return np.array([cell.casefold() in _YES for cell in cells])


def _known(cost: float) -> float | None:
    return None if math.isnan(cost) else float(cost)
