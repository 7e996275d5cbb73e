"""IOHprofiler's logs: a json file for each algorithm and function, and its .dat files."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from deadheat.core.errors import DeadheatError, located
from deadheat.formats.files import Files
from deadheat.formats.logs.profiles import CONSTRAINTS, Batch, read_runs, several_objectives

_DAT_PRECISION = 1e-10


def read_index(files: Files, path: Path) -> list[Batch]:
    try:
        index = json.loads(files.text(path))
        return [_batch(files, path, index, part) for part in index["scenarios"] if part["runs"]]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        fault = f"it has no {error}" if isinstance(error, KeyError) else error
        raise DeadheatError(
            f"{path}: this is not a whole IOHprofiler file ({fault}), and no other JSON is read. "
            "Close its logger, or save the results as CSV."
        ) from None


def _batch(files: Files, path: Path, index: dict[str, Any], scenario: dict[str, Any]) -> Batch:
    settings = [
        f"{name}={value}"
        for attribute in index.get("experiment_attributes", [])
        for name, value in attribute.items()
    ]
    maximize, runs = index["maximization"], scenario["runs"]
    if isinstance(maximize, list) or any(_is_a_front(run) for run in runs):
        raise several_objectives(path, "a run's best value")
    if not isinstance(maximize, bool):
        raise ValueError("maximization is neither true nor false")
    data = path.parent / scenario["path"].replace("\\", "/")
    blocks = read_runs(data, files.text(data), r"evaluations\s+raw_y", len(runs))
    traces = []
    for number, (block, run) in enumerate(zip(blocks, runs, strict=True), 1):
        with located(f"{data}, run {number}"):
            traces.append(_trace(*block, run, -1 if maximize else 1))
    return Batch(
        path=data,
        meaning="The cost is IOHprofiler's raw_y.",
        algorithm=str(index["algorithm"]["name"]),
        details=", ".join(settings) or str(index["algorithm"].get("info", "")),
        function=f"f{int(index['function_id'])} {index['function_name'] or ''}".strip(),
        dimension=int(scenario["dimension"]),
        maximize=maximize,
        variants=frozenset(int(run["instance"]) for run in runs),
        traces=traces,
    )


def _is_a_front(run: dict[str, Any]) -> bool:
    best = run.get("best")
    return (
        any("front" in key for key in run)
        or isinstance(best, list)
        or (isinstance(best, dict) and isinstance(best.get("y"), list))
    )


def _trace(headings: list[str], rows: np.ndarray, run: dict[str, Any], sign: int) -> np.ndarray:
    """A run's evaluations and feasible values, closed by a row at its last evaluation."""
    best, found_at = float(run["best"]["y"]), int(run["best"]["evals"])
    evaluations, values = rows[:, 0], rows[:, 1]
    place = f"evaluation {found_at}, which the json file gives as its best"
    if evaluations.max(initial=0) < found_at:
        raise DeadheatError(f"the rows stop before {place}. Log every improvement.")
    violated = (np.abs(rows[:, np.isin(headings, CONSTRAINTS)]) > 0).any(axis=1)
    if violated[evaluations == found_at].any() and not violated.all():
        raise DeadheatError(
            f"{place}, violates the constraints, so the best feasible point may not be logged. "
            "Give a table of the feasible costs."
        )
    values[violated] = np.nan
    if any((sign * values < sign * value).any() for value in values[evaluations == found_at]):
        raise DeadheatError(
            f"another row is better than {place}. If the problem has constraints, raw_y lacks "
            "their penalty: log the property `violation` too. Otherwise it has noise or a second "
            "objective, or the file is from another run."
        )
    # The .dat file rounds to ten decimals, which would tie all runs that come closer.
    rounded = np.isclose(values, best, rtol=0, atol=_DAT_PRECISION)
    values[rounded] = np.where(evaluations[rounded] < found_at, best + sign * _DAT_PRECISION, best)
    return np.vstack([rows[:, :2], [int(run["evals"]), np.nan]])
