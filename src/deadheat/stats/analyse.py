"""The entry point of the statistics, which turns an `Evidence` into a `Comparison`."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from deadheat.core.errors import DeadheatError, located
from deadheat.core.measures import Analysis
from deadheat.stats.comparison import Comparison
from deadheat.stats.errors import Floats, shown
from deadheat.stats.evidence import Evidence
from deadheat.stats.findings import Findings
from deadheat.stats.integral import IntegralFindings
from deadheat.stats.tables import algorithms, classes, overall, pairs
from deadheat.stats.tables.advice import advice
from deadheat.stats.tables.audit import audit
from deadheat.stats.tables.targets import target_tables
from deadheat.stats.tables.times import time_columns
from deadheat.stats.times import TimeFindings

# Verdicts come first, so that their large arrays are gone before those of the errors are made.
_TABLES: dict[str, Callable[[Findings], pd.DataFrame]] = {
    "over_time": pairs.over_time,
    "pairwise": pairs.pairwise,
    "instance_verdicts": pairs.instance_verdicts,
    "classes": classes.classes,
    "instances": classes.instances,
    "summary": algorithms.summary,
    "curves": algorithms.curves,
    "leaders": algorithms.leaders,
    "by_instance": algorithms.by_instance,
    "by_repeat": algorithms.by_repeat,
    "run_times": algorithms.run_times,
    "audit": audit,
}
_NEED_TRACES = ("over_time", "curves", "leaders", "run_times")


def analyse(
    evidence: Evidence, analysis: Analysis, seed: int = 0, is_pilot: bool = False
) -> Comparison:
    """Judge each class on its own, and then all together. `seed` chooses the permutations."""
    _refuse_nonsense(evidence)
    _require_traces(evidence, analysis)
    parts: dict[str, list[pd.DataFrame]] = defaultdict(list)
    errors, finals = np.empty(len(evidence.runs)), []
    for class_name, found in _findings(evidence, analysis, seed):
        for name, part in _tables(found, is_pilot).items():
            part.insert(0, "class", class_name)
            parts[name].append(part)
        errors[found.names.rows] = found.errors[-1]
        finals.append(overall.final_results(found))
    return Comparison(
        effort=evidence.effort,
        budget=float(evidence.budget),
        maximize=evidence.maximize,
        statistic=analysis.statistic.kind,
        statistic_level=analysis.statistic.level,
        alpha=analysis.alpha,
        speed_factor=analysis.speed_factor,
        margin=analysis.margin,
        seed=seed,
        reading=evidence.reading,
        left_out=evidence.left_out,
        are_means=evidence.are_means,
        objective=evidence.objective,
        penalty=analysis.penalty,
        runs=shown_runs(evidence, errors),
        control=analysis.control or "",
        published=evidence.published,
        **{name: _joined(tables) for name, tables in parts.items()},
        **overall.overall(finals, analysis, seed),
    )


def _tables(found: Findings, is_pilot: bool) -> dict[str, pd.DataFrame]:
    further = time_columns(found) if isinstance(found, TimeFindings) else {}
    tables = {name: make(found).assign(**further.get(name, {})) for name, make in _TABLES.items()}
    if not found.traces.known:
        tables |= {name: tables[name][:0] for name in _NEED_TRACES}
    elif found.analysis.targets:
        tables |= target_tables(found)
    pairwise = tables["pairwise"]
    tables["advice"], pairwise["instances_needed"] = advice(found, pairwise, is_pilot)
    return tables


def analyse_instance(
    evidence: Evidence, analysis: Analysis, class_name: str, instance: str, seed: int = 0
) -> Comparison:
    """One instance's own comparison, with the run as the unit and the error of its class."""
    of_class = evidence.only(class_name)
    _, found = next(_findings(of_class, analysis, seed))
    analysis = replace(analysis, error=found.references.kind)
    return analyse(of_class.only(class_name, instance), analysis, seed)


def findings_of(evidence: Evidence, runs: pd.DataFrame, analysis: Analysis, seed: int) -> Findings:
    """The findings of the class that `runs` belong to."""
    kinds = {"cost": Findings, "time": TimeFindings, "integral": IntegralFindings}
    return kinds[evidence.objective](evidence, runs, analysis, seed)


def _findings(evidence: Evidence, analysis: Analysis, seed: int) -> Iterator[tuple[str, Findings]]:
    keys = evidence.runs.filter(["class", "algorithm", "repeat", "instance", "run", "run_id"])
    for name, runs in keys.groupby("class", sort=False, observed=True):
        with located(f"class '{name}'"):
            found = findings_of(evidence, runs, analysis, seed)
            found.refuse_excess()
        yield name, found


def _refuse_nonsense(evidence: Evidence) -> None:
    runs = evidence.runs
    if runs.empty:
        raise DeadheatError("there are no runs to compare. Give at least one.")
    if len(wrong := runs[~(runs["cost"] > -np.inf)]):
        run = wrong.iloc[0]
        raise DeadheatError(
            f"a run of '{run['algorithm']}' on instance '{run['instance']}' has the cost "
            f"{shown(run['cost'], evidence.maximize)}. Give a finite number."
        )
    traced = np.bincount(evidence.improvements["row"].to_numpy(np.int64), minlength=len(runs)) > 0
    needs_traces = traced.any() and evidence.objective != "time"
    if needs_traces and len(wrong := runs[~traced & (runs["cost"] < np.inf)]):
        run = wrong.iloc[0]
        raise DeadheatError(
            f"a run of '{run['algorithm']}' on instance '{run['instance']}' has a result but no "
            "trace, so it would seem to trail all along. Give traces for all runs, or for none."
        )


def _require_traces(evidence: Evidence, analysis: Analysis) -> None:
    is_timed = evidence.objective == "time"
    has_results = is_timed or (evidence.runs["cost"] < np.inf).any()
    if evidence.improvements.empty and has_results and evidence.objective == "integral":
        raise DeadheatError(
            "the integral needs each run's improvements, but there are only final results. Give "
            "a row for each improvement, or compare the final costs."
        )
    if analysis.targets and has_results and (evidence.improvements.empty or is_timed):
        raise DeadheatError(
            "targets need each run's improvements, but there are only final results. Give a row "
            "for each improvement, or remove the targets."
        )


def shown_runs(evidence: Evidence, errors: Floats) -> pd.DataFrame:
    runs = evidence.runs.drop(columns="error", errors="ignore")
    runs = runs.assign(cost=shown(runs["cost"], evidence.maximize))
    runs.insert(runs.columns.get_loc("cost") + 1, "error", errors)
    if evidence.budget > 0:
        runs["budget"] = evidence.budgets()
    if evidence.objective == "time":
        solved_at = runs.pop("solved_at")
        runs["solved"] = solved_at <= runs["budget"]
        runs[evidence.effort] = solved_at.where(runs["solved"], runs[evidence.effort])
    return runs


def _joined(tables: list[pd.DataFrame]) -> pd.DataFrame:
    filled = [table for table in tables if len(table)] or tables[:1]
    return pd.concat(filled, ignore_index=True) if filled[1:] else filled[0]
