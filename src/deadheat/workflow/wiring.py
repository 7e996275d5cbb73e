"""All that the Snakefile asks of deadheat: paths, sizes, and what to do at the start and end."""

import logging
import os
import pickle
import sys
from collections import Counter
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from deadheat.core.errors import DeadheatError, suggest
from deadheat.core.files import write_file
from deadheat.experiment.model import Experiment
from deadheat.planning import resources
from deadheat.planning.plan import Plan
from deadheat.planning.specs import Job
from deadheat.resolving.load import load_experiment
from deadheat.store.layout import EXPERIMENT_VARIABLE, Layout
from deadheat.terminal import announcements
from deadheat.terminal.progress import Monitor, say

PATTERNS = Layout.of("{experiment}")
TARGETS = ("instances", "split", "tune", "pilot", "test", "all")

_TABLES = ("instances", "tuning", "runs", "summary", "pairwise", "over_time")
_PUBLISHED = (
    "report.html",
    "protocol.json",
    "traces.parquet",
    *(f"tables/{t}.csv" for t in _TABLES),
)


def wire(snakemake: Any, default_file: Path) -> "Wiring | NodeWiring":
    if snakemake.remote_exec:
        return NodeWiring()
    if any(method.name == "CONDA" for method in snakemake.deployment_settings.deployment_method):
        sys.exit(
            "Jobs must run the code that planned them. Activate its environment, not --sdm conda."
        )
    try:
        return Wiring(snakemake, load_experiment(_experiment_file(snakemake, default_file)))
    except (DeadheatError, OSError) as error:
        sys.exit(str(error))


def refuse_target(word: str) -> NoReturn:
    same_letters = [each for each in TARGETS if sorted(each) == sorted(word)]
    sys.exit(f"There is no target {word!r}. {suggest(word, same_letters or TARGETS)}")


class Report(NamedTuple):
    files: list[str]
    spec: str
    log: str

    @classmethod
    def of(cls, plan: Plan) -> "Report":
        files = [plan.stamp, *(plan.stamp.parent / name for name in _PUBLISHED)]
        spec = plan.layout.spec("report", plan.jobs[plan.stamp].digest)
        return cls(list(map(str, files)), str(spec), str(plan.layout.root / "logs" / "report.log"))

    @classmethod
    def never(cls, pilot: bool) -> "Report":
        """For a rule that nothing will ask for."""
        return cls([str(Layout.of("none").stamp("0", pilot))], "", "report.log")


class Wiring:
    """A pilot has a plan of its own, in which no job knows of a test instance."""

    def __init__(self, snakemake: Any, experiment: Experiment) -> None:
        self._snakemake, self._real = snakemake, Plan(experiment)
        self.report = Report.of(self._real)
        self.pilot_report = Report.never(pilot=True)
        if experiment.can_be_piloted:
            self.pilot_report = Report.of(Plan(experiment.as_pilot()))

    @cached_property
    def _plan(self) -> Plan:
        """Snakemake says what its targets are only after it has read the Snakefile."""
        asked, pilot = self._snakemake.dag_settings, {"pilot", *self.pilot_report.files}
        if pilot.isdisjoint({*asked.targets, *asked.forcerun, *asked.until}):
            return self._real
        if others := set(asked.targets) - pilot:
            sys.exit(f"`pilot` runs on its own. Leave out `{others.pop()}`.")
        try:
            return Plan(self._real.experiment.as_pilot())
        except DeadheatError as error:
            sys.exit(str(error))

    @cached_property
    def _pending(self) -> Counter[str]:
        return Counter(job.stage for path, job in self._plan.jobs.items() if not path.exists())

    def target(self, stage: str) -> list[str]:
        """With nothing to generate or to tune, the split is still checked."""
        if stage == "report":
            return Report.of(self._plan).files
        return [str(path) for path in self._plan.outputs(stage) or self._plan.outputs("split")]

    def needs(self, output: str) -> list[str]:
        """A finished job is not made again for the sake of an input that is new or was deleted."""
        job = self._job(output)
        is_done = job.spec.output.exists() and job.stage != "report"
        return [str(path) for path in job.needs if not is_done or path.exists()]

    def threads(self, output: str) -> int:
        job = self._job(output)
        if self._snakemake.non_local_exec:
            return resources.cluster_threads(job)
        return resources.local_threads(job, self._pending[job.stage] or 1, self._snakemake.cores)

    def minutes(self, output: str, threads: int, attempt: int) -> int:
        return resources.minutes(self._job(output), self._plan, threads, attempt)

    def megabytes(self, output: str, threads: int, attempt: int) -> int:
        return resources.megabytes(self._job(output), self._plan, threads, attempt)

    def start(self) -> None:
        layout = self._plan.layout
        try:
            self._lock = layout.lock()
        except DeadheatError as error:
            sys.exit(str(error))
        layout.last_error.parent.mkdir(exist_ok=True)
        layout.last_error.unlink(missing_ok=True)
        due = [
            (self._job(j.output[0]), j.threads)
            for j in self._snakemake.dag.needrun_jobs()
            if j.output
        ]
        for job, threads in due:
            write_file(layout.spec(job.stage, job.digest), pickle.dumps(job.spec))
            layout.threads(job.stage, job.digest).write_text(str(threads))
        for line in announcements.opening(self._plan):
            say(line)
        if not self._snakemake.output_settings.verbose:
            logging.getLogger("snakemake.logging").addFilter(self._is_news)
        self._monitor = Monitor([job for job, _ in due])

    def succeed(self) -> None:
        self._monitor.stop()
        say(f"\n{announcements.closing(self._plan)}")

    def fail(self) -> None:
        self._monitor.stop()
        say(f"\n{announcements.failure(self._plan)}")

    def _is_news(self, record: logging.LogRecord) -> bool:
        """deadheat tells of progress itself, and of any error that it can explain."""
        if record.levelno < logging.WARNING:
            return "submitted" in record.getMessage()
        return not self._plan.layout.last_error.exists()

    def _job(self, output: str) -> Job:
        return self._plan.jobs[Path(output)]


class NodeWiring:
    """A job on a cluster node reads the Snakefile again. It makes no plan and needs only its
    spec, so editing the experiment while jobs are queued cannot change what they do."""

    report, pilot_report = Report.never(pilot=False), Report.never(pilot=True)

    def target(self, stage: str) -> list[str]:
        return []

    def needs(self, output: str) -> list[str]:
        return []

    def threads(self, output: str) -> int:
        path = Path(output)
        return int(Layout(path.parents[2]).threads(path.parent.name, path.stem).read_text())


def _experiment_file(snakemake: Any, default: Path) -> Path:
    told = [os.environ.pop(EXPERIMENT_VARIABLE)] if EXPERIMENT_VARIABLE in os.environ else []
    files = [*told, *snakemake.overwrite_configfiles] or [default]
    if len(files) > 1 or snakemake.config_settings.config:
        raise DeadheatError(
            "An experiment is one file, so that the file is its whole record. "
            "Give one --configfile, after any targets, and no --config."
        )
    path = Path(files[0]).absolute()
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
