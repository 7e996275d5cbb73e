"""The part of a table that is compared, turned the right way."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa

from deadheat.core.errors import DeadheatError
from deadheat.formats.logs.options import Options
from deadheat.formats.question import Question
from deadheat.formats.table import Table, headed, keyword, quoted

_SUMMARY = re.compile(
    "(overall|grand|geo|geometric|arithmetic)?(mean|average|avg|median|total|sum|std|stdev|stddev"
    "|best|worst|min|max|wins|rank|ranking|overall)(rank|ranking|gap|time|value|error|rpd)?"
)
_MEAN = r"(?i)[\W_](?:mean|avg)\)?$"
_BESIDE_MEAN = r"(?i)[\W_](?:std|sd|stdev|best|worst|median|time)\)?$"


def selected(table: Table, options: Options) -> Table:
    if options.transpose:
        names, *columns = (table.cells(heading).to_pylist() for heading in table.columns)
        rows = [list(table.columns)[1:], *zip(*columns, strict=True)]
        turned = headed(["instance", *names], [pa.array(row, pa.string()) for row in rows])
        lines = np.arange(len(columns)) + 2
        table = replace(table, name=f"{table.name} (transposed)", columns=turned, lines=lines)
    for keep, conditions in ((True, options.where), (False, options.without)):
        for name, values in conditions.items():
            cells = table.text(table.find(name)[0])
            if not (chosen := cells.isin(values) == keep).any():
                raise DeadheatError(
                    f"{table.name}: no row is left {'with' if keep else 'without'} {name} "
                    f"{quoted(values)}. Choose among {quoted(cells.unique())}."
                )
            table = table.rows(chosen)
    return table


def refuse_summaries(table: Table, role: str, heading: str, options: Options) -> None:
    """Rows of means, spreads or best-known values are no instances, runs or algorithms."""
    cells = table.text(heading)
    names = cells.categories
    if role == "algorithm":
        found = [name for name in names if keyword(name) in ("bks", "bestknown")]
    else:
        found = [n for n in names[~names.str.contains(r"\d")] if _SUMMARY.fullmatch(keyword(n))]
        if names.str.contains(_MEAN).any():
            found += [name for name in names[names.str.contains(_BESIDE_MEAN)] if name not in found]
    if found:
        raise Question(
            f"{table.place(cells.isin(found))}: {quoted(found)} under {heading!r} may sum up "
            f"other rows. If it is a real {role}, give it another name.",
            {
                "it is to be left out": {
                    "without": {heading: [*options.without.get(heading, ()), *found]}
                }
            },
        )
