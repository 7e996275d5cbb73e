"""How far an experiment has come. Jobs leave a count in a file, wherever they run, and the
process that started them adds up the counts."""

import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from deadheat.core.text import say
from deadheat.planning.specs import Job, TestSpec, TuneSpec

_STAGES = {
    "instances": "Generating instances",
    "split": "Checking the split",
    "tune": "Tuning",
    "choices": "Writing the configurations",
    "first_runs": "Testing",
    "test": "Testing",
    "statistics": "Comparing the algorithms",
    "report": "Writing the report",
}


class Tally:
    """A job's count of the runs that it has made, and of those that it found in a journal.

    Under an allowance of effort, a run counts as its share of a whole budget.
    """

    def __init__(self, job: Job) -> None:
        self._path = job.file("count")
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._made = self._found = self._next_write = 0.0

    def made(self, runs: float = 1) -> None:
        self._made += runs
        if (now := time.monotonic()) >= self._next_write:
            self._next_write = now + 1
            self._path.write_text(f"{self._made:.0f} {self._found:.0f}")

    def found(self, runs: float = 1) -> None:
        self._found += runs


class Monitor:
    """A thread that prints a line at each new stage, and then now and again."""

    def __init__(self, jobs: Sequence[Job]) -> None:
        self._jobs = sorted(jobs, key=lambda job: list(_STAGES).index(job.stage))
        self._planned = sum(job.runs for job in jobs)
        self._first_run = 0.0
        self._stopped = threading.Event()
        for job in jobs:
            job.file("count").unlink(missing_ok=True)
        threading.Thread(target=self._watch, daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()

    def _watch(self) -> None:
        started, said, next_line = time.monotonic(), "", 0.0
        waiting = list(self._jobs)
        while waiting and not self._stopped.wait(0.25):
            if waiting[0].output.exists():
                waiting = [job for job in waiting if not job.output.exists()]
            if not waiting:
                return
            stage, now = _activity(waiting[0]), time.monotonic()
            if not said.startswith(stage) or now >= next_line:
                line = stage + (self._count(now) if waiting[0].runs else "")
                if line != said:
                    say(line)
                said, next_line = line, now + min(max(5, (now - started) / 20), 300)

    def _count(self, now: float) -> str:
        self._first_run = self._first_run or now
        made = done = planned = runs_done = 0.0
        for job in self._jobs:
            new, old = _read_tally(job.file("count"))
            is_finished, weight = job.output.exists(), _budget_of(job)
            runs = job.runs if is_finished else min(new + old, job.runs)
            made += weight * (job.runs - old if is_finished and new else new)
            done, planned, runs_done = (
                done + weight * runs,
                planned + weight * job.runs,
                runs_done + runs,
            )
        line = f": {runs_done:,.0f} of {self._planned:,} runs done"
        specs = [job.spec for job in self._jobs if isinstance(job.spec, TuneSpec | TestSpec)]
        may_end_early = any(spec.context.rules.objective == "time" for spec in specs)
        if any(isinstance(spec, TuneSpec) and spec.allowance.unit != "runs" for spec in specs):
            line = f": {'at least ' * may_end_early}{done / planned:.0%} done"
        if made and now - self._first_run > 4:
            left = duration((now - self._first_run) / made * (planned - done))
            line += f", {'up to' if may_end_early else 'about'} {left} left"
        return line


def _budget_of(job: Job) -> float:
    return job.spec.budget.seconds_per_run if isinstance(job.spec, TuneSpec | TestSpec) else 0


def _activity(job: Job) -> str:
    return "Piloting" if isinstance(job.spec, TestSpec) and job.spec.pilot else _STAGES[job.stage]


def _read_tally(path: Path) -> tuple[int, int]:
    with suppress(OSError, ValueError):  # not begun, or being written
        made, found = map(int, path.read_text().split())
        return made, found
    return 0, 0


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:,.1f} h"
