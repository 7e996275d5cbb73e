"""The same analysis as an experiment gets, for logs from elsewhere."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd
from pydantic import ValidationError

from deadheat.core.errors import DeadheatError
from deadheat.core.measures import Analysis, ErrorKind, ReferenceCosts
from deadheat.core.runs import Effort
from deadheat.formats.logs.read import evidence_from_frame, read_logs
from deadheat.formats.references import read_references
from deadheat.parsing.analysis import build_analysis
from deadheat.parsing.schema import AnalysisEntry
from deadheat.resolving.instance_files import without_suffixes
from deadheat.results.results import Results
from deadheat.stats.analyse import analyse
from deadheat.stats.errors import shown
from deadheat.stats.evidence import Evidence

File = str | PathLike[str]


def compare(
    traces: pd.DataFrame | File | Iterable[File],
    budget: float | None = None,
    effort: Effort | None = "cpu_seconds",
    alpha: float = 0.05,
    speed_factor: float = 2,
    *,
    maximize: bool = False,
    error: ErrorKind | None = None,
    statistic: str | Mapping[str, float] = "mean",
    margin: float | None = None,
    references: File | None = None,
) -> Results:
    """Compare algorithms from a DataFrame, or from the paths of logs.

    The table has algorithm, instance, run, cost and the `effort` column, with a row for each
    improvement; or it has final results alone. With `effort=None` the logs choose the clock.
    `statistic` is "mean", "median", {"quantile": 0.75} or {"below": 0.01}.
    """
    analysis = _analysis(
        error=error, statistic=statistic, alpha=alpha, speed_factor=speed_factor, margin=margin
    )
    if isinstance(traces, pd.DataFrame):
        evidence = evidence_from_frame(traces, effort=effort, budget=budget, maximize=maximize)
    else:
        paths = [Path(traces)] if isinstance(traces, str | PathLike) else list(map(Path, traces))
        evidence = read_logs(paths, effort=effort, budget=budget, maximize=maximize)
    if references is not None:
        evidence = _with_references(evidence, Path(references))
    return Results(evidence, analyse(evidence, analysis))


def _analysis(**settings: Any) -> Analysis:
    """Within the same limits as the `analysis` of an experiment file."""
    try:
        return build_analysis(AnalysisEntry.model_validate(_as_typed(settings)))
    except DeadheatError:
        raise _no_such_statistic(settings["statistic"]) from None
    except ValidationError as failure:
        complaint = failure.errors()[0]
        name = str(complaint["loc"][0])
        if name == "statistic":
            raise _no_such_statistic(settings[name]) from None
        should = complaint["msg"].partition(" should ")[2]
        raise DeadheatError(f"{name} is {settings[name]!r}, but it should {should}.") from None


def _as_typed(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: _as_typed(value) if isinstance(value, Mapping) else str(value)
        for name, value in settings.items()
        if value is not None
    }


def _no_such_statistic(given: object) -> DeadheatError:
    return DeadheatError(
        f"the statistic is {given!r}. Use mean, median, quantile with a level between 0 and 1, "
        "or below with an error of 0 or more."
    )


def _with_references(evidence: Evidence, path: Path) -> Evidence:
    given = read_references(path)
    alike = {without_suffixes(name).casefold(): row for name, row in given.items()}
    names = evidence.instances["instance"]
    rows = [given.get(name) or alike.get(without_suffixes(name).casefold()) for name in names]
    if not any(rows):
        raise DeadheatError(
            f"{path} names none of the instances, such as {names.iloc[0]!r}. "
            "Check its column `instance`."
        )
    known = pd.DataFrame(row or ReferenceCosts() for row in rows)
    costs = shown(known[["reference", "worst_cost"]].astype(float), evidence.maximize)
    return replace(evidence, instances=evidence.instances.assign(proven=known["proven"], **costs))
