"""The evidence for the statistics, gathered from shards."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from deadheat.experiment.model import InstanceClass
from deadheat.planning.specs import Contest
from deadheat.results.extremes import Extremes
from deadheat.running.contract import Rules
from deadheat.stats.answers import check_agreement
from deadheat.stats.evidence import EXTREMES, Evidence
from deadheat.store.shards import read_columns, unpack_traces

_COLUMNS = (
    "run_id", "entrant", "repeat", "instance", "run", "seed", "status", "cost", "cpu_seconds",
    "work", "restarts", "checked", "cpu_model",
)  # fmt: skip
_TEXT = ("class", "algorithm", "instance", "status", "cpu_model")


def gather(
    classes: Sequence[InstanceClass],
    contests: Sequence[Contest],
    entrants: list[str],
    rules: Rules,
    extremes: Extremes,
) -> Evidence:
    """Rows go by class, algorithm, repeat, instance and run, however the runs were scheduled."""
    budget = classes[0].budget.usual
    is_elapsed = budget.effort == "elapsed_seconds"
    columns = [*_COLUMNS, *["elapsed_seconds"] * is_elapsed, "late", "trace"]
    columns += ["solved_at", "answer"] if rules.objective == "time" else []
    frames, traces = [], []
    for number, (each, contest) in enumerate(zip(classes, contests, strict=True)):
        instances = each.test.members.read()
        names = {instance.content: instance.name for instance in instances}
        budgets = {
            instance.content: float(each.budget.of(instance).amount) for instance in instances
        }
        for frame in (read_columns(shard, columns) for shard in contest.shards):
            frame["length"], steps = unpack_traces(frame.pop("trace"))
            frame["budget"] = frame["instance"].map(budgets)
            frame["class"], frame["instance"] = number, frame["instance"].map(names)
            frames += [frame] * (not frame.empty)
            traces.append(steps)
    runs = pd.concat(frames, ignore_index=True).rename(columns={"entrant": "algorithm"})
    if not runs["late"].any():
        del runs["late"]
    if "answer" in runs:
        said = runs[["class", "instance", "algorithm", "answer"]].drop_duplicates()
        check_agreement(
            (f"{instance} ({classes[number].name})", entrants[who], answer)
            for number, instance, who, answer in said.itertuples(index=False)
        )
    lengths = runs.pop("length").to_numpy()
    runs = runs.sort_values(["class", "algorithm", "repeat", "instance", "run"])
    order = runs.index.to_numpy()
    starts, lengths = (np.cumsum(lengths) - lengths)[order], lengths[order]
    rows = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths) + np.arange(lengths.sum())
    improvements = {"row": np.repeat(np.arange(len(runs)), lengths)}
    for place, name in enumerate(
        ("cost", "elapsed_seconds" if is_elapsed else "cpu_seconds", "work")
    ):
        improvements[name] = np.concatenate([steps[:, place] for steps in traces])[rows]
    if is_elapsed:
        improvements["cpu_seconds"] = np.full(len(rows), np.nan)
    return Evidence(
        _labelled(runs.reset_index(drop=True), [each.name for each in classes], entrants),
        pd.DataFrame(improvements, copy=False),
        pd.DataFrame([row for each in classes for row in _reference_costs(each, extremes)]),
        budget.effort,
        float(runs["budget"].max()),
        rules.maximize,
        objective=rules.objective,
    )


def _labelled(runs: pd.DataFrame, classes: list[str], entrants: list[str]) -> pd.DataFrame:
    runs["class"] = pd.Categorical.from_codes(runs["class"], classes)
    runs["algorithm"] = pd.Categorical.from_codes(runs["algorithm"], entrants)
    runs.insert(1, "class", runs.pop("class"))
    return runs.astype(dict.fromkeys(_TEXT, "category"))


def _reference_costs(each: InstanceClass, extremes: Extremes) -> list[dict[str, object]]:
    return [
        {"class": each.name, "instance": instance.name, "content": instance.content}
        | {
            key: np.nan if value is None else value
            for key, value in vars(instance.reference_costs).items()
        }
        | dict(zip(EXTREMES, extremes.get(instance.content, (np.nan, np.nan)), strict=True))
        for instance in sorted(each.test.members.read(), key=lambda instance: instance.name)
    ]
