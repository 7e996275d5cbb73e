"""IOHprofiler's folders: a json file for each algorithm and function, and its .dat files.

As in IOHanalyzer, a function's numbered variants are pooled: a function is an instance here, and
a dimension is a class.
"""

import io
import json
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from deadheat.core.errors import DeadheatError, located
from deadheat.core.text import read_text
from deadheat.formats.logs.log import Log, as_names, log_rows

_DAT_PRECISION = 1e-10


@dataclass(frozen=True)
class _Batch:
    """The runs of one algorithm on one function in one dimension."""

    path: Path
    algorithm: str
    details: str
    function: str
    dimension: str
    maximize: bool
    variants: frozenset[int]
    traces: list[np.ndarray]


def index_files(folder: Path) -> list[Path]:
    if files := sorted(folder.rglob("IOHprofiler_*.json")):
        return files
    raise DeadheatError(
        f"{folder}: there is no IOHprofiler_*.json in this folder, and the older .info files are "
        "not read. To compare tables, name the files themselves."
    )


def read_iohprofiler(files: Sequence[Path]) -> list[Log]:
    batches = [batch for path in files for batch in _read_index(path)]
    details = defaultdict(set)
    for batch in batches:
        details[batch.algorithm].add(batch.details)
    names = [
        f"{batch.algorithm} ({batch.details})"
        if details[batch.algorithm] - {batch.details}
        else batch.algorithm
        for batch in batches
    ]
    _check_same_variants(batches, names)
    return [_log(batch, name) for batch, name in zip(batches, names, strict=True)]


def _read_index(path: Path) -> list[_Batch]:
    try:
        index = json.loads(read_text(path))
        return [_batch(path, index, part) for part in index["scenarios"] if part["runs"]]
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        fault = f"it has no {error}" if isinstance(error, KeyError) else error
        raise DeadheatError(
            f"{path}: this is not a whole IOHprofiler file ({fault}). Was its logger closed?"
        ) from None


def _batch(path: Path, index: dict[str, Any], scenario: dict[str, Any]) -> _Batch:
    settings = [
        f"{name}={value}"
        for attribute in index.get("experiment_attributes", [])
        for name, value in attribute.items()
    ]
    if not isinstance(index["maximization"], bool):
        raise ValueError("maximization is neither true nor false")
    data = path.parent / scenario["path"].replace("\\", "/")
    return _Batch(
        path=data,
        algorithm=str(index["algorithm"]["name"]),
        details=", ".join(settings) or str(index["algorithm"].get("info", "")),
        function=f"f{int(index['function_id'])} {index['function_name'] or ''}".strip(),
        dimension=f"{int(scenario['dimension'])}D",
        maximize=index["maximization"],
        variants=frozenset(int(run["instance"]) for run in scenario["runs"]),
        traces=_read_traces(data, scenario["runs"], index["maximization"]),
    )


def _read_traces(path: Path, runs: list[dict[str, Any]], maximize: bool) -> list[np.ndarray]:
    blocks = re.split(r"^evaluations\s+raw_y.*\n?", read_text(path), flags=re.MULTILINE)[1:]
    if len(blocks) != len(runs):
        raise DeadheatError(
            f"{path}: {len(blocks)} runs start with 'evaluations raw_y', but the json file lists "
            f"{len(runs)}. Was its logger closed?"
        )
    traces = []
    for number, (block, run) in enumerate(zip(blocks, runs, strict=True), 1):
        with located(f"{path}, run {number}"):
            traces.append(_trace(block, run, maximize))
    return traces


def _trace(block: str, run: dict[str, Any], maximize: bool) -> np.ndarray:
    """A run's evaluations and values, closed by a row at its last evaluation."""
    best, found_at = float(run["best"]["y"]), int(run["best"]["evals"])
    closed = f"{block}\n{int(run['evals'])} nan"
    try:
        trace = np.loadtxt(io.StringIO(closed), usecols=(0, 1), ndmin=2)
    except ValueError as error:
        raise DeadheatError(str(error)) from None
    sign = -1 if maximize else 1
    evaluations, values = trace[:-1].T
    _check_best_is_logged(evaluations, sign * values, found_at)
    # The .dat file rounds to ten decimals, which would tie all runs that come closer.
    rounded = np.isclose(values, best, rtol=0, atol=_DAT_PRECISION)
    values[rounded] = np.where(evaluations[rounded] < found_at, best + sign * _DAT_PRECISION, best)
    return trace


def _check_best_is_logged(evaluations: np.ndarray, costs: np.ndarray, found_at: int) -> None:
    best = f"evaluation {found_at}, which the json file gives as its best"
    if evaluations.max(initial=0) < found_at:
        raise DeadheatError(f"the rows stop before {best}. Log every improvement.")
    if any((costs[evaluations > found_at] < cost).any() for cost in costs[evaluations == found_at]):
        raise DeadheatError(
            f"a later row is better than {best}. Is the file cut short, or from another run?"
        )


def _check_same_variants(batches: list[_Batch], names: list[str]) -> None:
    variants: dict[str, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
    for batch, name in zip(batches, names, strict=True):
        variants[f"{batch.function} in {batch.dimension}"][name] |= batch.variants
    for function, by_algorithm in variants.items():
        for name, own in by_algorithm.items():
            if missing := set().union(*by_algorithm.values()) - own:
                raise DeadheatError(
                    f"{name!r} has no run on IOHprofiler's instance {min(missing)} of {function}, "
                    "as others have. Run every algorithm on the same instances."
                )


def _log(batch: _Batch, algorithm: str) -> Log:
    work, cost = np.concatenate(batch.traces).T
    runs = np.repeat(np.arange(len(batch.traces)) + 1, [len(trace) for trace in batch.traces])
    names = {"class": batch.dimension, "algorithm": algorithm, "instance": batch.function}
    rows = log_rows(names | {"run": as_names(runs), "cost": cost, "work": work})
    return Log(str(batch.path), rows, numbered=False, maximize=batch.maximize)
