"""Logs from elsewhere: finding them, reading them, and asking where their meaning is open."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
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
from deadheat.formats.logs.profiles import logs_of
from deadheat.formats.logs.selection import selected
from deadheat.formats.logs.tables import log_of
from deadheat.formats.question import Question, amended
from deadheat.formats.table import Table, quoted, table_of
from deadheat.formats.table_files import SUFFIXES, WORKBOOKS, read_tables
from deadheat.stats.evidence import Evidence


def read_logs(source: pd.DataFrame | Sequence[Path], options: Options, ahead: int = 4) -> Evidence:
    """Each path is a table, the index of a profiler's logs, or a folder or an archive of either.

    A question includes up to `ahead` more that its first answer leads to, so that one command
    settles them all.
    """
    try:
        return evidence_of(_chosen(_logs(source, options), options.algorithms), options)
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
    tables = [selected(table, options) for table in _labelled_apart(tables)]
    logs = [log_of(t, options, [other for other in tables if other is not t]) for t in tables]
    if logs := logs + logs_of(batches, options):
        return logs
    raise DeadheatError("there is no run to compare. Name a table or a folder of logs.")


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
    """`ga/results.csv` and `sa/results.csv` are not one algorithm."""
    uses = Counter(table.label for table in tables)
    return [
        replace(table, label=str(Path(table.name).parent / table.label))
        if uses[table.label] > 1
        else table
        for table in tables
    ]


def _chosen(logs: list[Log], algorithms: Sequence[str]) -> list[Log]:
    """The logs of these algorithms. The columns of a wide table have been chosen already."""
    if not algorithms:
        return logs
    names = list(dict.fromkeys(name for log in logs for name in log.rows["algorithm"].unique()))
    wanted = set()
    for entry in algorithms:
        own = {entry} & {*names} or {entry.partition("=")[0]} & {*names}
        if not (own := own or {name for name in names if fnmatchcase(name, entry)}):
            raise DeadheatError(f"there is no algorithm {entry!r}. It has {quoted(names, 20)}.")
        wanted |= own
    parts = [replace(log, rows=log.rows[log.rows["algorithm"].isin(wanted)]) for log in logs]
    return [log for log in parts if len(log.rows)]
