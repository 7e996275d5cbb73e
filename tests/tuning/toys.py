"""Small spaces and costs to tune."""

import math
import pkgutil
import random
from dataclasses import replace

from deadheat.core.expressions import Expression
from deadheat.core.measures import ReferenceCosts, Statistic
from deadheat.core.parameters import Choices, Parameter, Range
from deadheat.core.runs import Status
from deadheat.core.space import Space
from deadheat.tuning.catalog import TUNERS
from deadheat.tuning.loop import tune
from deadheat.tuning.task import Observation, Task

SPENDERS = [name for name in TUNERS if name != "none"]
MEAN = Statistic()


def space_of(*forbidden, when=None, **domains):
    conditions = {name: Expression(text) for name, text in (when or {}).items()}
    parameters = (Parameter(name, domain, conditions.get(name)) for name, domain in domains.items())
    return Space(tuple(parameters), tuple(map(Expression, forbidden)))


PLANE = space_of(x=Range(0, 1), y=Range(0, 1))
THREE_POINTS = space_of(x=Choices((0.9, 0.3, 0.6)))
MIDDLE = {"x": 0.5, "y": 0.5}


class Scripted:
    """A user's tuner that asks for the given rounds."""

    def __init__(self, *rounds, best=MIDDLE, lookahead=0):
        self.rounds, self.choice, self.lookahead = iter(rounds), best, lookahead
        self.told, self.calls = [], ""

    def ask(self, runs_left):
        self.calls += "a"
        return next(self.rounds, [])

    def tell(self, results):
        self.calls += "t"
        self.told.append(results)

    def best(self):
        return self.choice


def task_of(space, allowance, instances=10, seed=1, start=(), statistic=MEAN):
    return Task(
        space, start, (ReferenceCosts(0),) * instances, allowance, seed, "absolute", statistic
    )


def luck(trial):
    return random.Random(repr((sorted(trial.configuration.items()), *trial[1:])))


def bowl(trial):
    """Least at x = 0.3, whatever else there is."""
    return 1 + (trial.configuration["x"] - 0.3) ** 2 + 0.02 * luck(trial).random()


def maker(tuner):
    return pkgutil.resolve_name(TUNERS[tuner]) if isinstance(tuner, str) else tuner


def timed_task(space, effort, cutoff=100, instances=10, seed=1, **more):
    task = task_of(space, int(effort // cutoff), instances, seed)
    cutoffs = (cutoff,) * instances
    return replace(task, objective="time", effort_allowance=effort, cutoffs=cutoffs, **more)


def slope(trial):
    """A time of about 1 at x = 0.3, and of 130 at x = 1."""
    distance = abs(trial.configuration["x"] - 0.3)
    return math.exp(7 * distance + trial.instance / 10 - 0.5 + luck(trial).gauss(0, 0.3))


def timed_run(task, time, trial, cap):
    needed, cutoff = time(trial), task.cutoffs[trial.instance]
    assert cap < cutoff or cap == math.inf
    if needed <= min(cap, cutoff):
        return Observation(needed, needed, Status.OK)
    if cap < cutoff:
        return Observation(cap, cap, Status.OK, capped=True)
    return Observation(task.penalty * cutoff, cutoff, Status.OK)


def timed(tuner, task, time=slope):
    return tune(maker(tuner), task, lambda trial, cap: lambda: timed_run(task, time, trial, cap))


def observations(tuning):
    return [run for _, _, run in tuning.trials]


def tuned(tuner, task, cost=bowl):
    return tune(
        maker(tuner), task, lambda trial, cap: lambda: Observation(cost(trial), 1, Status.OK)
    )


def configurations(tuning):
    return [trial.configuration for _, trial, _ in tuning.trials]


def distinct_runs(tuning):
    return len({(frozenset(t.configuration.items()), *t[1:]) for _, t, _ in tuning.trials})
