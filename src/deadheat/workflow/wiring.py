"""All that the Snakefile asks of deadheat: each rule's paths and sizes."""

import re
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from deadheat.core.errors import DeadheatError
from deadheat.core.text import say
from deadheat.experiment.model import Experiment
from deadheat.planning import resources
from deadheat.planning.plan import Plan
from deadheat.planning.specs import Job
from deadheat.planning.upkeep import void_outputs
from deadheat.resolving.archives import NotFetched
from deadheat.running.cores import usable_cores
from deadheat.store.layout import Layout
from deadheat.workflow.launch import TARGETS
from deadheat.workflow.session import Session
from deadheat.workflow.source import read_experiment

PATTERNS = Layout.of("{experiment}")

_TABLES = ("instances", "tuning", "runs", "summary", "pairwise", "over_time")
_PUBLISHED = (
    "report.html",
    "protocol.json",
    "traces.parquet",
    *(f"tables/{t}.csv" for t in _TABLES),
)
_WIRINGS: dict[int, dict[str, "Wiring"]] = {}
"""By workflow and experiment, since Snakemake reads a module again for each `use rule`."""


def wire(snakemake: Any, config: Mapping[str, Any], default_file: Path) -> "Wiring | NodeWiring":
    if snakemake.remote_exec:
        return NodeWiring()
    try:
        experiment = read_experiment(snakemake, config, default_file)
        wirings = _WIRINGS.setdefault(id(snakemake), {})
        if experiment.name not in wirings:
            wirings[experiment.name] = Wiring(snakemake, experiment)
        if wirings[experiment.name].experiment != experiment:
            raise DeadheatError(f"Two experiments are called {experiment.name}. Rename one.")
        return wirings[experiment.name]
    except NotFetched as error:
        say(str(error))
        sys.exit(0)
    except (DeadheatError, OSError) as error:
        sys.exit(str(error))


class Report(NamedTuple):
    """The paths of a rule that publishes. They are fixed, so that other rules can ask for them."""

    files: list[str]
    spec: str = ""
    log: str = "report.log"

    @classmethod
    def of(cls, plan: Plan) -> "Report":
        if (job := plan.report) is None:
            return cls.never(plan.experiment.name, plan.experiment.pilot)
        files = [job.output, *(job.output.parent / name for name in _PUBLISHED)]
        log = plan.layout.log(job.stage, job.name)
        return cls(list(map(str, files)), str(job.file("spec")), str(log))

    @classmethod
    def never(cls, name: str, pilot: bool) -> "Report":
        """For a rule that nothing will ask for."""
        return cls([str(Layout.of(name).stamp("0", pilot))])


