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


def refuse_summaries(table: Table, heading: str, options: Options) -> None:
    cells = table.text(heading)
    names = cells.categories[~cells.categories.str.contains(r"\d")]
    if found := [name for name in names if _SUMMARY.fullmatch(keyword(name))]:
        raise Question(
            f"{table.place(cells.isin(found))}: {quoted(found)} under {heading!r} may sum up the "
            "other rows. If not, give it another name.",
            {
                "it is to be left out": {
                    "without": {heading: [*options.without.get(heading, ()), *found]}
                }
            },
        )
