"""Simulated experiments of several classes, for calibrating the verdict over all of them."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd
from scipy.special import ndtri

from benchmarks.simulated_runs import TimedWorld, World
from deadheat.stats.evidence import Evidence


@dataclass(frozen=True)
class Classes:
    """A class for each of `worlds`, with final results only.

    Classes that share `tunings`, as under `tuned_on`, or `instances` are cut from one larger draw
    of the first world. The others then give only their numbers of instances and repeats.
    """

    worlds: tuple[World, ...]
    shared: Literal["tunings", "instances"] | None = None
    control: str | None = None

    def evidence(self, seed: int) -> Evidence:
        evidence = in_classes(list(self._parts(seed)), own_instances=self.shared != "instances")
        return replace(evidence, improvements=evidence.improvements[:0])

    def _parts(self, seed):
        first, count = self.worlds[0], len(self.worlds)
        if self.shared == "instances":
            whole = replace(first, runs=first.runs * count).evidence(seed)
            for number in range(count):
                yield whole.of_runs((whole.runs["run"] % count == number).to_numpy())
        elif self.shared == "tunings":
            owner = np.repeat(np.arange(count), [world.instances for world in self.worlds])
            repeats = max(world.repeats for world in self.worlds)
            whole = replace(first, instances=len(owner), repeats=repeats).evidence(seed)
            for number, world in enumerate(self.worlds):
                own = owner[whole.runs["instance"].cat.codes] == number
                yield whole.of_runs(own & (whole.runs["repeat"] < world.repeats).to_numpy())
        else:
            yield from (world.evidence([seed, number]) for number, world in enumerate(self.worlds))


def in_classes(parts: list[Evidence], own_instances: bool = True) -> Evidence:
    """Each part as a class. Without `own_instances`, equal names are the same instance."""
    firsts = np.cumsum([0, *(len(part.runs) for part in parts)])
    runs, improvements, instances = [], [], []
    for number, part in enumerate(parts):
        name = {"class": f"c{number}"}
        runs.append(part.runs.assign(**name))
        improvements.append(part.improvements.assign(row=part.improvements["row"] + firsts[number]))
        content = f"c{number}/" * own_instances + part.instances["instance"]
        instances.append(part.instances.assign(**name, content=content))
    tables = {"runs": runs, "improvements": improvements, "instances": instances}
    return replace(parts[0], **{key: pd.concat(t, ignore_index=True) for key, t in tables.items()})


def sized(world, *instances):
    return tuple(replace(world, instances=each) for each in instances)


PLAIN = World(instances=10, runs=3, interaction=0.5, improvements=1)
TUNED = replace(PLAIN, runs=1, repeats=5, tuning=0.3, interaction=0.2)
TIMED = TimedWorld(runs=3, interaction=0.5, improvements=1)

_ONE_TWENTIETH = ndtri(0.55) * np.sqrt(2) * np.hypot(PLAIN.noise, PLAIN.interaction)
"""The advantage with which a run is the better one 55 times in 100."""

NONE_BETTER_OVERALL = {
    "3 classes of 10 instances": Classes(sized(PLAIN, 10, 10, 10)),
    "Classes of 30, 3 and 1": Classes(sized(PLAIN, 30, 3, 1)),
    "10 classes of one instance": Classes(sized(PLAIN, *[1] * 10)),
    "The same 12 instances in 3 classes": Classes(sized(PLAIN, 12, 12, 12), "instances"),
    "Slightly better on 20 instances, always worse on 2": Classes(
        (
            replace(PLAIN, instances=20, advantage=_ONE_TWENTIETH),
            replace(PLAIN, instances=2, advantage=-10),
        )
    ),
    "1 run against 20, heavy ties": Classes(
        sized(replace(PLAIN, runs=(1, 20), step=2, hardness=0.1, interaction=0), 10, 10)
    ),
    "6 algorithms": Classes(sized(replace(PLAIN, algorithms=6), 10, 10)),
    "6 algorithms, with a control": Classes(
        sized(replace(PLAIN, algorithms=6), 10, 10), control="a0"
    ),
    "Times to solve": Classes(sized(TIMED, 15, 5)),
    "5 tunings on each of 3 classes": Classes(sized(TUNED, 10, 10, 10)),
    "5 tunings that 3 classes share": Classes(sized(TUNED, 10, 10, 10), "tunings"),
    "8 tunings, of which a second class shares 5": Classes(
        (replace(TUNED, repeats=8), TUNED), "tunings"
    ),
}

FIRST_IS_BETTER_OVERALL = {
    "4 classes of 5 instances": Classes(sized(replace(PLAIN, advantage=0.6), 5, 5, 5, 5)),
    "Classes of 30, 3 and 1": Classes(sized(replace(PLAIN, advantage=0.45), 30, 3, 1)),
    "Times to solve, 3 classes of 10": Classes(sized(replace(TIMED, advantage=0.6), 10, 10, 10)),
    "5 tunings on each of 3 classes": Classes(sized(replace(TUNED, advantage=0.5), 10, 10, 10)),
}
