"""Gather the shards into evidence, and analyse it."""

from pathlib import Path

import numpy as np
import pandas as pd

from deadheat.core.runs import Trace
from deadheat.experiment.layout import write_json
from deadheat.experiment.model import Experiment, InstanceClass
from deadheat.experiment.shards import RUN_COLUMNS, read_runs
from deadheat.experiment.specs import StatisticsSpec
from deadheat.experiment.storage import save_comparison, save_evidence
from deadheat.stats.analyse import analyse
from deadheat.stats.evidence import Evidence

_TEXT = ("class", "algorithm", "instance", "status", "cpu_model")


def run(spec: StatisticsSpec, threads: int) -> None:
    evidence = gather(spec)
    comparison = analyse(evidence, spec.experiment.analysis, abs(spec.experiment.seed))
    folder = spec.output.with_suffix("")
    save_evidence(evidence, folder)
    save_comparison(comparison, folder)
    write_json(spec.output, {})


def gather(spec: StatisticsSpec) -> Evidence:
    """Rows go by class, algorithm, repeat, instance and run, however the runs were scheduled."""
    experiment = spec.experiment
    frames, traces = [], []
    for number, (each, results) in enumerate(zip(experiment.classes, spec.results, strict=True)):
        names = {instance.content: instance.name for instance in each.test.members.read()}
        for frame, trace in filter(None, map(_read, results.shards)):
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
    budget = experiment.rules.budget
    return Evidence(
        _labelled(runs.reset_index(drop=True), experiment),
        pd.DataFrame(improvements, copy=False),
        pd.DataFrame([row for each in experiment.classes for row in _landmarks(each)]),
        budget.effort,
        budget.amount,
        experiment.rules.maximize,
    )


def _read(path: Path) -> tuple[pd.DataFrame, dict[str, np.ndarray]] | None:
    if not (columns := read_runs(path)):
        return None
    frame = pd.DataFrame({name: columns[name] for name in RUN_COLUMNS})
    return frame, {name: columns[f"trace_{name}"] for name in Trace._fields}


def _labelled(runs: pd.DataFrame, experiment: Experiment) -> pd.DataFrame:
    runs["class"] = pd.Categorical.from_codes(runs["class"], [c.name for c in experiment.classes])
    names = [algorithm.name for algorithm in experiment.algorithms]
    runs["algorithm"] = pd.Categorical.from_codes(runs["algorithm"], names)
    runs.insert(1, "class", runs.pop("class"))
    return runs.astype(dict.fromkeys(_TEXT, "category"))


def _landmarks(each: InstanceClass) -> list[dict[str, object]]:
    return [
        {"class": each.name, "instance": instance.name}
        | {
            key: np.nan if value is None else value
            for key, value in vars(instance.landmarks).items()
        }
        for instance in sorted(each.test.members.read(), key=lambda instance: instance.name)
    ]
