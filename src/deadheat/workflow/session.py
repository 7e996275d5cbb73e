"""What happens when Snakemake starts an experiment's jobs, and when they have ended."""

import logging
import pickle
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from deadheat.core.errors import DeadheatError
from deadheat.core.files import write_file
from deadheat.core.text import say
from deadheat.planning.plan import Plan
from deadheat.planning.upkeep import forget
from deadheat.store.homes import record_home
from deadheat.terminal import announcements
from deadheat.terminal.progress import Monitor


class Session:
    """One call of Snakemake. `asked` are those of an experiment's `plans` that its targets need."""

    def __init__(self, snakemake: Any, plans: Sequence[Plan]) -> None:
        self._snakemake, self._plans, self._layout = snakemake, plans, plans[0].layout
        self._monitor: Monitor | None = None
        self._stages: set[str] = set()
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
        try:
            self._lock = layout.lock()
        except DeadheatError as error:
            sys.exit(str(error))
        experiment = self.asked[0].experiment
        record_home(layout, experiment.file, experiment.folder)
        layout.last_error.parent.mkdir(exist_ok=True)
        layout.last_error.unlink(missing_ok=True)
        forced = [job for each, job in due.items() if dag.reason(each).forced]
        forget(forced, {path for plan in self._plans for path in plan.jobs}, layout)
        for each, job in due.items():
            write_file(job.file("spec"), pickle.dumps(job))
            job.file("threads").write_text(str(each.threads))
        for line in (line for plan in self.asked for line in announcements.opening(plan)):
            say(line)
        if len(due) == len(with_output) and not self._snakemake.output_settings.verbose:
            logging.getLogger("snakemake.logging").addFilter(self._is_news)
        self._stages |= {job.stage for job in due.values()}
        self._monitor = Monitor(list(due.values()))

    def _end(self, last_words: Callable[[Plan], str]) -> None:
        if self._monitor:
            self._monitor.stop()
            for plan in self.asked:
                say(f"\n{last_words(plan)}")

    def _is_news(self, record: logging.LogRecord) -> bool:
        """deadheat tells of progress itself, and of any error that it can explain."""
        if record.levelno < logging.WARNING:
            return "submitted" in record.getMessage()
        return not self._layout.last_error.exists()
