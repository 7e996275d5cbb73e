"""What a job asks of the machine or the scheduler, from the experiment's own budgets."""

import math
import re
import shutil
import subprocess
from functools import cache
from pathlib import Path

from deadheat.core.errors import DeadheatError
from deadheat.experiment.instances import Given
from deadheat.experiment.model import Experiment
from deadheat.planning.specs import FIRST_RUNS, Job, StatisticsSpec, TestSpec, TuneSpec
from deadheat.running.instances import CACHE_MB

CLUSTER_RACE_THREADS = 8
_SOLVER_MB = 1000
"""For a user's solver where `memory_mb` does not say."""


def local_threads(job: Job, siblings: int, cores: int) -> int:
    """As few as still let the stage's `siblings` jobs fill all cores to the end."""
    per_run = _threads_per_run(job)
    slots = max(1, cores // per_run)
    if siblings >= 8 * slots or job.stage == "first_runs":
        return per_run
    runs_at_once = _race_width(job.spec) if isinstance(job.spec, TuneSpec) else job.runs
    return per_run * min(slots // math.gcd(slots, siblings), runs_at_once)


def cluster_threads(job: Job) -> int:
    per_run = _threads_per_run(job)
    if not isinstance(job.spec, TuneSpec):
        return per_run
    slots = int(min(CLUSTER_RACE_THREADS, _largest_node())) // per_run
    return per_run * max(1, min(slots, _race_width(job.spec)))


def minutes(job: Job, threads: int, attempt: int) -> int:
    spec, seconds = job.spec, _analysed_runs(job) * 5e-4
    if isinstance(spec, TuneSpec | TestSpec):
        members = (spec.train if isinstance(spec, TuneSpec) else spec.test).members
        is_known = spec.budget.expression and (isinstance(members, Given) or members.is_listed)
        rule = spec.budget.typical_of(members.read()) if is_known else spec.budget
        runs, each = job.runs or FIRST_RUNS, rule.seconds_per_run
        if isinstance(spec, TuneSpec):
            runs = len(spec.repeats) * spec.allowance.in_runs(rule.usual.amount)
        seconds = 1.5 * runs * (each + 0.002) * _threads_per_run(job) / threads + each
    return math.ceil((seconds / 60 + 10) * attempt)


def megabytes(job: Job, threads: int, attempt: int) -> int:
    if not isinstance(spec := job.spec, TuneSpec | TestSpec):
        return (1000 + _analysed_runs(job) // 200) * attempt
    algorithms = (
        [spec.algorithm] if isinstance(spec, TuneSpec) else [e.algorithm for e in spec.entrants]
    )
    has_own = any(algorithm.is_users for algorithm in algorithms)
    solver = spec.budget.usual.memory_mb or (_SOLVER_MB if has_own else 0)
    worker = 400 + 2 * CACHE_MB + solver + 20 * _largest_instance_mb(spec)
    # Most retries are for time, and asking for more memory then could outgrow every node.
    return math.ceil(500 + job.runs / 200 + max(1, threads // _threads_per_run(job)) * worker)


def check_threads(experiment: Experiment, cores: int | None) -> None:
    """`cores` are those that may be used here, or None for a cluster."""
    most = cores or _largest_node(unknown=math.inf)
    for each in experiment.classes:
        if (threads := max(each.budget.usual.threads, each.tuning_budget.usual.threads)) > most:
            where = f"only {most} are to be had here" if cores else f"the largest node has {most}"
            raise DeadheatError(
                f"{experiment.file}: budget.threads: a run on {each.name} is to have {threads} "
                f"cores, but {where}. Lower it, or run on a larger machine."
            )


def _threads_per_run(job: Job) -> int:
    return job.spec.budget.usual.threads if isinstance(job.spec, TuneSpec | TestSpec) else 1


def _analysed_runs(job: Job) -> int:
    if not isinstance(job.spec, StatisticsSpec):
        return 0
    return job.spec.experiment.planned_test_runs + job.spec.experiment.planned_study_runs


@cache
def _largest_node(unknown: float = CLUSTER_RACE_THREADS) -> float:
    """SLURM accepts a job that is wider than every node, and leaves it waiting for ever."""
    if not shutil.which("sinfo"):
        return unknown
    listed = subprocess.run(["sinfo", "--Node", "-h", "-o", "%c"], capture_output=True).stdout
    return max(map(int, re.findall(rb"\d+", listed)), default=unknown)


def _race_width(spec: TuneSpec) -> int:
    """A race has about 25 rounds, and little more than one of them can run at once."""
    return max(
        2,
        spec.allowance.in_runs(spec.budget.usual.amount) // 25
        if spec.allowance.unit == "runs"
        else 32,
    )


def _largest_instance_mb(spec: TuneSpec | TestSpec) -> float:
    members = (spec.train if isinstance(spec, TuneSpec) else spec.test).members
    files = (
        [each.path for each in members.instances if each.sha256]
        if isinstance(members, Given)
        else []
    )
    return max((Path(path).stat().st_size for path in files), default=0) / 2**20
