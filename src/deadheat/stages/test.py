"""A shard: every algorithm's test runs on a block of instances, less those already journalled."""

from functools import partial

from deadheat.experiment.instances import Instance
from deadheat.planning.specs import TestSpec
from deadheat.stages.runner import Runner, cpu_model
from deadheat.stages.schedule import Schedule
from deadheat.store.journal import Entry, Journal
from deadheat.store.separation import admit
from deadheat.store.shards import ShardWriter
from deadheat.terminal.progress import Tally


def run(spec: TestSpec, threads: int) -> None:
    instances = admit(spec)
    tally, shard = Tally(spec), ShardWriter()
    schedule = Schedule(spec)
    with Runner(spec.rules, schedule.algorithms, threads) as runner:
        # Every job takes its locks in the same order, so none can wait for another in a circle.
        for instance in sorted(instances, key=lambda each: each.content):
            _InstanceRuns(spec, instance, schedule, shard, tally).start(runner)
            while runner.pool.pending > 2 * threads:
                runner.pool.collect()
        while runner.pool.pending:
            runner.pool.collect()
    shard.save(spec.output)


class _InstanceRuns:
    """Holds one instance's journals until its last run is in, and then adds them to the shard."""

    def __init__(
        self,
        spec: TestSpec,
        instance: Instance,
        schedule: Schedule,
        shard: ShardWriter,
        tally: Tally,
    ) -> None:
        self._slots, self._shard, self._tally = list(schedule.on(instance)), shard, tally
        digests = [algorithm.run_digest for algorithm in schedule.algorithms]
        self._journals = {
            each: Journal(spec.layout.test_journal(each, instance.content), spec.rules.budget)
            for each in sorted(set(digests))
        }
        self._journal_of = [self._journals[each] for each in digests]
        self._needed = {slot.run.id: slot.run for slot in self._slots}
        self._entries = self._usable(timed=spec.rules.budget.effort == "cpu_seconds")

    def start(self, runner: Runner) -> None:
        missing = [run for run in self._needed.values() if run.id not in self._entries]
        self._tally.found(len(self._slots) - len(missing))
        for run in missing:
            runner.start(run, partial(self._record, self._journal_of[run.algorithm]))
        self._finish_if_complete()

    def _usable(self, timed: bool) -> dict[str, Entry]:
        """Timed runs on one instance are comparable only if one CPU model made them all."""
        by_model: dict[str, dict[str, Entry]] = {}
        for journal in self._journals.values():
            for entry in journal.earlier:
                if entry.run_id in self._needed:
                    by_model.setdefault(entry.cpu if timed else cpu_model(), {})[entry.run_id] = (
                        entry
                    )
        complete = (found for found in by_model.values() if len(found) == len(self._needed))
        return next(complete, by_model.get(cpu_model(), {}))

    def _record(self, journal: Journal, entry: Entry) -> None:
        journal.append(entry)
        self._entries[entry.run_id] = entry
        self._tally.made()
        self._finish_if_complete()

    def _finish_if_complete(self) -> None:
        if len(self._entries) < len(self._needed):
            return
        for journal in self._journals.values():
            journal.close()
        for slot in self._slots:
            self._shard.add(slot, self._entries[slot.run.id])
