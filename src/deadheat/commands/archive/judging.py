"""The command that judges an archived comparison's runs afresh, with the tables that it needs."""

import shlex
from pathlib import Path

import pandas as pd

from deadheat.formats.logs.instances import distinct_names
from deadheat.stats.comparison import Comparison
from deadheat.stats.errors import shown
from deadheat.stats.evidence import Evidence


def stage_judging(
    evidence: Evidence, comparison: Comparison, stage: Path
) -> tuple[str, list[Path]]:
    """The command to run in `stage`, and the tables that were written there for it."""
    words = ["deadheat", "compare", "report/traces.parquet", "report/tables/runs.csv"]
    words += ["--out=anew", *_settings(comparison)]
    paths = []
    for option, table in _tables(evidence).items():
        table.to_parquet(path := stage / f"{option}.parquet", index=False)
        words += [f"--{option}={path.name}", *["--published-columns=*"] * (option == "published")]
        paths.append(path)
    return shlex.join(words), paths


def _settings(comparison: Comparison) -> list[str]:
    """Where classes differ in their kind of error, each had the default."""
    is_timed, errors = comparison.objective == "time", comparison.classes["error"].unique()
    statistic, level = comparison.statistic, float(comparison.statistic_level)
    targets = dict.fromkeys(comparison.expected_times.get("target", ()))
    settings = {
        "objective": comparison.objective,
        "effort": comparison.effort if is_timed else None,
        "penalty": comparison.penalty if is_timed else None,
        "error": None if is_timed or len(errors) > 1 else errors[0],
        "statistic": statistic if statistic == "mean" else f"{statistic}={level}",
        "alpha": comparison.alpha,
        "speed-factor": comparison.speed_factor,
        "margin": comparison.margin,
        "control": comparison.control or None,
        "targets": ",".join(map(str, targets)) or None,
    }
    flags = {"--maximize": comparison.maximize, "--means": comparison.are_means}
    return [
        *(f"--{name}={value}" for name, value in settings.items() if value is not None),
        *(flag for flag, is_set in flags.items() if is_set),
    ]


def _tables(evidence: Evidence) -> dict[str, pd.DataFrame]:
    known = evidence.instances.assign(name=distinct_names(evidence.instances))
    tables = {}
    if known[["reference", "worst_cost"]].notna().any(axis=None):
        tables["references"] = pd.DataFrame(
            {
                "instance": known["name"],
                "best_known": shown(known["reference"], evidence.maximize),
                "proven_optimal": known["proven"],
                "worst": shown(known["worst_cost"], evidence.maximize),
            }
        )
    if len(evidence.published) and len(rows := evidence.published.merge(known)):
        values = rows.set_index(["name", "method"])["value"].unstack()[rows["method"].unique()]
        tables["published"] = values.rename_axis(index="instance", columns=None).reset_index()
    return tables
