"""The errors of tuning runs, measured against the given references and those runs alone."""

import numpy as np
from numpy.typing import ArrayLike

from deadheat.stats.errors import run_errors, statistic_of
from deadheat.tuning.sampling import Floats
from deadheat.tuning.task import Task


def errors_of(task: Task, instances: ArrayLike, costs: ArrayLike) -> Floats:
    """The error of each cost. `instances` has the instance of each row of `costs`."""
    instances, costs = np.asarray(instances), np.asarray(costs, dtype=float)
    errors = np.empty_like(costs)
    order = np.argsort(instances, kind="stable")
    for rows in np.split(order, np.flatnonzero(np.diff(instances[order])) + 1):
        landmarks = task.instances[instances[rows[0]]]
        found = run_errors(costs[rows].ravel(), landmarks, task.error, task.maximize)
        errors[rows] = found.reshape(-1, *costs.shape[1:])
    return errors


def loss_of(task: Task, errors: Floats) -> float:
    """The experiment's statistic, signed so that less is better."""
    value = statistic_of(errors, task.statistic)
    return -value if task.statistic.kind == "below" else value
