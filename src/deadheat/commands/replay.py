"""Repeating a recorded run. The record stays as it is."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from deadheat.core.errors import DeadheatError
from deadheat.experiment.instances import Drawn
from deadheat.experiment.model import Experiment
from deadheat.resolving.load import load_experiment
from deadheat.stages.runner import Run, Runner, describe_run, held_to_optimum
from deadheat.store.journal import Entry, find_entry
from deadheat.store.layout import Layout
from deadheat.terminal.run_messages import describe_call, describe_result


def replay(file: Path, run_id: str) -> Iterator[str]:
    experiment = load_experiment(file)
    entry = _recorded(Layout.of(experiment.name), run_id)
    run, rules = _same_run(experiment, entry), experiment.rules
    yield f"{experiment.algorithms[run.algorithm].name} on {run.instance.name}"
    with Runner(rules, experiment.algorithms, 1, echo=True) as runner:
        result = runner.finish_one(run).result
    yield describe_call(run, result)
    for label, each in (("Recorded", entry.result), ("Now", result)):
        yield f"{label}: {describe_result(held_to_optimum(each, run.instance), rules)}"
        if each.solution:
            yield f"  solution {each.solution}"


def _recorded(layout: Layout, run_id: str) -> Entry:
    for journal in layout.cache.glob("journals/*/*.jsonl"):
        if entry := find_entry(journal, run_id):
            return entry
    raise DeadheatError(
        f"{layout.root} has no run {run_id!r}. Take an id from the report or from tables/runs.csv, "
        "and replay in the folder that the experiment was run in."
    )


def _same_run(experiment: Experiment, entry: Entry) -> Run:
    sets = [part.members for each in experiment.classes for part in (each.train, each.test)]
    ready = [
        members for members in sets if not isinstance(members, Drawn) or members.listing.exists()
    ]
    for instance in (i for members in ready for i in members.read() if i.content == entry.instance):
        for place, algorithm in enumerate(experiment.algorithms):
            with suppress(DeadheatError):  # another algorithm's configuration
                configuration = algorithm.space.complete(entry.configuration)
                run = describe_run(
                    experiment.algorithms, place, configuration, instance, entry.seed
                )
                if run.id == entry.run_id:
                    return run
    raise DeadheatError(
        f"{experiment.file}: the solver, budget or instance of run {entry.run_id} has changed "
        "since. Undo the change to repeat it, or run the experiment again."
    )
