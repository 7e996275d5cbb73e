"""The jobs of a plan as they are added, each once, and how much work makes a job."""

import math
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from deadheat.core.seeds import digest
from deadheat.experiment.model import Experiment
from deadheat.planning import specs
from deadheat.store.homes import results_folders
from deadheat.store.layout import Layout

JOB_SECONDS = 120
"""Runs of this much CPU time are worth a job of their own."""


class JobList:
    """An experiment's jobs by their keys, in the order in which they were added."""

    def __init__(self, experiment: Experiment) -> None:
        self.experiment, self.layout = experiment, Layout.of(experiment.name)
        homes = tuple(results_folders(self.layout, experiment.folder))
        self.context = specs.Context(homes, experiment.rules, experiment.problem_code)
        self.by_key: dict[str, specs.Job] = {}

    def add(
        self,
        stage: str,
        depends_on: object,
        spec: Callable[..., specs.Spec],
        names: Sequence[str],
        *fields: Any,
        needs: Sequence[Path],
        runs: int = 0,
        rivals: str = "",
    ) -> specs.Job:
        """`names` are the job's class and algorithm, by which people find its log."""
        key = digest(stage, depends_on)
        name = "--".join(
            [*(re.sub(r"\W+", "-", each)[:30].strip("-") or "_" for each in names), key]
        )
        output = self.layout.job_file(stage, name, "done")
        if stage == "report":
            output = self.layout.stamp(key, self.experiment.pilot)
        told = spec(self.context, key, " on ".join(reversed(names)), *fields)
        return self.by_key.setdefault(
            key, specs.Job(stage, name, told, output, tuple(needs), runs, rivals)
        )


def share(pieces: int, seconds: float, worth_a_job: float) -> int:
    """How many pieces of so many `seconds` go to one job."""
    return max(1, math.ceil(pieces / max(1, math.ceil(pieces * seconds / worth_a_job))))
