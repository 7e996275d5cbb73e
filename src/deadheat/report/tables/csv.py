"""The tables for programs and spreadsheets, at full precision and in the user's own sign."""

import json
from collections.abc import Sequence
from dataclasses import asdict, fields

import pandas as pd

from deadheat.core.provenance import Failure, TuningDescription
from deadheat.report.escaping import spreadsheet
from deadheat.report.record import Record, pilot_mark
from deadheat.stats.comparison import Comparison
from deadheat.stats.errors import shown

_PROMISED = {
    "instances": "class instance set sha256 reference random_cost",
    "tuning": "class algorithm repeat tuner runs cpu_seconds parameters",
    "runs": "run_id class algorithm repeat instance run seed status cost error cpu_seconds work",
    "summary": "class algorithm value low high failed",
    "pairwise": "class a b p_a_better p_value winner",
    "over_time": "class a b effort p_a_better confidence winner robust",
}
"""These tables are always written, and start with these columns. Others need a row."""


def csv_tables(comparison: Comparison, record: Record | None) -> dict[str, bytes]:
    parts = vars(comparison) | (vars(record) if record else {})
    tables = {name: table for name, table in parts.items() if isinstance(table, pd.DataFrame)}
    tables |= {"instances": _instances(comparison, record), "tuning": pd.DataFrame()}
    if record:
        is_negated = comparison.maximize and comparison.objective != "time"
        races = record.races.assign(cost=shown(record.races["cost"], is_negated))
        tables |= {
            "tuning": tuning_table(record.provenance.tunings),
            "races": races,
            "solutions": record.solutions.drop(columns="solution", errors="ignore"),
            "versions": _versions(record),
            "failures": _frame(Failure, record.provenance.failures),
        }
    return {
        f"tables/{name}.csv": _csv(
            table.assign(**pilot_mark(record)), _PROMISED.get(name, "").split()
        )
        for name, table in tables.items()
        if name in _PROMISED or len(table)
    }


def _instances(comparison: Comparison, record: Record | None) -> pd.DataFrame:
    used = "train" if record and record.provenance.pilot else "test"
    tested = comparison.instances.assign(set=used)
    if record is None:
        return tested
    given = record.instances.astype({"reference": float, "random_cost": float})
    costs = shown(given[["reference", "random_cost"]], comparison.maximize)
    training = given.assign(**costs)[given["set"] != used]
    keys = ["class", "instance", "set"]
    tested = tested.merge(given[[*keys, "sha256"]], on=keys, how="left")
    places = {name: place for place, name in enumerate(given["class"].unique())}
    both = pd.concat([table for table in (training, tested) if len(table)])
    return both.sort_values("class", key=lambda names: names.map(places), kind="stable")


def tuning_csv(tunings: Sequence[TuningDescription]) -> bytes:
    return _csv(tuning_table(tunings), _PROMISED["tuning"].split())


def tuning_table(tunings: Sequence[TuningDescription]) -> pd.DataFrame:
    table = _frame(TuningDescription, tuple(tunings))
    return table.assign(
        parameters=[json.dumps(each, ensure_ascii=False) for each in table["configuration"]],
        at_edge=[" ".join(names) for names in table["at_edge"]],
    ).drop(columns="configuration")


def _versions(record: Record) -> pd.DataFrame:
    return pd.DataFrame(
        {"class": each.name}
        | asdict(version)
        | {"configurations": json.dumps(version.configurations, ensure_ascii=False)}
        for each in record.provenance.classes
        for version in each.versions
    )


def _frame(kind: type, rows: tuple[Failure, ...] | tuple[TuningDescription, ...]) -> pd.DataFrame:
    table = pd.DataFrame(map(asdict, rows), columns=[field.name for field in fields(kind)])
    return table.rename(columns={"class_name": "class"})


def _csv(table: pd.DataFrame, first: list[str]) -> bytes:
    table = table.reindex(columns=[*first, *(name for name in table if name not in first)])
    for name, column in table.items():
        if not pd.api.types.is_numeric_dtype(column):
            texts = (cell for cell in column.unique() if isinstance(cell, str))
            if guarded := {text: spreadsheet(text) for text in texts if spreadsheet(text) != text}:
                table[name] = [guarded.get(cell, cell) for cell in column]
    text: str = table.to_csv(index=False, lineterminator="\n")
    return text.encode()
