"""The tuner `screen-and-select`: two-stage selection (Nelson, Swann, Goldsman and Song, 2001)."""

from itertools import islice

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from deadheat.core.runs import Configuration
from deadheat.stats.errors import Floats
from deadheat.tuning.race import ALPHA
from deadheat.tuning.sampling import block_limit, fill_at_random, fresh_blocks, key_of
from deadheat.tuning.scoring import finite_errors_of
from deadheat.tuning.task import ObservedTrials, Task, Trial

FIRST_STAGE_BLOCKS = 10
MAX_CANDIDATES = 1000


class ScreenAndSelect:
    """A tuner that screens random candidates with half its runs, and gives the rest to survivors.

    The paper derives the second stage's size from an indifference zone. Here the allowance fixes
    it, and it is shared out by Rinott's rule: in proportion to each survivor's variance.
    """

    wants_observations = may_run_out = True

    def __init__(self, task: Task) -> None:
        self.task = task
        size = min(MAX_CANDIDATES, max(2, task.allowance // (2 * FIRST_STAGE_BLOCKS)))
        rng = np.random.default_rng(task.seed)
        self.candidates = fill_at_random(task.space, task.start, size, rng)[: task.allowance]
        self.blocks = fresh_blocks(task)
        self.blocks_left = block_limit(task)
        self.numbers = {key_of(each): number for number, each in enumerate(self.candidates)}
        self.results: ObservedTrials = []
        self.owners: list[int] = []
        self.survivors = np.arange(len(self.candidates))
        self.variances = self.means = np.ones(len(self.candidates))

    def ask(self, runs_left: int) -> list[Trial]:
        size = len(self.candidates)
        if size == 1:
            return []
        if not self.results:
            counts = np.full(size, max(1, runs_left // (2 * size)))
        else:
            counts = np.zeros(size, dtype=int)
            shares = np.cumsum(self.variances[self.survivors])
            counts[self.survivors] = np.diff(np.round(runs_left * shares / shares[-1]), prepend=0)
        if self.task.deterministic:  # with no noise, all survivors get the same instances
            counts[self.survivors] = min(counts[self.survivors].mean(), self.blocks_left)
        self.blocks_left -= counts.max()
        trials = []
        for number, block in enumerate(islice(self.blocks, counts.max())):
            owners = np.flatnonzero(counts > number).tolist()
            trials += [Trial(self.candidates[owner], *block) for owner in owners]
        return trials

    def tell(self, results: ObservedTrials) -> None:
        is_first_stage = not self.results
        self.results += results
        self.owners += [self.numbers[key_of(trial.configuration)] for trial, _ in results]
        instances, costs = zip(*((t.instance, run.cost) for t, run in self.results), strict=True)
        errors = finite_errors_of(self.task, instances, costs)
        size = len(self.candidates)
        runs = np.bincount(self.owners, minlength=size)
        self.means = np.where(runs, np.bincount(self.owners, errors, size) / runs.clip(1), np.inf)
        if is_first_stage and runs.min() > 1:
            table = errors[: size * runs.min()].reshape(-1, size)
            variances = table.var(axis=0, ddof=1)
            self.variances = variances + (1e-6 * variances.mean() or 1)
            # Runs are left either way, so a lone survivor must still beat the runner-up.
            self.survivors = np.union1d(np.flatnonzero(screen(table)), self.means.argsort()[:2])

    def best(self) -> Configuration:
        return self.candidates[int(self.survivors[self.means[self.survivors].argmin()])]


def screen(errors: Floats) -> NDArray[np.bool_]:
    """Those of `errors[block, candidate]` that no other beats in a paired t test."""
    blocks, size = errors.shape
    covariance = np.cov(errors, rowvar=False)
    paired = np.add.outer(covariance.diagonal(), covariance.diagonal()) - 2 * covariance
    widths = stdtrit(blocks - 1, 1 - ALPHA / 2 / (size - 1)) * np.sqrt(paired.clip(0) / blocks)
    means = errors.mean(axis=0)
    return np.asarray((np.subtract.outer(means, means) <= widths).all(axis=1))
