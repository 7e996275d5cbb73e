"""Saying where an experiment stands. It writes nothing and takes no lock that a run needs."""

from collections.abc import Iterator
from pathlib import Path

from deadheat.core.errors import DeadheatError
from deadheat.parsing.yaml_file import read_yaml
from deadheat.store.homes import experiment_files
from deadheat.store.layout import RESULTS, Layout
from deadheat.terminal.outline import Part, outline, read_running
from deadheat.terminal.status import describe


def status(file: Path) -> Iterator[str]:
    """Of the version that is being run, or else of the file as it stands."""
    for layout in _layouts(file):
        if running := read_running(layout):
            return describe(file, layout, running[1], running[0])
    return describe(file, *_planned(file), None)


def _layouts(file: Path) -> Iterator[Layout]:
    """Those that it has been run into, since it may be half edited, and then the one it names."""
    for layout in map(Layout, sorted(RESULTS.glob("*/"))):
        if file.resolve() in map(Path.resolve, experiment_files(layout)):
            yield layout
    content = read_yaml(file)
    if isinstance(content, dict) and content.get("name"):
        yield Layout.of(str(content["name"]))


def _planned(file: Path) -> tuple[Layout, list[Part]]:
    from deadheat.planning.plan import Plan
    from deadheat.planning.upkeep import void_outputs
    from deadheat.resolving.load import load_experiment
    from deadheat.store.migration import is_outdated

    plan = Plan(load_experiment(file, dry_run=True))
    if is_outdated(plan.layout):
        raise DeadheatError(
            f"{plan.layout.root} is in an earlier format. "
            f"`deadheat check {file}` upgrades it, and keeps every run."
        )
    jobs = [job for job in plan.jobs.values() if not (plan.report and job is plan.choices)]
    void = set(map(str, void_outputs(plan)))
    return plan.layout, [part._replace(is_void=part.output in void) for part in outline(jobs)]
