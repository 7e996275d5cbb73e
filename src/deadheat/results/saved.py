"""Results on disk, as JSON and Parquet, and the folder that users get."""

import json
from dataclasses import MISSING, Field, asdict, fields
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from pydantic import TypeAdapter

from deadheat.core.errors import DeadheatError
from deadheat.core.files import write_file
from deadheat.core.provenance import FORMAT_VERSION, Provenance
from deadheat.report.folder import replace_files
from deadheat.report.forks import Reporter
from deadheat.report.record import Record, pilot_mark
from deadheat.results.tables import error_kinds
from deadheat.stats.comparison import Comparison
from deadheat.stats.errors import shown
from deadheat.stats.evidence import Evidence
from deadheat.stats.run_index import is_copy

Part = Comparison | Evidence | Record
Stored = TypeVar("Stored", Comparison, Evidence, Record)

SAVED = "saved"
"""Within a published folder, the one that the `load_` functions read."""


def save_comparison(comparison: Comparison, folder: Path) -> None:
    _save(comparison, folder)


def save_evidence(evidence: Evidence, folder: Path) -> None:
    _save(evidence, folder)


def save_studies(tables: dict[str, pd.DataFrame], folder: Path) -> None:
    for name, table in tables.items():
        write_file(folder / "studies" / f"{name}.parquet", table.to_parquet())


def load_studies(folder: Path) -> dict[str, pd.DataFrame]:
    return {path.stem: pd.read_parquet(path) for path in folder.glob("studies/[!.]*.parquet")}


def load_comparison(folder: Path) -> Comparison:
    return _load(Comparison, folder)


def load_evidence(folder: Path) -> Evidence:
    return _load(Evidence, folder)


def load_record(folder: Path) -> Record:
    return _load(Record, folder)


def is_saved(kind: type[Stored], folder: Path) -> bool:
    return (folder / f"{kind.__name__.lower()}.json").exists()


def publish(
    folder: Path,
    evidence: Evidence,
    comparison: Comparison,
    record: Record | None,
    report: Reporter,
) -> None:
    """Write the report, its traces and `protocol.json`, and all that `deadheat.load` needs."""
    _protect_experiment(folder, record)
    report_files, mark = report(comparison, record), pilot_mark(record)
    files = {
        "traces.parquet": _traces(evidence).assign(**mark).to_parquet(index=False),
        "protocol.json": _json(
            mark | (asdict(record.provenance) if record else _analysis(comparison))
        ),
    }
    parts: list[Part] = [evidence, comparison, *([record] if record else [])]
    for part in parts:
        files |= {f"{SAVED}/{name}": content for name, content in _files(part).items()}
    replace_files(folder, files | report_files())


def _protect_experiment(folder: Path, record: Record | None) -> None:
    """The report stage removes its stamp before it comes here."""
    if any(folder.glob(".stamp-*")) or (record is None and is_saved(Record, folder / SAVED)):
        raise DeadheatError(
            f"{folder}: this holds an experiment's results, which the report would replace. "
            "Choose another folder."
        )


def _traces(evidence: Evidence) -> pd.DataFrame:
    """A run with no recorded improvement has one row, its result, so that none goes missing."""
    runs, measures = evidence.runs, ["cost", "cpu_seconds", "work"]
    measures += [evidence.effort] * (evidence.effort not in measures)
    steps = evidence.improvements[["row", *measures]]
    silent = np.setdiff1d(runs.index, steps["row"].unique())
    if silent.size:
        results = runs.loc[silent, measures].replace(np.inf, np.nan).assign(row=silent)
        steps = pd.concat([steps, results]) if len(steps) else results
        steps = steps.sort_values("row", kind="stable")
    further = ["budget"] * bool(np.ptp(evidence.budgets()) > 0)
    further += ["run_id"] * bool(runs["repeat"].nunique() > 1 and is_copy(runs).any())
    keys = runs[["class", "algorithm", "repeat", "instance", "run", *further]]
    keys = keys.astype(dict.fromkeys(("class", "algorithm", "instance"), "category"))
    traces = keys.take(steps["row"]).assign(**{name: steps[name].to_numpy() for name in measures})
    traces = traces.assign(cost=shown(traces["cost"], evidence.maximize))
    limit = {"effort": evidence.effort, "budget": evidence.budget} if evidence.budget > 0 else {}
    aim = {"maximize": evidence.maximize, "objective": evidence.objective}
    traces.attrs["deadheat"] = {**aim, **limit}  # for `deadheat compare`
    return traces


def _analysis(comparison: Comparison) -> dict[str, Any]:
    """All that is known of how logs from elsewhere were judged."""
    settings = {
        name: None if pd.isna(value) else value for name, value in _facts(comparison).items()
    }
    errors = error_kinds(comparison)
    versions = {name: version(name) for name in ("deadheat", "numpy", "pandas", "scipy")}
    return {**settings, "error": errors, "versions": versions, "format_version": FORMAT_VERSION}


def _tables(stored: Part) -> dict[str, pd.DataFrame]:
    return {name: each for name, each in vars(stored).items() if isinstance(each, pd.DataFrame)}


def _facts(stored: Part) -> dict[str, Any]:
    if isinstance(stored, Record):
        return {"protocol": asdict(stored.provenance)}
    return {name: each for name, each in vars(stored).items() if not isinstance(each, pd.DataFrame)}


def _files(stored: Part) -> dict[str, bytes]:
    """The JSON file comes last: where it is, the tables are complete."""
    kind = type(stored).__name__.lower()
    return {
        **{f"{kind}.{name}.parquet": each.to_parquet() for name, each in _tables(stored).items()},
        f"{kind}.json": _json({"format_version": FORMAT_VERSION, **_facts(stored)}),
    }


def _json(facts: dict[str, Any]) -> bytes:
    return json.dumps(facts, indent=2, ensure_ascii=False).encode() + b"\n"


def _save(stored: Part, folder: Path) -> None:
    for name, content in _files(stored).items():
        write_file(folder / name, content)


def _load(kind: type[Stored], folder: Path) -> Stored:
    name = kind.__name__.lower()
    try:
        facts = json.loads((folder / f"{name}.json").read_bytes())
        if (found := facts.pop("format_version", None)) not in range(1, FORMAT_VERSION + 1):
            raise DeadheatError(
                f"{folder}: these results have format {found}, but this deadheat reads up to "
                f"format {FORMAT_VERSION}. Upgrade deadheat."
            )
        if "protocol" in facts:
            facts["provenance"] = TypeAdapter(Provenance).validate_python(facts.pop("protocol"))
        paths = {each: folder / f"{name}.{each.name}.parquet" for each in fields(kind)}
        tables = {
            each.name: pd.read_parquet(path)
            for each, path in paths.items()
            if each.name not in facts and (path.exists() or _is_required(each))
        }
    except (OSError, ValueError):
        raise DeadheatError(
            f"{folder}: the saved {name} is missing or damaged. "
            "Run the experiment or `deadheat compare` again."
        ) from None
    return kind(**facts, **tables)


def _is_required(table: Field[Any]) -> bool:
    """A table with a default is one that format 1 lacks."""
    return table.default is MISSING and table.default_factory is MISSING
