"""What a job asks of the machine or the scheduler, from the experiment's own budgets."""

import math
from collections.abc import Sequence
from pathlib import Path

from deadheat.core.errors import DeadheatError
from deadheat.experiment.budgets import BudgetRule
from deadheat.experiment.instances import Drawn, Given
from deadheat.experiment.model import Experiment
from deadheat.planning.specs import FIRST_RUNS, Job, StatisticsSpec, TestSpec, TuneSpec
from deadheat.running.instances import CACHE_MB

_SOLVER_MB = 1000
"""For a user's solver where `memory_mb` does not say."""
_TEST_WIDTH, _TEST_SECONDS = 16, 600
"""On a cluster, a test job is widened up to the one, for as long as it still takes the other."""
_START_SECONDS = 30


def local_threads(job: Job, lengths: Sequence[float], cores: int) -> int:
    """As few as still let the stage's jobs, of these `lengths`, fill all cores to the end."""
    per_run = threads_per_run(job)
    if job.stage == "first_runs":
        return per_run
    slots, lengths = max(1, cores // per_run), lengths or [1.0]
    width = slots // _side_by_side(lengths, slots)
    most = _race_width(job.spec) if isinstance(job.spec, TuneSpec) else max(1, job.runs)
    if width > most:  # two jobs on half the cores each do more than one on a little over half
        width = min(most, slots // min(math.ceil(slots / most), len(lengths)))
    return per_run * width


def _side_by_side(lengths: Sequence[float], slots: int) -> int:
    """The most jobs at once that share the slots evenly, and end together or are so many that the
    last one hardly matters. Snakemake starts them in any order."""
    longest, total = max(lengths), sum(lengths)
    are_alike = longest <= 1.05 * min(lengths)
    return max(
        many
        for many in range(1, slots + 1)
        if slots % many == 0
        and (many == 1 or total >= 8 * many * longest or (are_alike and len(lengths) % many == 0))
    )


def threads_per_run(job: Job) -> int:
    return job.spec.budget.usual.threads if isinstance(job.spec, TuneSpec | TestSpec) else 1


def most_runs_at_once(job: Job) -> int:
    """On a cluster."""
    if isinstance(job.spec, TuneSpec):
        return _race_width(job.spec)
    worth_it = core_seconds(job) / threads_per_run(job) // _TEST_SECONDS
    return int(max(1, min(_TEST_WIDTH, job.runs, worth_it)))


def core_seconds(job: Job) -> float:
    """For how long a job keeps its cores busy, summed over them."""
    if not isinstance(spec := job.spec, TuneSpec | TestSpec):
        return 1 + _analysed_runs(job) * 5e-4
    rule, runs = _typical_budget(spec), job.runs or FIRST_RUNS
    if isinstance(spec, TuneSpec):
        runs = len(spec.repeats) * spec.allowance.in_runs(rule.usual.amount)
    return max(1, runs) * (rule.seconds_per_run + 0.002) * threads_per_run(job)


def minutes(job: Job, threads: int) -> int:
    spec = job.spec
    last_run = _typical_budget(spec).seconds_per_run if isinstance(spec, TuneSpec | TestSpec) else 0
    return math.ceil((1.5 * core_seconds(job) / threads + last_run) / 60 + 10)


def megabytes(job: Job, threads: int, attempt: int) -> int:
    base, each = memory_needs(job)
    # A job of runs is mostly tried again for time, and more memory could outgrow every node.
    growth = 1 if isinstance(job.spec, TuneSpec | TestSpec) else max(1, attempt)
    return math.ceil(base + max(1, threads // threads_per_run(job)) * each) * growth


def memory_needs(job: Job) -> tuple[float, float]:
    """Megabytes for the job itself, and for each run that it makes at once."""
    if not isinstance(spec := job.spec, TuneSpec | TestSpec):
        return _analysed_runs(job) // 200, 1000
    algorithms = (
        [spec.algorithm] if isinstance(spec, TuneSpec) else [e.algorithm for e in spec.entrants]
    )
    has_own = any(algorithm.is_users for algorithm in algorithms)
    solver = spec.budget.usual.memory_mb or (_SOLVER_MB if has_own else 0)
    return 500 + job.runs / 200, 400 + 2 * CACHE_MB + solver + 20 * _largest_instance_mb(spec)


def check_threads(experiment: Experiment, cores: int) -> None:
    """`cores` are those that may be used here."""
    for each in experiment.classes:
        if (threads := max(each.budget.usual.threads, each.tuning_budget.usual.threads)) > cores:
            raise DeadheatError(
                f"{experiment.file}: budget.threads: a run on {each.name} is to have {threads} "
                f"cores, but only {cores} are to be had here. Lower it, or run on a larger machine."
            )


def check_fits(job: Job, partition: str, cores: int, most_minutes: float) -> None:
    """That one run fits on a node of so many `cores`, and into one job. A run cannot be resumed."""
    if not isinstance(spec := job.spec, TuneSpec | TestSpec):
        return
    budget, way_out = spec.budget.usual, "Lower it, or name another `slurm_partition`."
    if budget.threads > cores:
        raise DeadheatError(
            f"budget.threads: a run of {spec.subject} is to have {budget.threads} cores, but the "
            f"largest node of the partition {partition} has {cores}. {way_out}"
        )
    instances = _members(spec).read() if _varies(spec) else []
    longest = max((spec.budget.of(each).seconds for each in instances), default=budget.seconds)
    least = longest / (budget.threads if budget.effort == "cpu_seconds" else 1)
    if budget.effort != "work" and least + _START_SECONDS > 60 * most_minutes:
        raise DeadheatError(
            f"budget.{budget.effort}: a run of {spec.subject} may take {longest:g} s, but the "
            f"partition {partition} ends a job after {most_minutes:g} min. {way_out}"
        )


def _members(spec: TuneSpec | TestSpec) -> Given | Drawn:
    return (spec.train if isinstance(spec, TuneSpec) else spec.test).members


def _varies(spec: TuneSpec | TestSpec) -> bool:
    """Whether the budget differs among instances that can be looked at by now."""
    members = _members(spec)
    return bool(spec.budget.expression) and (isinstance(members, Given) or members.is_listed)


def _typical_budget(spec: TuneSpec | TestSpec) -> BudgetRule:
    return spec.budget.typical_of(_members(spec).read()) if _varies(spec) else spec.budget


def _analysed_runs(job: Job) -> int:
    if not isinstance(job.spec, StatisticsSpec):
        return 0
    return job.spec.experiment.planned_test_runs + job.spec.experiment.planned_study_runs


def _race_width(spec: TuneSpec) -> int:
    """A race has about 25 rounds, and little more than one of them can run at once. Under an
    allowance of effort, most runs may be far shorter than their budget."""
    rounds_worth = spec.allowance.in_runs(spec.budget.usual.amount) // 25
    return max(2 if spec.allowance.unit == "runs" else 32, rounds_worth)


def _largest_instance_mb(spec: TuneSpec | TestSpec) -> float:
    given = members.instances if isinstance(members := _members(spec), Given) else ()
    return max((Path(each.path).stat().st_size for each in given if each.sha256), default=0) / 2**20
