"""What a job asks of the machine or the scheduler, from the experiment's own budgets."""

import math
import re
import shutil
import subprocess
from functools import cache
from pathlib import Path

from deadheat.experiment.instances import Given
from deadheat.planning.plan import Plan
from deadheat.planning.specs import Job, TestSpec, TuneSpec
from deadheat.running.contract import BuiltInSolver
from deadheat.running.instances import CACHE_MB

CLUSTER_RACE_THREADS = 8
_SOLVER_MB = 1000
"""For a user's solver where `memory_mb` does not say."""


def local_threads(job: Job, siblings: int, cores: int) -> int:
    """As few as still let the stage's `siblings` jobs fill all cores to the end."""
    if siblings >= 8 * cores:
        return 1
    runs_at_once = _race_width(job.spec) if isinstance(job.spec, TuneSpec) else job.runs
    return min(cores // math.gcd(cores, siblings), runs_at_once)


def cluster_threads(job: Job) -> int:
    if not isinstance(job.spec, TuneSpec):
        return 1
    return min(CLUSTER_RACE_THREADS, _race_width(job.spec), _largest_node())


def minutes(job: Job, plan: Plan, threads: int, attempt: int) -> int:
    runs = job.runs or (len(job.spec.test.members) if isinstance(job.spec, TestSpec) else 0)
    seconds = 1.5 * runs * (plan.seconds_per_run + 0.002) / threads + plan.seconds_per_run
    if job.stage == "statistics":
        seconds = (plan.runs - plan.tuning_runs) * 5e-4
    return math.ceil((seconds / 60 + 10) * attempt)


def megabytes(job: Job, plan: Plan, threads: int, attempt: int) -> int:
    experiment = plan.experiment
    if not isinstance(job.spec, TuneSpec | TestSpec):
        runs = plan.runs - plan.tuning_runs if job.stage == "statistics" else 0
        return (1000 + runs // 200) * attempt
    algorithms = [job.spec.algorithm] if isinstance(job.spec, TuneSpec) else experiment.algorithms
    has_own = not all(isinstance(algorithm.solver, BuiltInSolver) for algorithm in algorithms)
    solver = experiment.rules.budget.memory_mb or (_SOLVER_MB if has_own else 0)
    worker = 400 + 2 * CACHE_MB + solver + 20 * _largest_instance_mb(job.spec)
    # Most retries are for time, and asking for more memory then could outgrow every node.
    return math.ceil(500 + job.runs / 200 + threads * worker)


@cache
def _largest_node() -> int:
    """SLURM accepts a job that is wider than every node, and leaves it waiting for ever."""
    if not shutil.which("sinfo"):
        return CLUSTER_RACE_THREADS
    listed = subprocess.run(["sinfo", "--Node", "-h", "-o", "%c"], capture_output=True).stdout
    return max(map(int, re.findall(rb"\d+", listed)), default=CLUSTER_RACE_THREADS)


def _race_width(spec: TuneSpec) -> int:
    """A race has about 25 rounds, and little more than one of them can run at once."""
    return max(2, spec.allowance // 25)


def _largest_instance_mb(spec: TuneSpec | TestSpec) -> float:
    members = (spec.train if isinstance(spec, TuneSpec) else spec.test).members
    files = (
        [each.path for each in members.instances if each.sha256]
        if isinstance(members, Given)
        else []
    )
    return max((Path(path).stat().st_size for path in files), default=0) / 2**20
