"""The page that tells a referee what an archive holds, and how to check it."""

# ruff: noqa: E501  # rows of Markdown tables

import os
import platform
import shlex
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path

from deadheat.commands.archive.contents import Contents
from deadheat.experiment.model import Experiment
from deadheat.report.escaping import printable
from deadheat.store.layout import Layout

_LIBRARIES = ("deadheat", "snakemake", "numpy", "numba", "scipy", "pandas")

_EXPERIMENT = """\
# {name}

An experiment made with deadheat, with its code, its data and every run. The report is
`{report}/report.html`, and its tables and figures are beside it.

## Checking it

Install deadheat, preferably in the version below. Then{where}:

| Command | Does |
|---|---|
| `deadheat run {file}` | Confirms that the results belong to these files. It makes no run. |
| `rm -r {results}/cache/analyses`, and the same again | Makes the statistics and the report afresh from the runs. |
| `deadheat replay {file} RUN_ID` | Repeats one run of `tables/runs.csv`. |
| `rm -r {results}/cache {results}/code`, and `deadheat run {file}` | Makes every run again, on your machine. |

The last two run the author's code, and need what is listed below. The first two may import the
author's problem.
`{results}/tested-on/` records every version of an algorithm that has met the test instances.
Paths in the messages of failed runs are shortened.

## Versions

{versions}
"""
_SEARCH_PATHS = """
The runs found the files in `search-paths/` by the variable that each folder there is named after.
Set it to that folder's absolute path before you make runs.
"""
_OMISSIONS = """
## Left out

The tables do not need these files, but new runs do. Where the experiment names one, a few lines of
text stand in its place. Paths are relative to the experiment's folder, or to a search path.

| File | Why | sha256 |
|---|---|---|
{rows}
"""
_COMPARISON = """\
# {name}

A comparison that deadheat made from logs. The report is `report/report.html`, and its tables and
figures are beside it. The logs themselves are not here: `report/tables/runs.csv` has every run that
was compared, `report/traces.parquet` their improvements, and `report/protocol.json` the settings.

## Checking it

This writes the report again from the saved results:

    deadheat compare report --out again
{afresh}
## Versions

{versions}
"""
_AFRESH = """
This judges the runs afresh, with the settings and the tables that the report had:

    {command}
"""
_LEFT_OUT = """
It sees only the runs that were compared, and so does not repeat this notice of the report's:

    {notice}
"""


def experiment_readme(
    experiment: Experiment, start: Path, file: str, packages: Mapping[str, str], contents: Contents
) -> str:
    """An experiment's README. `start` is the folder to run `file` from."""
    results = Layout.of(experiment.name).root
    system = f"{platform.python_version()} on {platform.system()} {platform.machine()}"
    versions = {"Python": system} | {name: version(name) for name in _LIBRARIES} | dict(packages)
    text = _EXPERIMENT.format(
        name=experiment.name,
        report=os.path.normpath(start / results),
        where=f", in `{start}`" if start.parts else ", in this folder",
        file=shlex.quote(file),
        results=shlex.quote(str(results)),
        versions=_versions(versions),
    )
    if any(place.is_relative_to(contents.search_paths) for place in contents.inputs):
        text += _SEARCH_PATHS
    rows = [f"| `{o.name}` | {o.reason} | {o.sha256} |" for o in sorted(set(contents.omissions))]
    return text + _OMISSIONS.format(rows="\n".join(rows)) if rows else text


def comparison_readme(name: str, versions: Mapping[str, str], command: str, left_out: str) -> str:
    afresh = _AFRESH.format(command=command) if command else ""
    if command and left_out:
        afresh += _LEFT_OUT.format(notice=printable(left_out))
    return _COMPARISON.format(name=name, afresh=afresh, versions=_versions(versions))


def _versions(versions: Mapping[str, str]) -> str:
    return "\n".join(f"- {name} {number}" for name, number in versions.items())
