"""The stage that tunes one algorithm on one class. A killed tuning replays its journal."""

import pkgutil
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from deadheat.core.errors import located
from deadheat.core.plugins import Plugin
from deadheat.core.runs import Configuration, Status, Trace
from deadheat.core.used_files import observing, take_files_of
from deadheat.experiment.instances import Instance
from deadheat.experiment.optimum import held_to_optimum
from deadheat.planning.runs import Run, RunNamer
from deadheat.planning.specs import Job, Repeat, TuneSpec
from deadheat.running.result import Result
from deadheat.stages.runner import Runner
from deadheat.store.code_versions import CodeWatch
from deadheat.store.journal import Journal
from deadheat.store.records import RunRecord
from deadheat.store.tuned_on import record_training
from deadheat.store.tunings import Choice, Race, TuningRecord, is_whole, write_tuning
from deadheat.terminal.progress import Tally
from deadheat.terminal.run_messages import all_failed
from deadheat.tuning.loop import Tuning, tune
from deadheat.tuning.task import Observation, Task, Trial

HOPELESS_AFTER = 16
"""Failures without one success. A space that fails on half its points gets there once in 65,536."""


def run(job: Job, threads: int) -> list[Path]:
    spec = job.spec
    assert isinstance(spec, TuneSpec)
    layout, instances, tally = spec.layout, spec.train.members.read(), Tally(job)
    missing = [repeat for repeat in spec.repeats if not is_whole(layout.tuning(repeat.key))]
    tally.found(spec.allowance * (len(spec.repeats) - len(missing)))
    record_training(instances, layout)
    workers, backstop = max(1, threads // spec.budget.usual.threads), spec.budget.usual.wall_seconds
    with Runner(spec.context, [spec.algorithm], workers) as runner:
        for repeat in missing:
            with Journal(layout.tuning_journal(repeat.journal), backstop) as journal:
                trials = _Trials(spec, instances, runner, journal, tally)
                tuning = _tune(spec, _task(spec, repeat, instances), trials)
            write_tuning(layout.tuning(repeat.key), _summarise(tuning, trials))
    return [layout.tuning(repeat.key) for repeat in spec.repeats]


def _task(spec: TuneSpec, repeat: Repeat, instances: list[Instance]) -> Task:
    return Task(
        space=spec.algorithm.space,
        start=spec.algorithm.start,
        instances=tuple(instance.reference_costs for instance in instances),
        allowance=spec.allowance,
        seed=repeat.seed,
        error=spec.analysis.error,
        statistic=spec.analysis.statistic,
        maximize=spec.context.rules.maximize,
    )


def _tune(spec: TuneSpec, task: Task, trials: "_Trials") -> Tuning:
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
            tuning = tune(maker.load(), task, submit)
        watch.note(take_files_of(maker))
    else:
        tuning = tune(pkgutil.resolve_name(maker), task, trials.submit)
    trials.give_up_if_hopeless(after=1)
    return tuning


class _Trials:
    """A tuning's runs. Failures are held back from the journal until a run succeeds: if none does,
    the cause may be one that cannot be seen, and mending it must be enough."""

    def __init__(
        self,
        spec: TuneSpec,
        instances: list[Instance],
        runner: Runner,
        journal: Journal,
        tally: Tally,
    ) -> None:
        self._spec, self._instances, self._runner = spec, instances, runner
        self._journal, self._tally, self._namer = journal, tally, RunNamer([spec.algorithm])
        self._records = {record.run_id: record for record in journal.earlier}
        self._works = bool(journal.earlier)
        self._held_back: list[RunRecord] = []
        self.runs: list[Run] = []

    def submit(self, trial: Trial, cap: float) -> Callable[[], Observation]:
        instance = self._instances[trial.instance]
        budget = self._spec.budget.of(instance)
        run = self._namer.run(0, trial.configuration, instance, trial.seed, budget)
        self.runs.append(run)
        if run.id in self._records:
            self._tally.found()
        else:
            self._runner.start(run, self._keep)

        def wait() -> Observation:
            while run.id not in self._records:
                self._runner.collect()
                self.give_up_if_hopeless(after=HOPELESS_AFTER)
            result = self.result_of(run)
            return Observation(result.cost, result.spent(budget), result.status)

        return wait

    def result_of(self, run: Run) -> Result:
        return held_to_optimum(self._records[run.id].result, run.instance)

    def record_of(self, run: Run) -> RunRecord:
        return self._records[run.id]._replace(result=self.result_of(run))

    def give_up_if_hopeless(self, after: int) -> None:
        if len(self._held_back) >= after:
            first = next(run for run in self.runs if run.id in self._records)
            with located(self._spec.subject):
                raise all_failed(len(self._held_back), first, self.result_of(first))

    def _keep(self, record: RunRecord) -> None:
        result = record.result
        result.trace, result.solution = Trace(*(column[-1:] for column in result.trace)), ""
        self._records[record.run_id] = record
        self._held_back.append(record)
        self._works |= result.status is Status.OK
        while self._works and self._held_back:
            self._journal.append(self._held_back.pop())
        self._tally.made()


def _summarise(tuning: Tuning, trials: _Trials) -> TuningRecord:
    numbers: dict[object, int] = {}

    def number(configuration: Configuration) -> int:
        return numbers.setdefault(frozenset(configuration.items()), len(numbers) + 1)

    results = [trials.result_of(run) for run in trials.runs]
    race = Race(
        round=[round_number + 1 for round_number, _, _ in tuning.trials],
        configuration=[number(trial.configuration) for _, trial, _ in tuning.trials],
        instance=[trial.instance for _, trial, _ in tuning.trials],
        cost=[result.cost for result in results],
        status=[result.status for result in results],
        incumbents=[],
    )
    choice = Choice(
        configuration=tuning.configuration,
        number=number(tuning.configuration),
        at_edge=list(tuning.at_edge),
        runs=len(results),
        cpu_seconds=sum(result.cpu_seconds for result in results),
        work=sum(result.work for result in results if result.work > 0),
    )
    race = replace(race, incumbents=[(runs, number(each)) for runs, each in tuning.incumbents])
    failed = [run for run, r in zip(trials.runs, results, strict=True) if r.status is not Status.OK]
    return TuningRecord(choice, race, list(map(trials.record_of, failed)))
