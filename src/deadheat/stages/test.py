"""The stage that makes a shard: every entrant's runs on a block of instances."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import IO

from deadheat.core.files import replacing
from deadheat.experiment.instances import Instance
from deadheat.experiment.references import held_to_references
from deadheat.planning.specs import Job, TestSpec
from deadheat.stages.first_runs import make_first_runs
from deadheat.stages.runner import Runner, cpu_model
from deadheat.stages.schedule import Schedule
from deadheat.store.journal import Journal
from deadheat.store.records import RunRecord, encode
from deadheat.store.tallies import Tally

LONG_SOLUTION = 30_000
"""A solution of more characters is kept only if no run on its instance has done better so far."""


def run(job: Job, threads: int) -> list[Path]:
    spec = job.spec
    assert isinstance(spec, TestSpec)
    schedule, path = Schedule(spec), spec.layout.shard(spec.key)
    instances, workers = schedule.admit(), max(1, threads // spec.budget.usual.threads)
    with (
        Tally(job.file("count"), spec.names) as tally,
        replacing(path) as temporary,
        temporary.open("wb") as shard,
        Runner(spec.context, schedule.algorithms, workers) as runner,
    ):
        make_first_runs(spec, schedule, instances, runner)
        # Every job takes its locks in the same order, so none can wait for another in a circle.
        for instance in sorted(instances, key=lambda each: each.content):
            _InstanceRuns(instance, schedule, shard, tally, spec.is_study).start(runner)
            while runner.pending > 2 * workers:
                runner.collect()
        while runner.pending:
            runner.collect()
    return [path, *schedule.relies_on]


class _InstanceRuns:
    """The runs on one instance. Its journals are held until the last is in the shard."""

    def __init__(
        self, instance: Instance, schedule: Schedule, shard: IO[bytes], tally: Tally, is_study: bool
    ) -> None:
        self._slots, self._shard, self._tally = list(schedule.on(instance)), shard, tally
        self._names = [algorithm.name for algorithm in schedule.algorithms]
        self._needed = {slot.run.id: slot.run for slot in self._slots}
        self._is_study = is_study
        taken_over = {slot.run.id for slot in self._slots if is_study and slot.entrant == 0}
        self._counted = self._needed.keys() - taken_over
        budget = self._slots[0].run.budget
        examples = {run.algorithm: run for run in self._needed.values()}
        paths = {place: schedule.journal_of(run) for place, run in examples.items()}
        self._journals = {p: Journal(p, budget.wall_seconds) for p in sorted(set(paths.values()))}
        self._journal_of = {place: self._journals[path] for place, path in paths.items()}
        self._records = self._usable(timed=budget.effort != "work")

    def start(self, runner: Runner) -> None:
        missing = [run for run in self._needed.values() if run.id not in self._records]
        self._tally.found(len(self._counted & self._records.keys()))
        for run in missing:
            runner.start(run, partial(self._keep, self._journal_of[run.algorithm]))
        self._finish_if_complete()

    def _usable(self, timed: bool) -> dict[str, RunRecord]:
        """Timed runs on one instance are comparable only if one CPU model made them all."""
        by_model: dict[str, dict[str, RunRecord]] = {}
        for record in (each for journal in self._journals.values() for each in journal.earlier):
            if record.run_id in self._needed:
                model = record.cpu_model if timed else cpu_model()
                by_model.setdefault(model, {})[record.run_id] = record
        complete = (found for found in by_model.values() if len(found) == len(self._needed))
        return next(complete, by_model.get(cpu_model(), {}))

    def _keep(self, journal: Journal, record: RunRecord) -> None:
        if len(record.result.solution) > LONG_SOLUTION:
            known = (each.result for each in self._records.values())
            if any(each.checked and each.cost < record.result.cost for each in known):
                record.result.solution = ""
        journal.append(record)
        self._records[record.run_id] = record
        self._tally.made(record.run_id in self._counted)
        self._finish_if_complete()

    def _finish_if_complete(self) -> None:
        if len(self._records) < len(self._needed):
            return
        for journal in self._journals.values():
            journal.close()
        for entrant, repeat, number, run in self._slots:
            record = self._records[run.id]
            result = held_to_references(record.result, run.instance)
            if result.solution:  # the journal keeps it
                result = replace(result, solution="")
            lean = record._replace(configuration={}, result=result)
            if run.id in self._counted:
                self._tally.note_if_failed(self._names[run.algorithm], run.instance.name, lean)
            if self._is_study:  # settings that share a run are of one algorithm, which fails once
                self._counted.discard(run.id)
            self._shard.write(encode(lean, entrant=entrant, repeat=repeat, run=number))
