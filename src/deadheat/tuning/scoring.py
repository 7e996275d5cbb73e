"""The errors of tuning runs, measured against the given references and those runs alone."""

import numpy as np
from numpy.typing import ArrayLike

from deadheat.stats.errors import Floats, as_loss, default_error, run_errors, statistic_of
from deadheat.tuning.task import Observation, ObservedTrials, Task


def errors_of(task: Task, instances: ArrayLike, costs: ArrayLike) -> Floats:
    """The error of each cost. `instances` has the instance of each row of `costs`."""
    instances, costs = np.asarray(instances), np.asarray(costs, dtype=float)
    if task.objective == "time":
        return costs
    order = np.argsort(instances, kind="stable")
    groups = np.split(order, np.flatnonzero(np.diff(instances[order])) + 1)
    runs = [(costs[rows].ravel(), task.instances[instances[rows[0]]]) for rows in groups]
    lowest = (float(own.min()) for own, _ in runs)
    kind = task.error or default_error([known for _, known in runs], lowest, task.maximize)
    errors = np.empty_like(costs)
    for rows, (own, reference_costs) in zip(groups, runs, strict=True):
        errors[rows] = run_errors(own, reference_costs, kind, task.maximize).reshape(
            -1, *costs.shape[1:]
        )
    return errors


def finite_errors_of(task: Task, instances: ArrayLike, costs: ArrayLike) -> Floats:
    """For tests on means: an infinite error becomes twice the largest finite one."""
    errors = errors_of(task, instances, costs)
    return errors.clip(max=2 * errors[np.isfinite(errors)].max(initial=0) or 1)


def loss_of(task: Task, errors: Floats) -> float:
    """The experiment's statistic, signed so that less is better."""
    return as_loss(statistic_of(errors, task.statistic), task.statistic.kind)


def order_of(task: Task, instances: list[int], costs: Floats) -> list[int]:
    """The columns of `costs[block, configuration]`, best first by the experiment's statistic."""
    losses = [loss_of(task, own) for own in errors_of(task, instances, costs).T]
    # Losses tie where no run is below the threshold, or where each candidate has a failure.
    means = finite_errors_of(task, instances, costs).mean(axis=0)
    return list(np.lexsort([means, np.isinf(costs).sum(axis=0), losses]).tolist())


def whole_blocks(results: ObservedTrials, size: int) -> tuple[list[int], list[list[Observation]]]:
    """The instances and runs of a round's blocks of `size`, up to one that was cut short."""
    instances, table = [], []
    for first in range(0, len(results) - size + 1, size):
        trials, runs = zip(*results[first : first + size], strict=True)
        if trials[0][1:] != trials[-1][1:]:
            break
        instances.append(trials[0].instance)
        table.append(list(runs))
    return instances, table


def costs_of(table: list[list[Observation]]) -> Floats:
    return np.array([[run.cost for run in block] for block in table], dtype=float)
