"""The stage that stops early if a solver of the user's own fails in all its first test runs.

The runs are kept only if one succeeds, so that mending a cause that cannot be seen is enough.
"""

from itertools import islice
from pathlib import Path

from deadheat.core.errors import located
from deadheat.core.runs import Status
from deadheat.planning.runs import Run
from deadheat.planning.specs import FIRST_RUNS, Job, TestSpec
from deadheat.stages.runner import Runner
from deadheat.stages.schedule import Schedule
from deadheat.store.journal import Journal
from deadheat.store.records import RunRecord
from deadheat.terminal.run_messages import all_failed


def run(job: Job, threads: int) -> list[Path]:
    spec = job.spec
    assert isinstance(spec, TestSpec)
    schedule, made = Schedule(spec), list[tuple[Run, RunRecord]]()

    def journal_of(run: Run) -> Journal:
        return Journal(schedule.journal_of(run), run.budget.wall_seconds)

    turns = zip(*map(schedule.on, schedule.admit()), strict=True)
    runs = list(islice((slot.run for turn in turns for slot in turn), FIRST_RUNS))
    with Runner(spec.context, schedule.algorithms, 1) as runner:
        for first in runs:
            with journal_of(first) as journal:
                record = next((each for each in journal.earlier if each.run_id == first.id), None)
            if record is None:
                made.append((first, record := runner.finish_one(first)))
            if record.result.status is Status.OK:
                break
        else:
            assert record
            with located(spec.subject):
                raise all_failed(len(runs), first, record.result)
    for each, record in made:
        with journal_of(each) as journal:
            journal.append(record)
    return schedule.relies_on
