"""Deleting what is cached for earlier versions of an experiment."""

from collections.abc import Iterator
from pathlib import Path

from deadheat.experiment.instances import Drawn
from deadheat.planning.plan import Plan
from deadheat.planning.specs import InstancesSpec, TestSpec, TuneSpec
from deadheat.resolving.load import load_experiment
from deadheat.store.journal import drop_failures
from deadheat.store.layout import Layout, read_json


def prune(file: Path, dry_run: bool) -> tuple[int, int]:
    """Returns how many files and bytes are no longer used."""
    experiment = load_experiment(file)
    plans = [
        Plan(experiment),
        *([Plan(experiment.as_pilot())] if experiment.can_be_piloted else []),
    ]
    layout = plans[0].layout
    if not layout.cache.exists():
        return 0, 0
    with layout.lock():
        used = {path for plan in plans for path in _in_use(plan)} | {layout.cache / "files"}
        logs = {f"{job.stage}-{job.digest}" for plan in plans for job in plan.jobs.values()}
        logs.add("report")
        unused = [
            p for p in layout.cache.rglob("*") if p.is_file() and used.isdisjoint((p, *p.parents))
        ]
        unused += [path for path in layout.root.glob("logs/*") if path.stem not in logs]
        size = sum(path.stat().st_size for path in unused)
        if not dry_run:
            for path in unused:
                path.unlink()
            for folder in sorted(layout.cache.rglob("*/"), reverse=True):
                if not any(folder.iterdir()):
                    folder.rmdir()
    return len(unused), size


def forget_failures(file: Path, dry_run: bool) -> int:
    """For failures with a cause outside the experiment. Later stages are made again from the
    journals, so the runs that succeeded are kept."""
    layout = Layout.of(load_experiment(file).name)
    if not layout.cache.exists():
        return 0
    with layout.lock():
        stale = [p for p in layout.cache.glob("tunings/[!.]*") if read_json(p)["failures"]]
        for stage in ("tune", "first_runs", "test", "statistics"):
            stale += layout.cache.glob(f"{stage}/*.*")
        for pilot in (False, True):
            stale += layout.published(pilot).glob(".stamp-*")
        for path in () if dry_run else stale:
            path.unlink()
        journals = layout.cache.glob("journals/*/[!.]*.jsonl")
        return sum(drop_failures(path, dry_run) for path in journals)


def _in_use(plan: Plan) -> Iterator[Path]:
    """Files, and folders all of whose content is in use."""
    layout = plan.layout
    for output, job in plan.jobs.items():
        spec = job.spec
        yield from (output, output.with_suffix(""))
        yield from (layout.spec(job.stage, job.digest), layout.threads(job.stage, job.digest))
        if isinstance(spec, InstancesSpec):
            yield layout.generated(spec.drawn.stream.digest)
        if isinstance(spec, TuneSpec):
            for repeat in spec.repeats:
                yield from (layout.tuning(repeat.digest), layout.tuning_journal(repeat.journal))
        if isinstance(spec, TestSpec):
            members, digests = spec.test.members, [e.algorithm.run_digest for e in spec.entrants]
            if isinstance(members, Drawn) and not members.listing.exists():
                yield from (layout.test_journal(each, "").parent for each in digests)
            else:
                for instance in members.read():
                    yield from (layout.test_journal(each, instance.content) for each in digests)