class Wiring:
    """One experiment's rules. A pilot has a plan of its own, which knows of no test instance."""

    def __init__(self, snakemake: Any, experiment: Experiment) -> None:
        self._snakemake, self.experiment = snakemake, experiment
        self._real = Plan(experiment)
        self._pilot = Plan(experiment.as_pilot()) if experiment.can_be_piloted else None
        self._plans = [self._real, *filter(None, [self._pilot])]
        self._session = Session(snakemake, self._plans)
        self._has_checked = False
        self._lengths: dict[str, list[float]] = {}
        self.constraints = {"experiment": re.escape(experiment.name), "job": "[^/]+"}
        self.report = Report.of(self._real)
        self.pilot_report = (
            Report.of(self._pilot) if self._pilot else Report.never(experiment.name, True)
        )
        _keep_to_quota(snakemake)
        if not snakemake.output_settings.dryrun:
            self._repair()

    def target(self, name: str) -> list[str]:
        """With nothing to generate or to test, the split is still checked."""
        plan = self._session.ask(self._pilot_plan() if name == "pilot" else self._real)
        if name in ("pilot", "all") and plan.report:
            return Report.of(plan).files
        if name in ("tune", "all"):
            return [str(plan.choices.output)]
        return [str(path) for path in plan.outputs(name) or plan.outputs("split")]

    def needs(self, output: str) -> list[str]:
        """A finished job is not made again for the sake of an input that is new or was deleted."""
        if not self._has_checked:
            self._check_threads()
        job = self._job(output)
        is_done = job.output.exists() and job.stage != "report" and not self._is_forced
        return [str(path) for path in job.needs if not is_done or path.exists()]

    def threads(self, output: str, rule: str) -> int:
        job = self._job(output)
        if self._snakemake.non_local_exec:
            return self._session.cluster.threads(job, rule)
        if job.stage not in self._lengths:
            pending = self._session.pending(job.stage)
            self._lengths[job.stage] = list(map(resources.core_seconds, pending))
        return resources.local_threads(job, self._lengths[job.stage], self._snakemake.cores)

    def minutes(self, output: str, rule: str, threads: int, attempt: int) -> int:
        job = self._job(output)
        if self._snakemake.non_local_exec:
            return self._session.cluster.minutes(job, rule, threads, attempt)
        return resources.minutes(job, threads)

    def megabytes(self, output: str, rule: str, threads: int, attempt: int) -> int:
        job = self._job(output)
        if self._snakemake.non_local_exec:
            return self._session.cluster.megabytes(job, rule, threads, attempt)
        return resources.megabytes(job, threads, attempt)

    def _check_threads(self) -> None:
        """Snakemake says where jobs will run only after it has read the Snakefile."""
        self._has_checked = True
        cores = min(self._snakemake.resource_settings.cores or sys.maxsize, usable_cores())
        try:
            if not self._snakemake.non_local_exec and not self._snakemake.dryrun:
                resources.check_threads(self.experiment, cores)
        except DeadheatError as error:
            sys.exit(str(error))

    def _repair(self) -> None:
        if void := [path for plan in self._plans for path in void_outputs(plan)]:
            with self._real.layout.lock():
                for path in void:
                    path.unlink(missing_ok=True)

    def _pilot_plan(self) -> Plan:
        if others := set(self._snakemake.dag_settings.targets).intersection(TARGETS) - {"pilot"}:
            sys.exit(f"`pilot` runs on its own. Leave out `{others.pop()}`.")
        try:
            return self._pilot or Plan(self.experiment.as_pilot())
        except DeadheatError as error:
            sys.exit(str(error))

    @property
    def _is_forced(self) -> bool:
        return bool(self._snakemake.dag_settings.forceall)

    def _job(self, output: str) -> Job:
        """Both plans have the tunings. They wait for the split of the plan that was asked for."""
        for plan in (*self._session.asked, *self._plans):
            if Path(output) in plan.jobs:
                return self._session.ask(plan).jobs[Path(output)]
        sys.exit(f"{output} is no file of this version of {self.experiment.name}.")


class NodeWiring:
    """A job on a cluster node reads the Snakefile again. It makes no plan and needs only its
    spec, so editing the experiment while jobs are queued cannot change what they do."""

    report, pilot_report = Report.never("none", pilot=False), Report.never("none", pilot=True)

    def __init__(self) -> None:
        self.constraints = {"experiment": "[^/]+", "job": "[^/]+"}

    def target(self, name: str) -> list[str]:
        return []

    def needs(self, output: str) -> list[str]:
        return []

    def threads(self, output: str, rule: str) -> int:
        return int(Path(output).with_suffix(".threads").read_text())


def _keep_to_quota(snakemake: Any) -> None:
    """Snakemake's `--cores all` sees the affinity, but not the quota of a control group."""
    from snakemake.utils import available_cpu_count

    is_all = snakemake.resource_settings.cores == available_cpu_count()
    is_typed = any(re.match(r"(-c|--cores|-j|--jobs)(=?\d+)?$", word) for word in sys.argv)
    if is_all and not is_typed and available_cpu_count() > usable_cores():
        snakemake.register_resource("_cores", usable_cores())
