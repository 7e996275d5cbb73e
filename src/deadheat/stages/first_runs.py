"""Stop early if a solver of the user's own fails in all its first test runs.

The runs are kept only if one succeeds, so that mending a cause outside every digest is enough.
"""

from itertools import islice

from deadheat.core.errors import located
from deadheat.core.runs import Status
from deadheat.planning.specs import FIRST_RUNS, TestSpec
from deadheat.stages.runner import Runner
from deadheat.stages.schedule import Schedule
from deadheat.store.journal import Entry, Journal
from deadheat.store.layout import write_json
from deadheat.store.separation import admit
from deadheat.terminal.run_messages import all_failed


def run(spec: TestSpec, threads: int) -> None:
    algorithm = spec.entrants[0].algorithm

    def journal_of(instance_content: str) -> Journal:
        return Journal(
            spec.layout.test_journal(algorithm.run_digest, instance_content), spec.rules.budget
        )

    made: list[Entry] = []
    with (
        Runner(spec.rules, [algorithm], 1) as runner,
        located(f"{algorithm.name} on {spec.subject}"),
    ):
        by_instance = map(Schedule(spec).on, admit(spec))
        runs = list(
            islice((s.run for turn in zip(*by_instance, strict=True) for s in turn), FIRST_RUNS)
        )
        for first in runs:
            with journal_of(first.instance.content) as journal:
                entry = next((each for each in journal.earlier if each.run_id == first.id), None)
            if entry is None:
                made.append(entry := runner.finish_one(first))
            if entry.result.status is Status.OK:
                break
        else:
            assert entry
            raise all_failed(len(runs), first, entry.result)
    for entry in made:
        with journal_of(entry.instance) as journal:
            journal.append(entry)
    write_json(spec.output, {})
