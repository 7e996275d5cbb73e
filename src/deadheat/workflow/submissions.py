"""Seeing an experiment's jobs through a cluster's queue.

Snakemake has no hook between its scheduler and an executor, and counts all failures of a job alike.
So three methods of the executor's public interface are wrapped.
"""

import asyncio
import os
from collections.abc import AsyncIterator, Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from snakemake_interface_executor_plugins.executors.base import SubmittedJobInfo

from deadheat.core.text import say
from deadheat.planning.specs import Job
from deadheat.planning.upkeep import data_of
from deadheat.workflow import slurm
from deadheat.workflow.cluster import OTHER_CLUSTER, Cluster

MOST_TURNS = 10
"""How often a job may land on the wrong CPU model. On SLURM it is steered, and needs 3 at most."""
_LONGEST_PAUSE = 60


class Submissions:
    """`jobs` are ours, by Snakemake's. Those of `resumable` that a killed Snakemake left in the
    queue are waited for, in place of being submitted again."""

    def __init__(
        self, executor: Any, cluster: Cluster, jobs: Mapping[Any, Job], resumable: Collection[Any]
    ) -> None:
        self._executor, self._cluster, self._jobs = executor, cluster, jobs
        self._journalled: dict[Path, int] = {}
        self.left_over = self._in_queue(resumable) if cluster.is_slurm else {}
        self._submit, executor.run_jobs = executor.run_jobs, self._run_jobs
        self._fail, executor.report_job_error = executor.report_job_error, self._report_job_error
        options = executor.workflow.executor_settings
        if cluster.is_slurm and getattr(options, "status_command", "") == "squeue":
            self._pause = self._first_pause = options.init_seconds_before_status_checks
            self._check, executor.check_active_jobs = executor.check_active_jobs, self._check_jobs

    def _run_jobs(self, ready: list[Any]) -> None:
        old = [each for each in ready if self.left_over.pop(each, None)]
        adopted = self._in_queue(old) if old else {}
        for each in filter(self._jobs.__contains__, ready):
            job = self._jobs[each]
            self._journalled[job.output] = _journal_bytes(job)
            if each in adopted:
                say(f"{_label(job)} is still in the queue, as SLURM job {adopted[each]}.")
                info = SubmittedJobInfo(each, external_jobid=adopted[each], aux={})
                self._executor.report_job_submission(info)
            else:
                job.file("threads").write_text(str(each.threads))
                job.file("unlike").unlink(missing_ok=True)
                self._fit_to_partition(each, job)
        if new := [each for each in ready if each not in adopted]:
            self._submit(new)

    def _fit_to_partition(self, each: Any, job: Job) -> None:
        """Here, and not in the rule, so that it holds whatever resources the user has set."""
        asked, partition = each.resources, self._cluster.placement(job, each.name).partition
        if asked.get("runtime", 0) > partition.minutes:
            asked.runtime = int(partition.minutes)
        nodes = self._cluster.nodes(job, each.name)
        allowed = {node.name for node in nodes if node.cores >= each.threads}
        if allowed and nodes != partition.nodes:
            extra = str(asked.get("slurm_extra") or "")
            asked.slurm_extra = slurm.excluding(extra, allowed, partition.name)

    def _report_job_error(self, info: Any, *words: Any, **options: Any) -> None:
        if (job := self._jobs.get(info.job)) and self._goes_on(job):
            info.job.attempt = 0  # so the next is a first attempt, whatever --retries is
            self._executor.workflow.scheduler.error_callback(info.job)
        else:
            self._fail(info, *words, **options)

    def _goes_on(self, job: Job) -> bool:
        """Whether a job that did not finish made progress, or was only on the wrong node."""
        if (unlike := job.file("unlike")).exists():
            self._cluster.turned_back[job.output] += 1
            if self._cluster.turned_back[job.output] <= MOST_TURNS:
                say(f"{unlike.read_text()} It is queued again.")
                return True
            way_out = "Keep the rule `race` to one kind of node, in the executor's resources."
            job.spec.layout.last_error.write_text(f"{unlike.read_text()} {way_out}")
        elif _journal_bytes(job) > self._journalled.get(job.output, 0):
            self._cluster.continued[job.output] += 1
            say(f"{_label(job)} made runs but ended unfinished, and goes on in a further one.")
            return True
        return False

    async def _check_jobs(self, active: list[Any]) -> AsyncIterator[Any]:
        """The plugin's own check waits for ever for a job that SLURM has forgotten, and loses all
        jobs when SLURM does not answer."""
        far = [i for i in active if any(map(i.job.resources.get, OTHER_CLUSTER))]
        async for info in self._check(far):
            yield info
        queue = await asyncio.to_thread(slurm.queue) if active else None
        self._pause = min(self._pause + 5, _LONGEST_PAUSE) if active else self._first_pause
        for info in (each for each in active if each not in far):
            queued = (queue or {}).get(info.external_jobid)
            if queue is None or (queued and not queued.has_ended):
                yield info
                continue
            self._pause, log = self._first_pause, (info.aux or {}).get("slurm_logfile")
            if queued.state == "COMPLETED" if queued else _has_outputs(info.job):
                self._executor.report_job_success(info)
                if log and not self._executor.workflow.executor_settings.keep_successful_logs:
                    Path(log).unlink(missing_ok=True)
            else:
                how = f"as {queued.state}" if queued else "unfinished, and SLURM has forgotten how"
                news = f"SLURM job {info.external_jobid} ended {how}. "
                self._executor.report_job_error(info, msg=news, aux_logs=[str(log)] * bool(log))
        self._executor.next_seconds_between_status_checks = self._pause

    def _in_queue(self, wanted: Collection[Any]) -> dict[Any, str]:
        """The plugin writes a job's rule and wildcards into its comment."""
        folder = Path(self._executor.workflow.workdir_init).resolve()
        ids = {
            queued.comment: number
            for number, queued in (slurm.queue() or {}).items()
            if not queued.has_ended and Path(os.path.realpath(queued.folder)) == folder
        }
        comments = {e: f"rule_{e.name}_wildcards_{'_'.join(e.wildcards)}" for e in wanted}
        return {each: ids[comment] for each, comment in comments.items() if comment in ids}


def _label(job: Job) -> str:
    return f"The {job.stage} job" + f" of {job.subject}" * bool(job.subject)


def _has_outputs(job: Any) -> bool:
    return all(Path(path).exists() for path in job.output)


def _journal_bytes(job: Job) -> int:
    """Opening a file makes NFS ask its server for the size."""
    total = 0
    for path in data_of(job):
        with suppress(OSError), path.open("rb") as file:
            total += file.seek(0, os.SEEK_END)
    return total
