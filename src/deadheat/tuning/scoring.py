"""The errors of tuning runs, measured against the given references and those runs alone."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from deadheat.core.measures import ErrorKind, Landmarks
from deadheat.stats.errors import Floats, default_error, run_errors, statistic_of
from deadheat.tuning.task import Task


def errors_of(task: Task, instances: ArrayLike, costs: ArrayLike) -> Floats:
    """The error of each cost. `instances` has the instance of each row of `costs`."""
    instances, costs = np.asarray(instances), np.asarray(costs, dtype=float)
    order = np.argsort(instances, kind="stable")
    groups = np.split(order, np.flatnonzero(np.diff(instances[order])) + 1)
    runs = [(costs[rows].ravel(), task.instances[instances[rows[0]]]) for rows in groups]
    kind = task.error or _best_kind(task, runs)
    errors = np.empty_like(costs)
    for rows, (own, landmarks) in zip(groups, runs, strict=True):
        errors[rows] = run_errors(own, landmarks, kind, task.maximize).reshape(-1, *costs.shape[1:])
    return errors


def finite_errors_of(task: Task, instances: ArrayLike, costs: ArrayLike) -> Floats:
    """For tests on means: an infinite error becomes twice the largest finite one."""
    errors = errors_of(task, instances, costs)
    return errors.clip(max=2 * errors[np.isfinite(errors)].max(initial=0) or 1)


def loss_of(task: Task, errors: Floats) -> float:
    """The experiment's statistic, signed so that less is better."""
    value = statistic_of(errors, task.statistic)
    return -value if task.statistic.kind == "below" else value


def _best_kind(task: Task, runs: list[tuple[Floats, Landmarks]]) -> ErrorKind:
    known = []
    for costs, landmarks in runs:
        given = np.inf if landmarks.reference is None else landmarks.reference
        if (best := min(given, costs.min())) < np.inf:
            known.append(replace(landmarks, reference=best))
    return default_error(known or task.instances, task.maximize)
