"""The table of best-known costs that a class of instances may come with."""

import math
from pathlib import Path

from deadheat.core.errors import DeadheatError, located
from deadheat.core.measures import ReferenceCosts
from deadheat.formats.spreadsheet import (
    MISSING,
    Sheet,
    find_column,
    keyword,
    read_number,
    read_sheet,
)

_COLUMNS = {
    "instance": ("instance", "file", "name"),
    "best_known": ("best_known", "bks", "reference"),
    "proven_optimal": ("proven_optimal", "proven"),
    "worst": ("worst",),
}
_YES = {"true", "t", "yes", "y", "1", "1.0", "x"}
_NO = {"false", "f", "no", "n", "0", "0.0", *MISSING}


def read_references(path: Path) -> dict[str, ReferenceCosts]:
    """Each instance's reference costs, under its name as written and in the user's own sign."""
    sheet = read_sheet(path, {keyword(name) for names in _COLUMNS.values() for name in names})
    with located(path):
        positions = _positions(sheet)
    rows = [
        (line, {column: "" if at is None else cells[at] for column, at in positions.items()})
        for line, cells in sheet.rows()
    ]
    if not rows:
        raise DeadheatError(f"{path}: there is no row under the header. Add the instances.")
    mark = sheet.decimal_mark(row[column] for _, row in rows for column in ("best_known", "worst"))
    references: dict[str, ReferenceCosts] = {}
    for line, row in rows:
        with located(f"{path}, line {line}"):
            name, reference_costs = row["instance"], _reference_costs(row, mark)
            if not name:
                raise DeadheatError("the instance has no name. Name it, or remove the row.")
            if references.setdefault(name, reference_costs) != reference_costs:
                raise DeadheatError(f"{name!r} is listed above with other values. Remove one row.")
    return references


def _positions(sheet: Sheet) -> dict[str, int | None]:
    positions = {column: find_column(sheet.headings, names) for column, names in _COLUMNS.items()}
    for column in ("instance", "best_known"):
        if positions[column] is None:
            raise DeadheatError(
                f"there is no column {column!r} among {', '.join(sheet.headings)}. "
                "The header needs instance and best_known, and may have proven_optimal and worst."
            )
    return positions


def _reference_costs(row: dict[str, str], mark: str) -> ReferenceCosts:
    reference, proven = _cost(row["best_known"], mark), row["proven_optimal"].casefold()
    if proven not in _YES | _NO:
        raise DeadheatError(f"proven_optimal is {row['proven_optimal']!r}. Write true or false.")
    return ReferenceCosts(
        reference=reference,
        proven=proven in _YES and reference is not None,
        worst_cost=_cost(row["worst"], mark),
    )


def _cost(cell: str, mark: str) -> float | None:
    cost = read_number(cell, mark)
    if math.isinf(cost):
        raise DeadheatError(f"{cell!r} is not finite. Leave the cell empty if no cost is known.")
    return None if math.isnan(cost) else cost
