"""Repeating a recorded run. The record stays as it is."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from deadheat.core.errors import DeadheatError
from deadheat.experiment.code import Code
from deadheat.experiment.instances import Drawn
from deadheat.experiment.model import Experiment
from deadheat.experiment.references import held_to_references
from deadheat.planning.plan import Plan
from deadheat.planning.runs import Run, RunNamer
from deadheat.resolving.load import load_experiment
from deadheat.stages.runner import Runner
from deadheat.store.journal import find_run
from deadheat.store.layout import Layout
from deadheat.store.records import RunRecord
from deadheat.terminal.run_messages import describe_call, describe_result


def replay(file: Path, run_id: str) -> Iterator[str]:
    plan = Plan(experiment := load_experiment(file))
    record = _recorded(plan.layout, run_id)
    run = _same_run(experiment, record)
    yield f"{experiment.algorithms[run.algorithm].name} on {run.instance.name}"
    if experiment.algorithms[run.algorithm].code.obstacle or experiment.problem_code.obstacle:
        yield "Some of the files that the archive's runs used are missing or differ here."
    context = replace(plan.context, problem_code=_as_it_is(experiment.problem_code))
    algorithms = [replace(each, code=_as_it_is(each.code)) for each in experiment.algorithms]
    with Runner(context, algorithms, 1, echo=True) as runner:
        result = runner.finish_one(run).result
    yield describe_call(run, result)
    for label, each in (("Recorded", record.result), ("Now", result)):
        held = held_to_references(each, run.instance)
        yield f"{label}: {describe_result(held, experiment.rules, run.budget)}"
        if each.solution:
            yield f"  solution {each.solution}"


def _as_it_is(code: Code) -> Code:
    """A replay joins no archive's runs, so other packages than the author's will do."""
    return Code(code.version) if code.obstacle else code


def _recorded(layout: Layout, run_id: str) -> RunRecord:
    for journal in layout.journals():
        if record := find_run(journal, run_id):
            return record
    raise DeadheatError(
        f"{layout.root} has no run {run_id!r}. Take an id from the report or from tables/runs.csv, "
        "and replay in the folder that the experiment was run in."
    )


def _same_run(experiment: Experiment, record: RunRecord) -> Run:
    namer = RunNamer(experiment.algorithms)
    sets = [
        (rule, part.members)
        for c in experiment.classes
        for rule, part in ((c.budget, c.test), (c.tuning_budget, c.train), (c.budget, c.train))
    ]
    ready = [(rule, m) for rule, m in sets if not isinstance(m, Drawn) or m.is_listed]
    found = [(rule, i) for rule, m in ready for i in m.read() if i.content == record.instance]
    for rule, instance in found:
        budget = replace(rule.of(instance), amount=record.cap) if record.cap else rule.of(instance)
        for place, algorithm in enumerate(experiment.algorithms):
            with suppress(DeadheatError):  # another algorithm's configuration
                configuration = algorithm.space.complete(record.configuration)
                run = namer.run(place, configuration, instance, record.seed, budget)
                if run.id == record.run_id:
                    return run
    raise DeadheatError(
        f"{experiment.file}: the solver, budget or instance of run {record.run_id} has changed "
        "since. Undo the change to repeat it, or run the experiment again."
    )
