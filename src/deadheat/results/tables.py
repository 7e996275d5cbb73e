"""What the builders of a record's tables share."""

from collections import defaultdict
from collections.abc import Iterable

import pandas as pd

from deadheat.core.measures import ErrorKind
from deadheat.stats.comparison import Comparison


def error_kinds(comparison: Comparison) -> dict[str, ErrorKind]:
    """The kind of error that each tested class was judged by."""
    return dict(zip(comparison.classes["class"], comparison.classes["error"], strict=True))


def stacked(parts: Iterable[tuple[str, str, dict[str, pd.DataFrame]]]) -> dict[str, pd.DataFrame]:
    """One table for each name, from the named tables of each class and algorithm."""
    found: dict[str, list[pd.DataFrame]] = defaultdict(list)
    for class_name, algorithm, tables in parts:
        for name, table in tables.items():
            owner = pd.DataFrame({"class": class_name, "algorithm": algorithm}, table.index)
            found[name] += [owner.join(table)] * (not table.empty)
    return {name: pd.concat(tables, ignore_index=True) for name, tables in found.items() if tables}
