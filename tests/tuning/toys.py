"""Small spaces and costs to tune."""

import pkgutil
import random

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


def task_of(space, allowance, instances=10, seed=1, start=(), statistic=MEAN):
    return Task(
        space, start, (ReferenceCosts(0),) * instances, allowance, seed, "absolute", statistic
    )


def luck(trial):
    return random.Random(repr((sorted(trial.configuration.items()), *trial[1:])))


def bowl(trial):
    """Least at x = 0.3, whatever else there is."""
    return 1 + (trial.configuration["x"] - 0.3) ** 2 + 0.02 * luck(trial).random()


def tuned(tuner, task, cost=bowl):
    make_tuner = pkgutil.resolve_name(TUNERS[tuner]) if isinstance(tuner, str) else tuner
    return tune(make_tuner, task, lambda trial, cap: lambda: Observation(cost(trial), 1, Status.OK))


def configurations(tuning):
    return [trial.configuration for _, trial, _ in tuning.trials]


def distinct_runs(tuning):
    return len({(frozenset(t.configuration.items()), *t[1:]) for _, t, _ in tuning.trials})
