"""The same analysis as an experiment gets, for logs from elsewhere."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd
from pydantic import ValidationError

from deadheat.core.errors import DeadheatError, suggest
from deadheat.core.measures import Analysis, ErrorKind
from deadheat.core.runs import Effort, Objective
from deadheat.formats.logs.instances import distinct_names
from deadheat.formats.logs.options import Options
from deadheat.formats.logs.read import read_logs
from deadheat.formats.published import Choice, read_published
from deadheat.formats.published_scale import check_scale
from deadheat.parsing.analysis import build_analysis
from deadheat.parsing.schema import AnalysisEntry
from deadheat.report.wording import listed
from deadheat.results.results import Results
from deadheat.stats.analyse import analyse
from deadheat.stats.errors import shown
from deadheat.stats.evidence import Evidence

File = str | PathLike[str]


def compare(
    traces: pd.DataFrame | File | Iterable[File],
    budget: float | None = None,
    effort: Effort | None = None,
    alpha: float = 0.05,
    speed_factor: float = 2,
    *,
    maximize: bool | None = None,
    error: ErrorKind | None = None,
    statistic: str | Mapping[str, float] = "mean",
    margin: float | None = None,
    references: File | None = None,
    published: File | None = None,
    published_columns: str | Iterable[str] | None = None,
    column: Mapping[str, str | Iterable[str] | None] | None = None,
    algorithms: Iterable[str] | None = None,
    where: Mapping[str, object] | None = None,
    without: Mapping[str, object] | None = None,
    status: Mapping[str, str] | None = None,
    sheet: str | Iterable[str] | None = None,
    transpose: bool = False,
    shared_instances: bool = False,
    means: bool | None = None,
    objective: Objective | None = None,
    penalty: float | None = None,
    control: str | None = None,
    targets: float | Iterable[float] | None = None,
) -> Results:
    """Compare algorithms from a DataFrame, or from the paths of logs.

    The table has algorithm, instance, run, cost and the `effort` column, with a row for each
    improvement; or it has final results alone. With `effort=None` the logs choose the clock.
    `statistic` is "mean", "median", {"quantile": 0.75} or {"below": 0.01}.

    With `objective="time"` the table has each run's time to solve, `budget` is the cutoff, and an
    unsolved run counts as `penalty` times that, by default 10. With `objective="integral"` a
    run is judged by its error over the whole budget.

    With a `control`, only that algorithm is tested against each other one. `targets` are the errors
    whose running times are measured. `published` is a table of other papers' results, which are
    shown beside these and enter no verdict; `published_columns` picks among its columns.

    The options from `column` to `means` say what a table means. Where one is needed,
    the error names it.
    """
    analysis = _analysis(
        error=error,
        statistic=statistic,
        alpha=alpha,
        speed_factor=speed_factor,
        margin=margin,
        penalty=penalty,
        control=control,
        targets=None if targets is None else _texts(targets),
    )
    options = Options(
        budget=budget,
        effort=effort,
        maximize=None if maximize is None else bool(maximize),
        references=None if references is None else Path(references),
        column=_texts_by_name(column),
        algorithms=_texts(() if algorithms is None else algorithms),
        where=_texts_by_name(where),
        without=_texts_by_name(without),
        status={word: meanings[-1] for word, meanings in _texts_by_name(status).items()},
        sheet=_texts(() if sheet is None else sheet),
        transpose=transpose,
        shared_instances=shared_instances,
        means=None if means is None else bool(means),
        objective=objective,
    )
    if published is None and published_columns is not None:
        raise DeadheatError("--published-columns picks columns of --published. Give that too.")
    if isinstance(traces, str | PathLike):
        traces = [traces]
    source = traces if isinstance(traces, pd.DataFrame) else list(map(Path, traces))
    evidence = read_logs(source, options)
    if objective == "integral":
        evidence = _for_integral(evidence)
    if published is not None:
        columns = _texts(() if published_columns is None else published_columns)
        evidence = replace(evidence, published=_published(Path(published), columns, evidence))
    _check_control(analysis.control, evidence)
    if evidence.objective != "time" and penalty is not None:
        raise DeadheatError(
            "a penalty is for unsolved runs. Add --objective time, or leave it out."
        )
    if evidence.objective == "time" and error is not None:
        raise DeadheatError("a time to solve has no error. Leave out --error.")
    return Results(evidence, analyse(evidence, analysis))


def _for_integral(evidence: Evidence) -> Evidence:
    if evidence.improvements.empty:
        raise DeadheatError(
            "an integral needs each run's improvements, but these logs have only its result. "
            "Give a table of improvements, or leave out --objective."
        )
    return replace(evidence, objective="integral")


def _published(path: Path, columns: list[str], evidence: Evidence) -> pd.DataFrame:
    """A name that several classes have is matched as class/name, as references are."""
    paths = distinct_names(evidence.instances)
    instances = evidence.instances[["class", "instance"]].assign(path=paths)
    maximize, is_timed = evidence.maximize, evidence.objective == "time"
    choice = Choice("--published-columns", columns)
    rows = read_published(path, zip(paths, paths, strict=True), maximize, is_timed, choice)
    if not is_timed:
        found = evidence.runs.groupby(["class", "instance"], as_index=False)["cost"].min()
        known = evidence.instances.merge(found, how="left")
        given, best = (
            dict(zip(paths, shown(known[name], maximize), strict=True))
            for name in ("reference", "cost")
        )
        check_scale(path, rows, maximize, given, best)
    values = pd.DataFrame(rows, columns=["path", "method", "value"])
    return instances.merge(values, how="right").drop(columns="path")


def _check_control(control: str | None, evidence: Evidence) -> None:
    known = list(evidence.runs["algorithm"].unique())
    if control is not None and control not in known:
        raise DeadheatError(
            f"the control is {control!r}, but there is no such algorithm. {suggest(control, known)}"
        )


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
        if name == "targets":
            raise DeadheatError(
                f"the targets are {listed(settings[name], 8)}. Give up to 200 errors of 0 or more, "
                "such as 0.1,0.01."
            ) from None
        should = complaint["msg"].partition(" should ")[2]
        raise DeadheatError(f"{name} is {settings[name]!r}, but it should {should}.") from None


def _as_typed(given: object) -> object:
    if isinstance(given, Mapping):
        return {name: _as_typed(value) for name, value in given.items() if value is not None}
    return given if isinstance(given, list) else str(given)


def _no_such_statistic(given: object) -> DeadheatError:
    return DeadheatError(
        f"the statistic is {given!r}. Use mean, median, quantile with a level between 0 and 1, "
        "or below with an error of 0 or more."
    )


def _texts(given: object) -> list[str]:
    """One value or several, as text. None is the empty text."""
    values = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    return ["" if each is None else str(each) for each in values]


def _texts_by_name(given: Mapping[str, object] | None) -> dict[str, list[str]]:
    if not isinstance(given, Mapping | None):
        raise DeadheatError(f"{given!r} is no dict. Write it as in column={{'cost': 'makespan'}}.")
    return {str(name): _texts(value) for name, value in (given or {}).items()}
