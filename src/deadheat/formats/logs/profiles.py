"""What the logs of IOHprofiler and COCO share: batches of runs, in .dat files.

As in IOHanalyzer, a function's numbered variants are pooled: a function is an instance here, and
a dimension is a class.
"""

import io
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from deadheat.core.errors import DeadheatError, suggest
from deadheat.formats.logs.log import Log, as_names, log_rows
from deadheat.formats.logs.options import Options
from deadheat.formats.table import fitting, quoted

CONSTRAINTS = ("penalty", "violation")
_OBJECTIVE = re.compile(r"(raw_)?(f|y|obj|objective)_?\d", re.IGNORECASE)


@dataclass(frozen=True)
class Batch:
    """The runs of one algorithm on one function in one dimension: rows of evaluations and value."""

    path: Path
    meaning: str
    algorithm: str
    details: str
    function: str
    dimension: int
    maximize: bool | None
    variants: frozenset[int]
    traces: list[np.ndarray]
    optimum: float = np.nan


def read_runs(path: Path, text: str, header: str, count: int) -> list[tuple[list[str], np.ndarray]]:
    """Each run's headings and numbers: evaluations, value, and any best value and CONSTRAINTS.

    A run starts with a line that matches `header`.
    """
    parts = re.split(f"^({header}.*)$", text, flags=re.MULTILINE)[1:]
    if len(parts) != 2 * count:
        raise DeadheatError(
            f"{path}: {len(parts) // 2} runs start with a header, but its index lists {count}. "
            "Was its logger closed?"
        )
    runs = []
    for number, (line, block) in enumerate(zip(parts[::2], parts[1::2], strict=True), 1):
        headings = line.split("|") if "|" in line else re.findall(r'"[^"]*"|\S+', line)
        wanted = [0, 1, *([2] if "best" in "".join(headings[2:3]) else [])]
        wanted += [at for at, name in enumerate(headings) if name in CONSTRAINTS]
        closed = f"{block.replace('None', 'nan')}\n{'nan ' * len(headings)}"
        try:
            rows = np.loadtxt(io.StringIO(closed), comments="%", usecols=wanted, ndmin=2)
        except ValueError as error:
            raise DeadheatError(f"{path}, run {number}: {error} Is it cut short?") from None
        if others := [name for name in headings[2:] if _OBJECTIVE.fullmatch(name.strip('"'))]:
            raise several_objectives(path, f"the column {others[0]!r}")
        runs.append(([headings[at] for at in wanted], rows[:-1]))
    return runs


def several_objectives(path: Path, sign: str) -> DeadheatError:
    return DeadheatError(
        f"{path}: {sign} shows a second objective, and runs are compared by one cost. "
        "Give a table of an indicator, such as the hypervolume."
    )


def logs_of(batches: list[Batch], options: Options) -> list[Log]:
    batches = _chosen(batches, options)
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


def _chosen(batches: list[Batch], options: Options) -> list[Batch]:
    if not batches:
        return []
    kept = [_meant(batches, name, values) for name, values in options.where.items()]
    dropped = [_meant(batches, name, values) for name, values in options.without.items()]
    places = set(range(len(batches))).intersection(*kept).difference(*dropped)
    if not places:
        raise DeadheatError(f"{batches[0].path}: --where and --without leave no run to compare.")
    return [batches[place] for place in sorted(places)]


def _meant(batches: list[Batch], name: str, values: Sequence[str]) -> set[int]:
    """The places of the batches that a condition fits. Each value must fit some."""
    if name not in (known := _spellings(batches[0])):
        raise DeadheatError(
            f"{batches[0].path}: these logs have no {name!r}. {suggest(name, known)}"
        )
    spellings = [_spellings(batch)[name] for batch in batches]
    places: set[int] = set()
    for value in values:
        if not (found := [place for place, own in enumerate(spellings) if fitting(value, own)]):
            choices = quoted(dict.fromkeys(own[0] for own in spellings))
            raise DeadheatError(
                f"{batches[0].path}: no run has {name} {value!r}. Choose among {choices}."
            )
        places.update(found)
    return places


def _spellings(batch: Batch) -> dict[str, list[str]]:
    number = batch.function.split()[0]
    return {
        "dimension": [str(batch.dimension), f"{batch.dimension}D"],
        "function": [batch.function, number, number[1:]],
    }


def _check_same_variants(batches: list[Batch], names: list[str]) -> None:
    variants: dict[str, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
    for batch, name in zip(batches, names, strict=True):
        variants[f"{batch.function} in {batch.dimension}D"][name] |= batch.variants
    for function, by_algorithm in variants.items():
        for name, own in by_algorithm.items():
            if missing := set().union(*by_algorithm.values()) - own:
                raise DeadheatError(
                    f"{name!r} has no run on the numbered instance {min(missing)} of {function}, "
                    "as others have. Run every algorithm on the same instances."
                )


def _log(batch: Batch, algorithm: str) -> Log:
    work, cost = np.concatenate(batch.traces).T
    runs = np.repeat(np.arange(len(batch.traces)) + 1, [len(trace) for trace in batch.traces])
    names = {"class": f"{batch.dimension}D", "algorithm": algorithm, "instance": batch.function}
    numbers = {"run": as_names(runs), "cost": cost, "work": work, "best_known": batch.optimum}
    rows = log_rows(names | numbers)
    path = str(batch.path)
    return Log(path, batch.meaning, rows, numbered=False, maximize=batch.maximize, has_ends=True)
