"""From shards to evidence."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from deadheat.core.runs import Trace
from deadheat.experiment.model import InstanceClass
from deadheat.planning.specs import Contest
from deadheat.results.extremes import Extremes
from deadheat.running.contract import Rules
from deadheat.stats.evidence import EXTREMES, Evidence
from deadheat.store.shards import RUN_COLUMNS, read_runs

_TEXT = ("class", "algorithm", "instance", "status", "cpu_model")


def gather(
    classes: Sequence[InstanceClass],
    contests: Sequence[Contest],
    entrants: list[str],
    rules: Rules,
    extremes: Extremes,
) -> Evidence:
    """Rows go by class, algorithm, repeat, instance and run, however the runs were scheduled."""
    frames, traces = [], []
    for number, (each, contest) in enumerate(zip(classes, contests, strict=True)):
        names = {instance.content: instance.name for instance in each.test.members.read()}
        for frame, trace in filter(None, map(_read, contest.shards)):
            frames.append(frame.assign(**{"class": number}, instance=frame["instance"].map(names)))
            traces.append(trace)
    runs = pd.concat(frames, ignore_index=True)
    lengths = runs.pop("improvements").to_numpy()
    runs = runs.sort_values(["class", "algorithm", "repeat", "instance", "run"])
    order = runs.index.to_numpy()
    starts, lengths = (np.cumsum(lengths) - lengths)[order], lengths[order]
    steps = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths) + np.arange(lengths.sum())
    improvements = {"row": np.repeat(np.arange(len(runs)), lengths)}
    for name in Trace._fields:
        improvements[name] = np.concatenate([trace.pop(name) for trace in traces])[steps]
    return Evidence(
        _labelled(runs.reset_index(drop=True), [each.name for each in classes], entrants),
        pd.DataFrame(improvements, copy=False),
        pd.DataFrame([row for each in classes for row in _reference_costs(each, extremes)]),
        rules.budget.effort,
        rules.budget.amount,
        rules.maximize,
    )


def _read(path: Path) -> tuple[pd.DataFrame, dict[str, np.ndarray]] | None:
    if not (columns := read_runs(path)):
        return None
    frame = pd.DataFrame({name: columns[name] for name in RUN_COLUMNS})
    return frame, {name: columns[f"trace_{name}"] for name in Trace._fields}


def _labelled(runs: pd.DataFrame, classes: list[str], entrants: list[str]) -> pd.DataFrame:
    runs["class"] = pd.Categorical.from_codes(runs["class"], classes)
    runs["algorithm"] = pd.Categorical.from_codes(runs["algorithm"], entrants)
    runs.insert(1, "class", runs.pop("class"))
    return runs.astype(dict.fromkeys(_TEXT, "category"))


def _reference_costs(each: InstanceClass, extremes: Extremes) -> list[dict[str, object]]:
    return [
        {"class": each.name, "instance": instance.name}
        | {
            key: np.nan if value is None else value
            for key, value in vars(instance.reference_costs).items()
        }
        | dict(zip(EXTREMES, extremes.get(instance.content, (np.nan, np.nan)), strict=True))
        for instance in sorted(each.test.members.read(), key=lambda instance: instance.name)
    ]
