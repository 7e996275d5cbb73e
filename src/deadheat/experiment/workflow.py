"""All that the Snakefile asks of deadheat: paths, sizes, and what to do at the start and end."""

import math
import pickle
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from deadheat.core.errors import DeadheatError
from deadheat.experiment import announcements
from deadheat.experiment.layout import Layout, replacing
from deadheat.experiment.plan import Job, Plan
from deadheat.experiment.progress import say
from deadheat.experiment.reading.load import load_experiment
from deadheat.experiment.specs import TuneSpec

PATTERNS = Layout.of("{experiment}")
_TABLES = ("instances", "tuning", "runs", "summary", "pairwise", "over_time")
PUBLISHED = (
    "report.html",
    "protocol.json",
    "traces.parquet",
    *(f"tables/{t}.csv" for t in _TABLES),
)


class Wiring:
    """A job on a cluster node reads the Snakefile again. It has no plan, and needs only its spec,
    so editing the experiment while jobs are queued cannot change what they do."""

    def __init__(self, snakemake: Any, default_file: Path) -> None:
        self._snakemake = snakemake
        self._plan: Plan | None = None
        if snakemake.remote_exec:
            return
        try:
            self._plan = Plan(load_experiment(_experiment_file(snakemake, default_file)))
        except DeadheatError as error:
            sys.exit(str(error))
        jobs = self._plan.jobs
        self._pending = [job for output, job in jobs.items() if not output.exists()]
        self._lock = FileLock(self._plan.layout.root / ".lock")

    def target(self, stage: str) -> list[str]:
        if not self._plan:
            return []
        # Tuning nothing, or generating nothing, still checks the split.
        return [str(path) for path in self._plan.outputs(stage) or self._plan.outputs("split")]

    @property
    def published(self) -> list[str]:
        """The report's files. The stamp comes first."""
        if not self._plan:
            return [str(PATTERNS.output("report", "none"))]
        return [str(self._plan.stamp), *(str(self._plan.layout.root / name) for name in PUBLISHED)]

    def needs(self, output: str) -> list[str]:
        """A finished job is not made again for the sake of an input that is new or was deleted."""
        if not (job := self._job(output)):
            return []
        is_done = job.spec.output.exists() and job.stage != "report"
        return [str(path) for path in job.needs if not is_done or path.exists()]

    def threads(self, output: str) -> int:
        """As few as still let a stage's jobs fill all cores to the end, and no idle ones."""
        cores = int(self._snakemake.resource_settings.cores or 1)
        if not (job := self._job(output)):
            return cores
        siblings = sum(other.stage == job.stage for other in self._pending)
        if siblings >= 8 * cores:
            return 1
        # A race has about 25 rounds, and little more than one of them can run at once.
        runs_at_once = (
            max(2, job.spec.allowance // 25) if isinstance(job.spec, TuneSpec) else job.runs
        )
        return min(cores // math.gcd(cores, max(siblings, 1)), runs_at_once)

    def spec(self, output: str) -> str:
        job = self._job(output)
        return str(job.spec.layout.spec(job.stage, job.digest)) if job else ""

    def start(self) -> None:
        assert self._plan
        layout = self._plan.layout
        layout.last_error.parent.mkdir(parents=True, exist_ok=True)
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            sys.exit(f"{layout.root} is being run by another snakemake. Wait for it, or stop it.")
        layout.last_error.unlink(missing_ok=True)
        for job in self._plan.jobs.values():
            with replacing(layout.spec(job.stage, job.digest)) as temporary:
                temporary.write_bytes(pickle.dumps(job.spec))
        for line in announcements.opening(self._plan):
            say(line)

    def succeed(self) -> None:
        assert self._plan
        say(f"\n{announcements.closing(self._plan)}")

    def fail(self) -> None:
        assert self._plan
        if (error := self._plan.layout.last_error).exists():
            say(f"\n{self._plan.experiment.file}: {error.read_text()}")

    def _job(self, output: str) -> Job | None:
        return self._plan.jobs.get(Path(output)) if self._plan else None


def _experiment_file(snakemake: Any, default: Path) -> Path:
    files: Sequence[Path] = snakemake.overwrite_configfiles or [default]
    if len(files) > 1 or snakemake.config_settings.config:
        raise DeadheatError(
            "An experiment is one file, so that the file is its whole record. "
            "Give one --configfile, after any targets, and no --config."
        )
    path = Path(files[0]).absolute()
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
