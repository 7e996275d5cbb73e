"""The stage that finds an ablation's path, on training instances."""

from pathlib import Path

from deadheat.core.runs import Status
from deadheat.planning.specs import AblationSpec, Job
from deadheat.stages.runner import Runner
from deadheat.stages.trials import Trials
from deadheat.stages.tune import task_of
from deadheat.store.ablations import write_path
from deadheat.store.journal import Journal
from deadheat.store.tallies import Tally
from deadheat.store.tunings import read_choice
from deadheat.tuning.ablation import find_path


def run(job: Job, threads: int) -> list[Path]:
    spec = job.spec
    assert isinstance(spec, AblationSpec)
    (repeat,), instances, budget = spec.repeats, spec.train.members.read(), spec.budget.usual
    tuned = [read_choice(path).configuration for path in spec.tunings]
    with (
        Tally(job.file("count"), spec.names) as tally,
        Runner(spec.context, [spec.algorithm], max(1, threads // budget.threads)) as runner,
        Journal(spec.layout.tuning_journal(repeat.journal), budget.wall_seconds) as journal,
    ):
        trials = Trials(spec, instances, runner, journal, tally)
        path = find_path(task_of(spec, repeat, instances), tuned, spec.blocks, trials.submit)
    records = map(trials.record_of, {run.id: run for run in trials.runs}.values())
    write_path(spec.path, path, (each for each in records if each.result.status is not Status.OK))
    return [spec.path, *spec.tunings]
