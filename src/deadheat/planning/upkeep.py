"""Keeping the cache true to a plan: what is damaged, in use, or to be made anew."""

import shutil
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from deadheat.experiment.instances import Drawn
from deadheat.planning import keys
from deadheat.planning.plan import Plan
from deadheat.planning.specs import (
    AblationSpec,
    InstancesSpec,
    Job,
    StatisticsSpec,
    TestSpec,
    TuneSpec,
)
from deadheat.report.folder import own_files
from deadheat.store.layout import Layout
from deadheat.store.receipts import receipt_holds


def void_outputs(plan: Plan) -> list[Path]:
    """The outputs that say a job is done when its files are missing or damaged."""
    jobs, report = [job for job in plan.jobs.values() if job is not plan.report], plan.report
    void = [
        j.output for j in jobs if j.output.exists() and not receipt_holds(j.output, plan.layout)
    ]
    if report and report.output.exists():
        folder, (statistics,) = report.output.parent, plan.outputs("statistics")
        is_whole = all((folder / name).exists() for name in own_files(folder))
        if statistics in void or not statistics.exists() or not is_whole:
            void.append(report.output)
    return void


def data_of(job: Job) -> Iterator[Path]:
    """The files and folders that hold what a job has made, journals included."""
    spec, layout = job.spec, job.spec.layout
    if isinstance(spec, AblationSpec):
        yield from (spec.path, layout.tuning_journal(spec.repeats[0].journal))
    elif isinstance(spec, TuneSpec):
        for repeat in spec.repeats:
            yield from (layout.tuning(repeat.key), layout.tuning_journal(repeat.journal))
    elif isinstance(spec, TestSpec):
        yield layout.shard(spec.key)
        members = spec.test.members
        is_known = not isinstance(members, Drawn) or members.is_listed
        for algorithm in (entrant.algorithm for entrant in spec.entrants):
            if not is_known:  # then only a budget that is the same everywhere says where they are
                yield layout.test_journal(
                    keys.of_algorithm(algorithm, spec.budget.usual), ""
                ).parent
            for instance in members.read() if is_known else ():
                key = keys.of_algorithm(algorithm, spec.budget.of(instance))
                yield layout.test_journal(key, instance.content)
    elif isinstance(spec, InstancesSpec):
        yield layout.generated(spec.drawn.stream.digest)
    elif isinstance(spec, StatisticsSpec):
        yield layout.analysis(spec.key)


def forget(forced: Iterable[Job], planned: Collection[Path], layout: Layout) -> None:
    """Delete what the `forced` jobs have made. Jobs that are not `planned` belong to other versions
    of the experiment, and may have copied those runs, so they no longer count as done."""
    jobs = [job for job in forced if job.stage not in ("choices", "report")]
    for path in [path for job in jobs for path in (*data_of(job), job.output, job.file("count"))]:
        shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
    for receipt in layout.cache.glob("jobs/test/*.done") if jobs else ():
        if receipt not in planned:
            receipt.unlink()
