"""The lowest and highest cost of all of a report's runs on each instance.

The comparison, the studies and the tunings are all measured against them, so that a run has one
error wherever it is shown.
"""

import math
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from deadheat.planning.specs import ChoicesSpec, StatisticsSpec
from deadheat.store.layout import read_json, write_json
from deadheat.store.shards import read_columns
from deadheat.store.tunings import read_tuning

Extremes = dict[str, tuple[float, float]]
"""By an instance's content. One on which no run had a solution is left out."""


def cost_extremes(spec: StatisticsSpec) -> Extremes:
    return _extremes(chain(_test_costs(spec), _tuning_costs(spec)))


def tuning_extremes(spec: ChoicesSpec) -> Extremes:
    return _extremes(_tuning_costs(spec))


def _extremes(costs: Iterator[tuple[str, float]]) -> Extremes:
    extremes: Extremes = {}
    for content, cost in costs:
        if cost < math.inf:
            lowest, highest = extremes.get(content, (cost, cost))
            extremes[content] = min(lowest, cost), max(highest, cost)
    return extremes


def save_extremes(extremes: Extremes, folder: Path) -> None:
    write_json(folder / "extremes.json", extremes)


def load_extremes(folder: Path) -> Extremes:
    return dict(read_json(folder / "extremes.json"))


def _test_costs(spec: StatisticsSpec) -> Iterator[tuple[str, float]]:
    for results in spec.results:
        for contest in results.contests:
            for shard in contest.shards:
                runs = read_columns(shard, ["instance", "cost"])
                ends = runs[runs["cost"] < math.inf].groupby("instance")["cost"].agg(["min", "max"])
                yield from (*ends["min"].items(), *ends["max"].items())


def _tuning_costs(spec: ChoicesSpec) -> Iterator[tuple[str, float]]:
    """Under the time objective, a race holds times instead."""
    experiment = spec.experiment
    if experiment.rules.objective == "time":
        return
    for each, results in zip(experiment.classes, spec.results, strict=True):
        train = experiment.training_class(each).train.members.read()
        for _, tuning in results.tunings:
            race = read_tuning(spec.layout.tuning(tuning)).race
            contents = (train[place].content for place in race.instance)
            yield from zip(contents, race.final_cost or race.cost, strict=True)
