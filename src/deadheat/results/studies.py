"""The tables of the parameter studies. `Record` describes them."""

import json
from dataclasses import replace

import pandas as pd

from deadheat.core.errors import located
from deadheat.core.provenance import StudyDescription
from deadheat.experiment.model import InstanceClass
from deadheat.planning.specs import Contest, StatisticsSpec
from deadheat.results.evidence import gather
from deadheat.results.extremes import Extremes
from deadheat.results.tables import error_kinds, stacked
from deadheat.stats import studies
from deadheat.stats.comparison import Comparison
from deadheat.store.ablations import read_step
from deadheat.store.tunings import read_choice

_RUN_COLUMNS = ["run_id", "repeat", "instance", "run", "seed", "status", "cost", "error"]


def study_tables(
    spec: StatisticsSpec, comparison: Comparison, extremes: Extremes
) -> dict[str, pd.DataFrame]:
    experiment = spec.experiment
    parts = []
    for each, results in spec.tested:
        for study, contest in zip(experiment.studies, results.studies, strict=True):
            description = study.description
            with located(f"algorithms.{description.algorithm}.{description.kind}"):
                tables = _tables(spec, each, description, contest, comparison, extremes)
            parts.append((each.name, description.algorithm, tables))
    return stacked(parts)


def _tables(
    spec: StatisticsSpec,
    each: InstanceClass,
    description: StudyDescription,
    contest: Contest,
    comparison: Comparison,
    extremes: Extremes,
) -> dict[str, pd.DataFrame]:
    """The statistics know a setting by its place, since a value may be spelled in any way."""
    experiment = spec.experiment
    labels = {str(place): label for place, label in enumerate(("", *description.settings))}
    evidence = gather([each], [contest], list(labels), experiment.rules, extremes)
    error = error_kinds(comparison)[each.name]
    analysis = replace(experiment.analysis, error=error, targets=())
    levels, runs = studies.levels(evidence, analysis)
    settings = _settings(spec, contest, levels.set_index("algorithm").reindex(list(labels)))
    settings.insert(0, "setting", list(labels.values()))
    runs = runs.assign(study=description.kind, setting=runs["algorithm"].astype(str).map(labels))
    columns = ["study", "setting", *_RUN_COLUMNS]
    columns += ["solved", evidence.effort, "budget"] * (evidence.objective == "time")
    tables = {"study_runs": runs.loc[runs["algorithm"] != "0", columns]}
    if description.kind == "ablation":
        return tables | {"ablation": _steps(contest, settings)}
    if description.kind == "robustness":
        spread = studies.spread(levels["value"].to_numpy(), analysis.statistic)
        return tables | {"robustness": settings, "robustness_spread": spread}
    settings.insert(0, "parameter", description.parameter)
    settings.insert(1, "others", "retuned" if description.retuned else "fixed")
    tables["sweeps"] = settings
    if len(values := list(levels["algorithm"][1:])) > 1:
        paired = studies.compare_settings(evidence, values, analysis, comparison.seed)
        for name in ("pairwise", "over_time"):
            table = getattr(paired, name).drop(columns="class")
            named = {
                column: table[column].map(labels).fillna("") for column in ("a", "b", "winner")
            }
            tables[f"sweep_{name}"] = table.assign(**named)
    return tables


def _steps(contest: Contest, settings: pd.DataFrame) -> pd.DataFrame:
    changed = [read_step(*each.step)[0] for each in contest.entrants if each.step]
    steps = settings[1:].assign(step=range(len(changed)), parameter=list(map(", ".join, changed)))
    columns = ["step", "parameter", "value", "low", "high", "failed", "runs", "parameters"]
    return steps.loc[steps["runs"] > 0, columns]


def _settings(spec: StatisticsSpec, contest: Contest, levels: pd.DataFrame) -> pd.DataFrame:
    repeats = spec.experiment.repeats
    return levels.reset_index(drop=True).assign(
        failed=levels["failed"].fillna(0).to_numpy(int),
        runs=levels["runs"].fillna(0).to_numpy(int),
        compared=[not (entrant.changes or entrant.step) for entrant in contest.entrants],
        tuning_runs=[
            sum(read_choice(spec.layout.tuning(each.key)).runs for each in tunings)
            if place == 0 or tunings != contest.tunings[0]
            else 0
            for place, tunings in enumerate(contest.tunings)
        ],
        parameters=[
            json.dumps(entrant.configurations(repeats), ensure_ascii=False)
            for entrant in contest.entrants
        ],
        left_out=[entrant.obstacle for entrant in contest.entrants],
    )
