"""Saying where an experiment stands. It writes nothing and takes no lock that a run needs."""

from collections.abc import Iterator
from pathlib import Path

from deadheat.core.errors import DeadheatError
from deadheat.parsing.yaml_file import read_yaml
from deadheat.store.layout import Layout
from deadheat.terminal.outline import Part, outline, read_running
from deadheat.terminal.status import describe


def status(file: Path) -> Iterator[str]:
    """Of the version that is being run, or else of the file as it stands."""
    content = read_yaml(file)
    name = content.get("name") if isinstance(content, dict) else None
    if name and (running := read_running(layout := Layout.of(str(name)))):
        return describe(file, layout, running[1], running[0])
    return describe(file, *_planned(file), None)


def _planned(file: Path) -> tuple[Layout, list[Part]]:
    from deadheat.planning.plan import Plan
    from deadheat.resolving.load import load_experiment
    from deadheat.store.migration import is_outdated

    plan = Plan(load_experiment(file, dry_run=True))
    if is_outdated(plan.layout):
        raise DeadheatError(
            f"{plan.layout.root} is in an earlier format. "
            f"`deadheat check {file}` upgrades it, and keeps every run."
        )
    jobs = [job for job in plan.jobs.values() if not (plan.report and job is plan.choices)]
    return plan.layout, outline(jobs)
