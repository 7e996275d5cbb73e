"""A plan's jobs as plain data, with what is needed to say how far they have come.

A running experiment keeps its outline in a file, so `deadheat status` need not plan it again.
"""

import os
import time
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from deadheat.store.layout import Layout, read_cached, write_json
from deadheat.store.tallies import SILENCE_SECONDS, Count, read_count

if TYPE_CHECKING:
    from deadheat.planning.specs import Job

ACTIVITIES = {
    "instances": "Generating instances",
    "split": "Checking the split",
    "tune": "Tuning",
    "choices": "Writing the configurations",
    "first_runs": "Testing",
    "test": "Testing",
    "ablation": "Studies",
    "statistics": "Comparing the algorithms",
    "report": "Writing the report",
}


class Part(NamedTuple):
    """One job. `seconds` estimates a whole budget, `tunings` has each one's key by its label, and
    `counts_runs` is false under an allowance of effort, where `runs` are whole budgets.
    With `is_bound`, it is known beforehand that it may need fewer `runs`. `names` are its
    algorithms' today, and it `is_void` if a file that it made has gone."""

    stage: str
    activity: str
    output: str
    tally: str
    runs: float = 0
    seconds: float = 0.0
    effort: str = ""
    counts_runs: bool = True
    may_end_early: bool = False
    tunings: tuple[tuple[str, str], ...] = ()
    is_bound: bool = False
    names: tuple[str, ...] = ()
    is_void: bool = False

    @property
    def is_finished(self) -> bool:
        return Path(self.output).exists() and not self.is_void

    def read_count(self) -> Count:
        return read_count(Path(self.tally))

    def runs_done(self, count: Count) -> float:
        """A job from an archive has no tally, and has made all its runs unless they are a bound."""
        if self.is_finished and not (count.began or self.is_bound):
            return self.runs
        return min(count.made + count.found, self.runs)

    def runs_left(self, count: Count) -> float:
        return 0 if self.is_finished else self.runs - self.runs_done(count)


def outline(jobs: Iterable["Job"]) -> list[Part]:
    """In the order of the stages."""
    from deadheat.planning.specs import TestSpec, TuneSpec

    parts = []
    for job in sorted(jobs, key=lambda job: list(ACTIVITIES).index(_counts_as(job))):
        spec, paths = job.spec, (str(job.output), str(job.file("count")))
        is_pilot = isinstance(spec, TestSpec) and spec.pilot and not job.is_study
        activity = "Piloting" if is_pilot else ACTIVITIES[_counts_as(job)]
        part = Part(job.stage, activity, *paths, job.own_runs, is_bound=job.is_study)
        if isinstance(spec, TuneSpec | TestSpec):
            part = part._replace(
                names=spec.names,
                seconds=spec.budget.seconds_per_run,
                effort=spec.budget.usual.effort,
                may_end_early=spec.context.rules.objective == "time",
            )
        if isinstance(spec, TuneSpec) and job.stage == "tune":
            tunings = tuple((spec.label(repeat), repeat.key) for repeat in spec.repeats)
            part = part._replace(
                runs=len(tunings) * spec.allowance_in_budgets,
                counts_runs=spec.allowance.unit == "runs",
                tunings=tunings,
                is_bound=spec.algorithm.deterministic,
            )
        parts.append(part)
    return parts


def _counts_as(job: "Job") -> str:
    return "ablation" if job.is_study else job.stage


def read_outline(layout: Layout) -> list[Part]:
    """All jobs of the experiment as it was last started. Raises TypeError if there is none."""
    parts = [Part(*each) for each in read_cached(layout.outline)]
    return [
        each._replace(tunings=tuple((a, b) for a, b in each.tunings), names=tuple(each.names))
        for each in parts
    ]


class Head(NamedTuple):
    """The Snakemake that runs an experiment, as it was last `seen_at`, with the time `left`."""

    host: str
    pid: int
    seen_at: float
    activity: str
    left: str

    @property
    def is_alive(self) -> bool:
        """Trying the experiment's lock would tell too, but could turn away a run that starts."""
        import psutil

        if time.time() - self.seen_at > SILENCE_SECONDS:
            return False
        try:
            is_here = self.host == os.uname().nodename
            return not is_here or psutil.Process(self.pid).status() != psutil.STATUS_ZOMBIE
        except psutil.Error:
            return False


def write_head(layout: Layout, activity: str, left: str) -> None:
    write_json(layout.head, Head(os.uname().nodename, os.getpid(), time.time(), activity, left))


def read_running(layout: Layout) -> tuple[Head, list[Part]] | None:
    """None unless the experiment is being run."""
    try:
        head = Head(*read_cached(layout.head))
        return (head, read_outline(layout)) if head.is_alive else None
    except TypeError:
        return None
