"""Deleting what is cached for earlier versions of an experiment, or its failed runs."""

from collections.abc import Iterator
from pathlib import Path

from deadheat.core.errors import DeadheatError
from deadheat.experiment.model import Experiment
from deadheat.planning.plan import Plan
from deadheat.planning.upkeep import data_of
from deadheat.resolving.load import load_experiment
from deadheat.store.homes import experiment_files
from deadheat.store.journal import drop_failures
from deadheat.store.layout import Layout, write_json
from deadheat.store.migration import is_outdated
from deadheat.store.tallies import uncount_failures
from deadheat.store.tunings import is_whole, read_tuning


def prune(file: Path, dry_run: bool, others_too: bool = False) -> tuple[int, int, list[Path]]:
    """Returns how many files and bytes are no longer used, and the other experiment files of the
    same name whose runs were kept."""
    experiment, layout = _load(file, dry_run)
    if not layout.cache.exists():
        return 0, 0, []
    others = [] if others_too else list(_namesakes(experiment, layout))
    with layout.lock():
        used = {layout.cache / "files", layout.used_version(""), layout.cpu_models, layout.outline}
        used |= {path for each in (experiment, *others) for path in _in_use(each)}
        cached = [*layout.cache.rglob("*"), *layout.root.glob("logs/**/*")]
        unused = [p for p in cached if p.is_file() and used.isdisjoint((p, *p.parents))]
        size = sum(path.stat().st_size for path in unused)
        if not dry_run:
            for path in unused:
                path.unlink()
            for folder in sorted(layout.cache.rglob("*/"), reverse=True):
                if not any(folder.iterdir()):
                    folder.rmdir()
            write_json(layout.experiment_files, [str(each.file) for each in (experiment, *others)])
    return len(unused), size, [each.file for each in others]


def forget_failures(file: Path, dry_run: bool) -> int:
    """For failures with a cause outside the experiment. Later stages are made again from the
    journals, so the runs that succeeded are kept."""
    _, layout = _load(file, dry_run)
    if not layout.cache.exists():
        return 0
    with layout.lock():
        tunings = layout.cache.glob("tunings/[!.]*")
        stale = [path for path in tunings if not is_whole(path) or read_tuning(path).failures]
        for stage in ("tune", "ablation", "first_runs", "test", "statistics"):
            stale += layout.cache.glob(f"jobs/{stage}/*.done")
        for path in () if dry_run else stale:
            path.unlink()
        for path in () if dry_run else layout.cache.glob("jobs/*/[!.]*.count"):
            uncount_failures(path)
        return sum(drop_failures(path, dry_run) for path in layout.journals())


def _load(file: Path, dry_run: bool) -> tuple[Experiment, Layout]:
    experiment = load_experiment(file, dry_run)
    layout = Layout.of(experiment.name)
    if is_outdated(layout):
        raise DeadheatError(
            f"{layout.root} is in an earlier format, which -n leaves as it is. "
            f"`deadheat check {file}` upgrades it, and keeps every run."
        )
    return experiment, layout


def _namesakes(experiment: Experiment, layout: Layout) -> Iterator[Experiment]:
    way_out = f"To delete all that {experiment.file} does not use, add --all."
    if not (files := experiment_files(layout)) and layout.journals():
        raise DeadheatError(f"{layout.root} does not say which files made its runs. {way_out}")
    for file in files:
        if file.resolve() == experiment.file.resolve():
            continue
        try:
            other = load_experiment(file, dry_run=True)
            if other.name != experiment.name:
                raise DeadheatError("it has another name now.")
        except DeadheatError as error:
            raise DeadheatError(
                f"{layout.root} also holds runs of {file}, and deadheat cannot tell which: "
                f"{error} {way_out}"
            ) from None
        yield other


def _in_use(experiment: Experiment) -> Iterator[Path]:
    """Files, and folders all of whose content is in use."""
    for each in (experiment, *([experiment.as_pilot()] if experiment.can_be_piloted else [])):
        for job in Plan(each).jobs.values():
            yield from data_of(job)
            yield from (job.file(suffix) for suffix in ("done", "spec", "threads", "count"))
            yield job.spec.layout.log(job.stage, job.name)
