"""The stage that stops early if a solver of the user's own fails in all its first test runs.

The runs are kept only if one succeeds, so that mending a cause that cannot be seen is enough.
"""

from functools import partial
from itertools import chain, islice
from pathlib import Path

from deadheat.core.errors import located
from deadheat.core.runs import Status
from deadheat.experiment.instances import Instance
from deadheat.planning.runs import Run
from deadheat.planning.specs import FIRST_RUNS, Job, TestSpec
from deadheat.stages.runner import Runner
from deadheat.stages.schedule import Schedule, Slot
from deadheat.store.journal import Journal
from deadheat.store.records import RunRecord
from deadheat.terminal.run_messages import all_failed


def run(job: Job, threads: int) -> list[Path]:
    spec = job.spec
    assert isinstance(spec, TestSpec)
    schedule = Schedule(spec)
    with Runner(spec.context, schedule.algorithms, 1) as runner:
        make_first_runs(spec, schedule, schedule.admit(), runner)
    return schedule.relies_on


def make_first_runs(
    spec: TestSpec, schedule: Schedule, instances: list[Instance], runner: Runner
) -> None:
    """Each entrant on trial runs until it succeeds once. They go side by side."""
    slots = [list(schedule.on(instance)) for instance in instances[:FIRST_RUNS] if spec.on_trial]
    waiting = {who: _first_of(who, slots) for who in spec.on_trial}
    made: dict[str, tuple[Run, RunRecord]] = {}
    for turn in range(FIRST_RUNS):
        records = _records_of([runs[turn] for runs in waiting.values()], schedule, runner, made)
        for who, runs in list(waiting.items()):
            if records[runs[turn].id].result.status is Status.OK:
                for run, record in (made.pop(each.id) for each in runs if each.id in made):
                    with _journal_of(run, schedule) as journal:
                        journal.append(record)
                del waiting[who]
        for who, runs in waiting.items():
            if turn + 1 == len(runs):
                with located(f"{spec.entrants[who].algorithm.name} on {spec.class_name}"):
                    raise all_failed(len(runs), runs[turn], records[runs[turn].id].result)


def _first_of(entrant: int, slots: list[list[Slot]]) -> list[Run]:
    """One on each instance, before a second on any."""
    own = ([slot.run for slot in each if slot.entrant == entrant] for each in slots)
    return list(islice(chain(*zip(*own, strict=True)), FIRST_RUNS))


def _records_of(
    runs: list[Run], schedule: Schedule, runner: Runner, made: dict[str, tuple[Run, RunRecord]]
) -> dict[str, RunRecord]:
    """By their ids. Those that no journal has are made, and added to `made`."""
    records: dict[str, RunRecord] = {}

    def keep(run: Run, record: RunRecord) -> None:
        records[run.id], made[run.id] = record, (run, record)

    for run in {each.id: each for each in runs}.values():
        with _journal_of(run, schedule) as journal:
            records |= {each.run_id: each for each in journal.earlier if each.run_id == run.id}
        if run.id not in records:
            runner.start(run, partial(keep, run))
    while runner.pending:
        runner.collect()
    return records


def _journal_of(run: Run, schedule: Schedule) -> Journal:
    return Journal(schedule.journal_of(run), run.budget.wall_seconds)
