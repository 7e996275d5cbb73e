"""Logs from elsewhere: finding them, reading them, and asking where their meaning is open."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from deadheat.core.errors import DeadheatError
from deadheat.formats.files import Files, unpacked_name
from deadheat.formats.logs.evidence import evidence_of
from deadheat.formats.logs.headings import KEYWORDS
from deadheat.formats.logs.info import read_info
from deadheat.formats.logs.iohprofiler import read_index
from deadheat.formats.logs.log import Log
from deadheat.formats.logs.options import Options
from deadheat.formats.logs.own_tables import is_runs_table
from deadheat.formats.logs.profiles import logs_of
from deadheat.formats.logs.selection import algorithms_by_row, selected
from deadheat.formats.logs.tables import log_of
from deadheat.formats.question import Question, amended
from deadheat.formats.table import Table, fitting, quoted, table_of
from deadheat.formats.table_files import SUFFIXES, WORKBOOKS, read_tables
from deadheat.stats.evidence import Evidence


def read_logs(source: pd.DataFrame | Sequence[Path], options: Options, ahead: int = 4) -> Evidence:
    """The evidence in a DataFrame or in files.

    Each path is a table, the index of a profiler's logs, or a folder or an archive of either.
    A question includes up to `ahead` more that its first answer leads to, so that one command
    settles them all.
    """
    try:
        return evidence_of(_logs(source, options), options)
    except Question as question:
        first = next(iter(question.answers.values()), {})
        is_final = not first.keys() - {"budget", "effort"} or "ignore" in first.get("column", ())
        if ahead and not is_final:
            try:
                read_logs(source, Options(**amended(vars(options), first)), ahead - 1)
            except Question as further:
                raise question.followed_by(further) from None
            except DeadheatError:
                pass
        raise


def _logs(source: pd.DataFrame | Sequence[Path], options: Options) -> list[Log]:
    files, tables, batches = Files(), [], []
    if isinstance(source, pd.DataFrame):
        tables, source = [table_of(source, "the DataFrame", "the DataFrame")], []
    paths = [file for path in source for file in _logs_in(files, path, options)]
    if options.sheet and not any(path.suffix.lower() in WORKBOOKS for path in paths):
        raise DeadheatError("a sheet is named, but no log is a workbook. Leave it out.")
    for path in paths:
        if reader := {".json": read_index, ".info": read_info}.get(path.suffix.lower()):
            batches += reader(files, path)
        else:
            tables += read_tables(files, path, KEYWORDS, options.sheet)
    tables = selected(_labelled_apart(tables), options)
    if not (tables or batches):
        raise DeadheatError("there is no run to compare. Name a table or a folder of logs.")
    parts, names = _of_algorithms(tables, options)
    logs = [
        log_of(part, options, [other for other in tables if other is not table])
        for table, part in zip(tables, parts, strict=True)
        if part is not None
    ]
    return _chosen(logs + logs_of(batches, options), options.algorithms, names)


def _of_algorithms(tables: list[Table], options: Options) -> tuple[list[Table | None], list[str]]:
    """Each long table's rows of the chosen algorithms, and all the algorithms that these had.

    The other rows go before they are read, so that their faults stop nothing.
    """
    columns = [
        algorithms_by_row(table, options)
        if options.algorithms and not (table.facts or is_runs_table(table))
        else None
        for table in tables
    ]
    names = list(dict.fromkeys(n for cells in columns if cells is not None for n in cells.unique()))
    wanted = [name for entry in options.algorithms for name in _meant(entry, names)]
    parts: list[Table | None] = list(tables)
    for at, cells in enumerate(columns):
        if cells is not None:
            parts[at] = tables[at].rows(kept) if (kept := cells.isin(wanted)).any() else None
    return parts, names


def _logs_in(files: Files, path: Path, options: Options) -> list[Path]:
    if (found := files.below(path)) is None:
        return [path]
    reports = [file.parents[1] for file in found if file.match("saved/comparison.json")]
    references = options.references and options.references.resolve()
    found = [f for f in found if f.resolve() != references and not {*reports} & {*f.parents}]
    for logs in (
        [f for f in found if f.match("IOHprofiler_*.json") or f.suffix == ".info"],
        [f for f in found if f.name == "algorithm_runs.arff"],
        [f for f in found if unpacked_name(f).suffix.lower() in SUFFIXES],
    ):
        if logs:
            return logs
    raise DeadheatError(
        f"{path}: it holds no IOHprofiler_*.json, no .info file and no table "
        f"({', '.join(SUFFIXES)}). Name the files themselves."
    )


def _labelled_apart(tables: list[Table]) -> list[Table]:
    """The tables with distinct labels: `ga/results.csv` and `sa/results.csv` are two algorithms."""
    uses = Counter(table.label for table in tables)
    return [
        replace(table, label=str(Path(table.name).parent / table.label))
        if uses[table.label] > 1
        else table
        for table in tables
    ]


def _meant(entry: str, names: list[str]) -> list[str]:
    name = entry.partition("=")[0]
    return [name] if name in names and entry not in names else fitting(entry, names)


def _chosen(logs: list[Log], algorithms: Sequence[str], seen: list[str]) -> list[Log]:
    """The logs of these algorithms. `seen` has those of the long tables, chosen or not."""
    if not algorithms:
        return logs
    present = (name for log in logs for name in log.rows["algorithm"].unique())
    names = list(dict.fromkeys([*seen, *present]))
    columns = {heading: name for log in logs for heading, name in log.columns.items()}
    wanted = set()
    for entry in algorithms:
        if not (own := _meant(entry, names) + [columns[h] for h in fitting(entry, columns)]):
            raise DeadheatError(f"there is no algorithm {entry!r}. It has {quoted(names, 20)}.")
        wanted.update(own)
    parts = [replace(log, rows=log.rows[log.rows["algorithm"].isin(wanted)]) for log in logs]
    return [log for log in parts if len(log.rows)]
