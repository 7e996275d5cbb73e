"""Results with a column per algorithm, as papers print them."""

import re
from typing import Any

import numpy as np
import pandas as pd

from deadheat.core.errors import DeadheatError
from deadheat.formats.logs.table import Table
from deadheat.formats.spreadsheet import MISSING, is_number, keyword

MIN_BLOCK = 5

_DESCRIPTIONS = {"n", "size", "dim", "dimension"}
_BYSTANDERS = {
    *("unnamed0", "id", "index", "no", "seed", "runid"),
    *("best", "bestknown", "bks", "opt", "optimum", "optimal", "reference", "lb", "ub"),
    *("note", "notes", "comment", "comments", "remark", "remarks"),
}
_STARTS_AS_NUMBER = re.compile(r"\W*(\d|inf(inity)?$)", re.IGNORECASE)
_SUMMARIES = {"mean", "average", "avg", "median", "total", "sum", "meanrank", "averagerank"}


def melt(table: Table, known: dict[str, Any], others: list[int]) -> dict[str, Any]:
    """The `known` columns of a long table, with an algorithm and a cost from the `others`."""
    labels, algorithms = _sort_columns(table, others, named="instance" in known)
    headings = [table.headings[position] for position in algorithms]
    if len(headings) < 2 or len(set(headings) - {""}) < len(headings):
        raise DeadheatError(
            f"{table.name}: the columns {', '.join(table.headings)} are neither algorithm, "
            "instance and cost, nor the results of two or more algorithms under a name each. "
            "Rename them."
        )
    instances = _instances(table, known, labels)
    known = known | {"instance": instances}
    summaries = [name for name in instances.categories if keyword(name) in _SUMMARIES]
    table.refuse(instances.isin(summaries), "this row sums up the others. Remove it.")
    costs = table.numbers(algorithms)
    for heading, cost in zip(headings, costs, strict=True):
        table.refuse(
            np.isnan(cost),
            f"{heading!r} has no result on {instances[np.isnan(cost).argmax()]!r}. "
            "Write inf if it found no solution, or remove the row.",
        )
    algorithm, row = np.divmod(np.arange(len(costs) * len(table)), len(table))
    return {key: column[row] for key, column in known.items()} | {
        "algorithm": pd.Categorical.from_codes(algorithm, headings),
        "cost": np.concatenate(costs),
    }


def _sort_columns(table: Table, others: list[int], named: bool) -> tuple[list[int], list[int]]:
    """The columns that describe an instance, and those that hold an algorithm's results."""
    labels: list[int] = []
    algorithms: list[int] = []
    remarks: list[int] = []
    for position in others:
        cells, heading = table.text(position), keyword(table.headings[position])
        filled = [cell for cell in cells.categories if cell.casefold() not in MISSING]
        unclaimed = not (named or algorithms)
        if unclaimed and not labels:  # names may be numbers here and there, or look like 10x10
            is_text = sum(map(is_number, filled)) < len(filled) / 2
        else:
            is_text = bool(filled) and not any(map(_STARTS_AS_NUMBER.match, filled))
        if heading in _DESCRIPTIONS or (is_text and not algorithms):
            labels.append(position)
        elif heading in _BYSTANDERS or not (heading or (filled and algorithms)):
            continue
        elif unclaimed and _is_design_factor(cells):
            labels.append(position)
        elif is_text:
            remarks.append(position)
        elif remarks:  # text between numbers: this is a long table under names of its own
            return labels, []
        else:
            algorithms.append(position)
    return labels, algorithms


def _is_design_factor(cells: pd.Categorical) -> bool:
    """A setting of a generator holds for whole blocks of instances; results do not."""
    changes = np.flatnonzero(np.diff(cells.codes)) + 1
    return len(changes) > 0 and bool(np.gcd.reduce([*changes, len(cells)]) >= MIN_BLOCK)


def _instances(table: Table, known: dict[str, Any], labels: list[int]) -> pd.Categorical:
    """Rows on the same instance are its runs. Where no column names it, each row is another."""
    parts = [pd.Series(known["instance"], dtype=str)] if "instance" in known else []
    for position in labels:
        cells = pd.Series(table.text(position), dtype=str)
        if not parts or (cells.groupby(parts).nunique() > 1).any():
            parts.append(f"{table.headings[position]}=" + cells if is_number(cells[0]) else cells)
    if not parts:
        parts.append(pd.Series("instance" if "run" in known else "row", index=range(len(table))))
    names = parts[0].str.cat(parts[1:], sep=" ") if parts[1:] else parts[0]
    if not {"instance", "run"} & known.keys() and names.duplicated().any():
        if not all(is_number(table.text(position)[0]) for position in labels):
            table.refuse(
                names.duplicated().to_numpy(),
                f"{names[names.duplicated()].iloc[0]!r} has a row above. Call its column "
                "'instance' or 'algorithm', whichever it names.",
            )
        names += " #" + (names.groupby(names).cumcount() + 1).astype(str)
    return pd.Categorical(names)
