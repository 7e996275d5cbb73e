"""The stage that publishes what the tunings chose, with no test."""

from pathlib import Path

from deadheat.planning.specs import ChoicesSpec, Job
from deadheat.results.choices import publish_choices


def run(job: Job, threads: int) -> list[Path]:
    spec = job.spec
    assert isinstance(spec, ChoicesSpec)
    tunings = [spec.layout.tuning(key) for results in spec.results for _, key in results.tunings]
    return [*tunings, *publish_choices(spec)]
