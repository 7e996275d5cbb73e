"""The stage that tunes one algorithm on one class. A killed tuning replays its journal."""

import pkgutil
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from deadheat.core.plugins import Plugin
from deadheat.core.runs import Configuration, Status
from deadheat.core.used_files import observing, take_files_of
from deadheat.experiment.instances import Instance
from deadheat.planning.specs import Job, Repeat, TuneSpec
from deadheat.stages.runner import Runner
from deadheat.stages.trials import Trials
from deadheat.store.code_versions import CodeWatch
from deadheat.store.journal import Journal
from deadheat.store.tallies import Tally
from deadheat.store.tuned_on import record_training
from deadheat.store.tunings import (
    Choice,
    Race,
    TuningRecord,
    is_whole,
    read_tuning,
    write_tuning,
)
from deadheat.tuning.loop import Tuning, tune
from deadheat.tuning.task import Observation, Task, Trial


def run(job: Job, threads: int) -> list[Path]:
    spec = job.spec
    assert isinstance(spec, TuneSpec)
    layout, instances = spec.layout, spec.train.members.read()
    record_training(instances, layout)
    workers, backstop = max(1, threads // spec.budget.usual.threads), spec.budget.usual.wall_seconds
    with (
        Tally(job.file("count"), spec.names) as tally,
        Runner(spec.context, [spec.algorithm], workers) as runner,
    ):
        for repeat in spec.repeats:
            if is_whole(path := layout.tuning(repeat.key)):
                done, by_runs = read_tuning(path), spec.allowance.unit == "runs"
                tally.found(done.choice.runs if by_runs else spec.allowance_in_budgets)
                names = {instance.content: instance.name for instance in instances}
                for failed in done.failures:
                    tally.note_if_failed(spec.algorithm.name, names[failed.instance], failed)
                continue
            with Journal(layout.tuning_journal(repeat.journal), backstop) as journal:
                trials = Trials(spec, instances, runner, journal, tally)
                task = task_of(spec, repeat, instances)
                tuning = _tune(spec, task, trials, partial(tally.note_best, repeat.key))
            write_tuning(path, _summarise(tuning, trials))
    return [layout.tuning(repeat.key) for repeat in spec.repeats]


def task_of(spec: TuneSpec, repeat: Repeat, instances: list[Instance]) -> Task:
    allowance, cutoffs = spec.allowance, tuple(spec.budget.of(each).amount for each in instances)
    return Task(
        space=spec.algorithm.space,
        start=spec.algorithm.start,
        instances=tuple(instance.reference_costs for instance in instances),
        allowance=allowance.in_runs(max(cutoffs)),
        seed=repeat.seed,
        error=spec.analysis.error,
        statistic=spec.analysis.statistic,
        maximize=spec.context.rules.maximize,
        objective=spec.context.rules.objective,
        effort_allowance=None if allowance.unit == "runs" else allowance.amount,
        cutoffs=cutoffs,
        penalty=spec.analysis.penalty,
        capping=allowance.capping and spec.algorithm.solver.obeys_budget,
        deterministic=spec.algorithm.deterministic,
    )


def _tune(
    spec: TuneSpec, task: Task, trials: Trials, on_best: Callable[[Configuration], None]
) -> Tuning:
    assert spec.algorithm.tuner
    maker = spec.algorithm.tuner.maker
    if isinstance(maker, Plugin):
        watch = CodeWatch(spec.algorithm.tuner.code, spec.layout)

        def submit(trial: Trial, cap: float) -> Callable[[], Observation]:
            """What deadheat reads meanwhile is not the tuner's."""
            with observing(None):
                watch.note(take_files_of(maker))
                return observing(None)(trials.submit(trial, cap))

        with observing(maker), maker.blamed(f"{spec.subject}: the tuner failed"):
            tuning = tune(maker.load(), task, submit, on_best)
        watch.note(take_files_of(maker))
    else:
        tuning = tune(pkgutil.resolve_name(maker), task, trials.submit, on_best)
    trials.give_up_if_hopeless(after=1)
    return tuning


def _summarise(tuning: Tuning, trials: Trials) -> TuningRecord:
    numbers: dict[object, int] = {}
    configurations: list[Configuration] = []

    def number(configuration: Configuration) -> int:
        if (key := frozenset(configuration.items())) not in numbers:
            configurations.append(configuration)
            numbers[key] = len(configurations)
        return numbers[key]

    results = [trials.result_of(run) for run in trials.runs]
    race = Race(
        round=[round_number + 1 for round_number, _, _ in tuning.trials],
        configuration=[number(trial.configuration) for _, trial, _ in tuning.trials],
        instance=[trial.instance for _, trial, _ in tuning.trials],
        cost=[observed.cost for _, _, observed in tuning.trials],
        status=[result.status for result in results],
        incumbents=[],
        capped=[place for place, (_, _, observed) in enumerate(tuning.trials) if observed.capped],
        configurations=configurations,
        final_cost=[r.cost for r in results] if trials.objective == "integral" else [],
    )
    choice = Choice(
        configuration=tuning.configuration,
        number=number(tuning.configuration),
        at_edge=list(tuning.at_edge),
        runs=len(results),
        cpu_seconds=sum(result.cpu_seconds for result in results),
        work=sum(result.work for result in results if result.work > 0),
        elapsed_seconds=sum(result.elapsed_seconds for result in results),
        effort=sum(observed.effort for _, _, observed in tuning.trials),
        start_outcome=tuning.start_outcome or "",
    )
    race = replace(race, incumbents=[(runs, number(each)) for runs, each in tuning.incumbents])
    failed = [run for run, r in zip(trials.runs, results, strict=True) if r.status is not Status.OK]
    return TuningRecord(choice, race, list(map(trials.record_of, failed)))
