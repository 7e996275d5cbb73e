"""What happens when Snakemake starts an experiment's jobs, and when they have ended."""

import logging
import pickle
import sys
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from deadheat.core.errors import DeadheatError, located
from deadheat.core.files import write_file
from deadheat.core.text import say
from deadheat.planning.plan import Plan
from deadheat.planning.specs import Job
from deadheat.planning.upkeep import forget
from deadheat.store.homes import record_home
from deadheat.store.layout import write_json
from deadheat.terminal import announcements
from deadheat.terminal.outline import outline
from deadheat.terminal.progress import Monitor

if TYPE_CHECKING:
    from deadheat.workflow.cluster import Cluster


class Session:
    """One call of Snakemake. `asked` are those of an experiment's `plans` that its targets need."""

    def __init__(self, snakemake: Any, plans: Sequence[Plan]) -> None:
        self._snakemake, self._plans, self._layout = snakemake, plans, plans[0].layout
        self._monitor: Monitor | None = None
        self._stages: set[str] = set()
        self._is_interrupted = False
        self.asked: list[Plan] = []

    def ask(self, plan: Plan) -> Plan:
        """Snakemake runs no module's handlers, and only one of each kind. So ours are added once
        all Snakefiles have been read, in front of the user's own."""
        if not self.asked:
            self._add_handler("onstart", self._start)
            self._add_handler(
                "onsuccess", lambda: self._end(partial(announcements.closing, stages=self._stages))
            )
            self._add_handler("onerror", lambda: self._end(announcements.failure))
        self.asked += [plan] * (plan not in self.asked)
        return plan

    def pending(self, stage: str) -> list[Job]:
        return self._pending.get(stage, [])

    @cached_property
    def cluster(self) -> "Cluster":
        from deadheat.workflow.cluster import Cluster

        return Cluster(self._snakemake, self.pending)

    @cached_property
    def _pending(self) -> dict[str, list[Job]]:
        found: dict[str, list[Job]] = {}
        for path, job in self.asked[0].jobs.items():
            if self._snakemake.dag_settings.forceall or not path.exists():
                found.setdefault(job.stage, []).append(job)
        return found

    def _add_handler(self, event: str, ours: Callable[[], None]) -> None:
        theirs = self._snakemake.globals.get(event)

        def both(log: object) -> None:
            ours()
            if theirs:
                theirs()

        getattr(self._snakemake, event)(both)

    def _start(self) -> None:
        layout, dag = self._layout, self._snakemake.dag
        jobs = {path: job for plan in reversed(self.asked) for path, job in plan.jobs.items()}
        with_output = [each for each in dag.needrun_jobs() if each.output]
        due = {each: jobs[path] for each in with_output if (path := Path(each.output[0])) in jobs}
        if not due:
            return
        experiment = self.asked[0].experiment
        is_remote = self._snakemake.non_local_exec
        remote = {each: job for each, job in due.items() if is_remote and not each.is_local}
        try:
            self._lock = layout.lock()
            with located(experiment.file):
                for each, job in remote.items():
                    self.cluster.prepare(job, each.name)
        except DeadheatError as error:
            sys.exit(str(error))
        record_home(layout, experiment.file, experiment.folder)
        layout.last_error.parent.mkdir(exist_ok=True)
        layout.last_error.unlink(missing_ok=True)
        forced = [job for each, job in due.items() if dag.reason(each).forced]
        forget(forced, {path for plan in self._plans for path in plan.jobs}, layout)
        left_over = self._follow_queue(remote) if remote else ()
        for each, job in due.items():
            write_file(job.file("spec"), pickle.dumps(replace(job, is_remote=each in remote)))
            if each not in left_over:
                job.file("threads").write_text(str(each.threads))
        for line in (line for plan in self.asked for line in announcements.opening(plan)):
            say(line)
        if len(due) == len(with_output) and not self._snakemake.output_settings.verbose:
            logging.getLogger("snakemake.logging").addFilter(self._is_news)
        self._stages |= {job.stage for job in due.values()}
        write_json(layout.outline, outline(jobs.values()))
        self._monitor = Monitor(outline(due.values()), layout)

    def _follow_queue(self, jobs: dict[Any, Job]) -> Collection[Any]:
        """Gives those that an earlier Snakemake has left in it."""
        from deadheat.workflow.submissions import Submissions

        executor = self._snakemake.scheduler.get_executor(next(iter(jobs)))
        resumable = [each for each in jobs if not self._snakemake.dag.reason(each).forced]
        return Submissions(executor, self.cluster, jobs, resumable).left_over

    def _end(self, last_words: Callable[[Plan], str]) -> None:
        if self._monitor:
            self._monitor.stop()
            for plan in self.asked:
                say(f"\n{last_words(plan)}")

    def _is_news(self, record: logging.LogRecord) -> bool:
        """deadheat tells of progress itself, and of any error that it can explain."""
        self._is_interrupted |= "on user request" in record.getMessage()
        if record.levelno < logging.WARNING:
            return "submitted" in record.getMessage()
        return not (self._is_interrupted or self._layout.last_error.exists())
