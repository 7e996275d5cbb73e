"""The part of a table that is compared, turned the right way."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from deadheat.core.errors import DeadheatError
from deadheat.formats.logs.headings import ROLES, TALLY, mentions
from deadheat.formats.logs.options import Options
from deadheat.formats.question import Question
from deadheat.formats.table import Table, fitting, headed, keyword, quoted

_SUMMARY = re.compile(
    "(overall|grand|geo|geometric|arithmetic)?(mean|average|avg|median|total|sum|std|stdev|stddev"
    "|best|worst|min|max|wins|rank|ranking|overall)(rank|ranking|gap|time|value|error|rpd)?"
)
_MEAN = r"(?i)[\W_](?:mean|avg)\)?$"
_BESIDE_MEAN = r"(?i)[\W_](?:std|sd|stdev|best|worst|median|time)\)?$"


def selected(tables: Sequence[Table], options: Options) -> list[Table]:
    tables = [_transposed(table) if options.transpose else table for table in tables]
    conditions = (_spelled_out(tables, given) for given in (options.where, options.without))
    for keep, wanted in zip((True, False), list(conditions), strict=True):
        for name, values in wanted.items():
            tables = [_filtered(table, name, values, keep) for table in tables]
    return tables


def _transposed(table: Table) -> Table:
    names, *columns = (table.cells(heading).to_pylist() for heading in table.columns)
    rows = [list(table.columns)[1:], *zip(*columns, strict=True)]
    turned = headed(["instance", *names], [pa.array(row, pa.string()) for row in rows])
    lines = np.arange(len(columns)) + 2
    return replace(table, name=f"{table.name} (transposed)", columns=turned, lines=lines)


def _spelled_out(
    tables: Sequence[Table], conditions: Mapping[str, Sequence[str]]
) -> dict[str, list[str]]:
    """The cells that each condition means. A value must fit a row of some table."""
    meant: dict[str, list[str]] = {}
    for name, values in conditions.items() if tables else ():
        cells = dict.fromkeys(c for t in tables for c in t.text(t.find(name)[0]).unique())
        for value in values:
            if not (found := fitting(value, cells)):
                raise DeadheatError(
                    f"{tables[0].name}: no row has {name} {value!r}. Choose among {quoted(cells)}."
                )
            meant.setdefault(name, []).extend(found)
    return meant


def _filtered(table: Table, name: str, values: list[str], keep: bool) -> Table:
    cells = table.text(table.find(name)[0])
    if not (chosen := cells.isin(values) == keep).any():
        raise DeadheatError(
            f"{table.name}: no row is left {'with' if keep else 'without'} {name} "
            f"{quoted(values)}. Choose among {quoted(cells.unique())}."
        )
    return table.rows(chosen)


def algorithms_by_row(table: Table, options: Options) -> pd.Categorical | None:
    """Each row's algorithm, if the table has a column for that."""
    given = {
        role: [heading for name in names if name for heading in table.matching(name)]
        for role, names in options.column.items()
    }
    taken = {heading for headings in given.values() for heading in headings}
    usual = [h for h in table.called(ROLES["algorithm"].split()) if h not in taken]
    headings = given.get("algorithm", usual[:1])
    return joined_names(table, "algorithm", headings) if headings else None


def joined_names(table: Table, role: str, headings: list[str]) -> pd.Categorical:
    """The names in these columns, joined. A number that needs it gets its heading: `dim=10`."""
    parts = []
    for heading in headings:
        cells = table.text(heading)
        table.refuse(cells == "", f"{heading!r} is empty. Fill in every row.")
        needs_heading = headings[1:] or (role == "class" and keyword(heading) != "class")
        if needs_heading and heading in table.columns and table.is_numeric(heading):
            cells = cells.rename_categories(f"{heading}=" + cells.categories)
        parts.append(cells)
    if not parts[1:]:
        return parts[0]
    codes, combinations = pd.MultiIndex.from_arrays(parts).factorize()
    return pd.Categorical([" ".join(names) for names in combinations]).take(codes)


def refuse_summaries(table: Table, role: str, heading: str, options: Options) -> None:
    """Ask about rows of means, spreads or best-known values, which would pass for results."""
    cells = table.text(heading)
    names = cells.categories
    if role == "algorithm":
        found = [name for name in names if keyword(name) in ("bks", "bestknown")]
    else:
        found = [n for n in names[~names.str.contains(r"\d")] if _SUMMARY.fullmatch(keyword(n))]
        if names.str.contains(_MEAN).any():
            found += [name for name in names[names.str.contains(_BESIDE_MEAN)] if name not in found]
        found += [name for name in _footer(cells) if name not in found]
    if found:
        without = {heading: [*options.without.get(heading, ()), *found]}
        raise Question(
            f"{table.place(cells.isin(found))}: {quoted(found)} under {heading!r} may sum up "
            f"other rows. If it is a real {role}, give it another name.",
            {f"{'they are' if found[1:] else 'it is'} to be left out": {"without": without}},
        )


def _footer(cells: pd.Categorical) -> list[str]:
    """The phrases that end a table, from one such as `nb total best` on."""
    names = cells.categories
    phrases = names[~names.str.contains(r"\d") & names.str.contains(r"[\s#]")]
    is_tally = cells.isin([name for name in phrases if mentions(name, TALLY) or name[0] == "#"])
    start = is_tally.argmax()
    last = cells[start:].unique()
    if 2 * start < len(cells) or any(re.search(r"\d", name) for name in last):
        return []
    return [name for name in last if name in phrases]
