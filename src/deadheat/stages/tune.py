"""Tune one algorithm on one class, once for each repeat. A killed tuning replays its journal."""

import pkgutil
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

from deadheat.core.errors import located
from deadheat.core.plugins import Plugin
from deadheat.core.runs import Status, Trace
from deadheat.experiment.instances import Instance
from deadheat.experiment.sources import Guard
from deadheat.planning.specs import Repeat, TuneSpec
from deadheat.running.contract import Result
from deadheat.stages.runner import Run, Runner, describe_run, held_to_optimum
from deadheat.store.journal import Entry, Journal
from deadheat.store.layout import read_json, write_json
from deadheat.store.separation import record_training
from deadheat.terminal.progress import Tally
from deadheat.terminal.run_messages import all_failed
from deadheat.tuning.loop import Tuning, tune
from deadheat.tuning.task import Observation, Task, Trial

HOPELESS_AFTER = 16
"""Failures without one success. A space that fails on half its points gets there once in 65,536."""


def run(spec: TuneSpec, threads: int) -> None:
    instances = spec.train.members.read()
    missing = [repeat for repeat in spec.repeats if not spec.layout.tuning(repeat.digest).exists()]
    tally = Tally(spec)
    tally.found(spec.allowance * (len(spec.repeats) - len(missing)))
    record_training(instances, spec.layout)
    with Runner(spec.rules, [spec.algorithm], threads) as runner, located(spec.subject):
        for repeat in missing:
            outcome = _tune_once(spec, repeat, instances, runner, tally)
            write_json(spec.layout.tuning(repeat.digest), outcome)
    tunings = [read_json(spec.layout.tuning(repeat.digest)) for repeat in spec.repeats]
    write_json(spec.output, [tuning["configuration"] for tuning in tunings])


def _tune_once(
    spec: TuneSpec, repeat: Repeat, instances: list[Instance], runner: Runner, tally: Tally
) -> dict[str, Any]:
    algorithm, tuner = spec.algorithm, spec.algorithm.tuner
    assert tuner
    Guard().check(tuner.sources.files)
    task = Task(
        space=algorithm.space,
        start=algorithm.start,
        instances=tuple(instance.reference_costs for instance in instances),
        allowance=spec.allowance,
        seed=repeat.seed,
        error=spec.error,
        statistic=spec.statistic,
        maximize=spec.rules.maximize,
    )
    maker = tuner.maker
    with Journal(spec.layout.tuning_journal(repeat.journal), spec.rules.budget) as journal:
        trials = _Trials(instances, runner, journal, tally)
        with maker.blamed("the tuner failed") if isinstance(maker, Plugin) else nullcontext():
            make = maker.load() if isinstance(maker, Plugin) else pkgutil.resolve_name(maker)
            tuning = tune(make, task, trials.submit)
        trials.give_up_if_hopeless(after=1)
    return _summarise(tuning, trials)


class _Trials:
    """Failures are held back from the journal until a run succeeds. If none does, the cause may
    lie outside every digest, such as a missing library, and mending it must be enough."""

    def __init__(
        self, instances: list[Instance], runner: Runner, journal: Journal, tally: Tally
    ) -> None:
        self._instances, self._runner = instances, runner
        self._journal, self._tally = journal, tally
        self._results = {entry.run_id: entry.result for entry in journal.earlier}
        self._works = bool(journal.earlier)
        self._held_back: list[Entry] = []
        self.runs: list[Run] = []

    def submit(self, trial: Trial, cap: float) -> Callable[[], Observation]:
        instance = self._instances[trial.instance]
        run = describe_run(self._runner.algorithms, 0, trial.configuration, instance, trial.seed)
        self.runs.append(run)
        if run.id in self._results:
            self._tally.found()
        else:
            self._runner.start(run, self._record)

        def wait() -> Observation:
            while run.id not in self._results:
                self._runner.pool.collect()
                self.give_up_if_hopeless(after=HOPELESS_AFTER)
            result = self.result_of(run)
            return Observation(result.cost, result.cpu_seconds, result.status)

        return wait

    def result_of(self, run: Run) -> Result:
        return held_to_optimum(self._results[run.id], run.instance)

    def give_up_if_hopeless(self, after: int) -> None:
        if len(self._held_back) >= after:
            first = next(run for run in self.runs if run.id in self._results)
            raise all_failed(len(self._held_back), first, self.result_of(first))

    def _record(self, entry: Entry) -> None:
        result = entry.result
        result.trace, result.solution = Trace(*(column[-1:] for column in result.trace)), ""
        self._results[entry.run_id] = result
        self._held_back.append(entry)
        self._works |= result.status is Status.OK
        while self._works and self._held_back:
            self._journal.append(self._held_back.pop())
        self._tally.made()


def _summarise(tuning: Tuning, trials: _Trials) -> dict[str, Any]:
    """Configurations are numbered in the order of their first run."""
    numbers: dict[object, int] = {}

    def number(configuration: dict[str, Any]) -> int:
        return numbers.setdefault(frozenset(configuration.items()), len(numbers) + 1)

    results = [trials.result_of(run) for run in trials.runs]
    places = [trial.instance for _, trial, _ in tuning.trials]
    race = {
        "round": [round_number + 1 for round_number, _, _ in tuning.trials],
        "configuration": [number(trial.configuration) for _, trial, _ in tuning.trials],
        "instance": places,
        "cost": [result.cost for result in results],
        "status": [result.status for result in results],
    }
    failures = [
        (run.id, place, result.status, result.reason, result.output)
        for run, place, result in zip(trials.runs, places, results, strict=True)
        if result.status is not Status.OK
    ]
    return {
        "configuration": tuning.configuration,
        "number": number(tuning.configuration),
        "at_edge": tuning.at_edge,
        "cpu_seconds": sum(result.cpu_seconds for result in results),
        "race": race,
        "incumbents": [(runs, number(incumbent)) for runs, incumbent in tuning.incumbents],
        "failures": failures,
    }
