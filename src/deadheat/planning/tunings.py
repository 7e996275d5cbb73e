"""The jobs that run on training instances: an algorithm's tunings, and its ablation's path."""

from pathlib import Path
from typing import NamedTuple

from deadheat.core.runs import Allowance
from deadheat.core.seeds import digest
from deadheat.experiment.model import Algorithm, InstanceClass
from deadheat.planning import keys, specs
from deadheat.planning.job_list import JOB_SECONDS, JobList, share
from deadheat.tuning import ablation


class Planned(NamedTuple):
    """An entrant, its tunings, and the jobs that make them, under one `key`, if it is tuned."""

    entrant: specs.Entrant
    repeats: tuple[specs.Repeat, ...] = ()
    outputs: tuple[Path, ...] = ()
    key: str | None = None


def plan_tuning(jobs: JobList, each: InstanceClass, algorithm: Algorithm, split: Path) -> Planned:
    if algorithm.tuner is None:
        return Planned(specs.Entrant(algorithm))
    experiment, each = jobs.experiment, jobs.experiment.training_class(each)
    repeats = tuple(
        specs.Repeat(*named, number if experiment.repeats > 1 else 0)
        for number, named in enumerate(keys.of_tunings(experiment, each, algorithm), 1)
    )
    runs = experiment.allowance.in_runs(each.tuning_budget.usual.amount)
    size = share(len(repeats), runs * each.tuning_budget.seconds_per_run, JOB_SECONDS)
    outputs = tuple(
        jobs.add(
            "tune", [repeat.key for repeat in some], specs.TuneSpec,
            [each.name, algorithm.name], algorithm, each.train, each.tuning_budget,
            experiment.allowance, experiment.analysis, some, needs=[split],
            runs=runs * len(some), rivals=keys.of_rivals(each, some[0].seed),
        ).output
        for some in (repeats[first : first + size] for first in range(0, len(repeats), size))
    )  # fmt: skip
    tunings = tuple(jobs.layout.tuning(repeat.key) for repeat in repeats)
    key = digest("tune", [repeat.key for repeat in repeats])
    return Planned(specs.Entrant(algorithm, tunings), repeats, outputs, key)


def plan_ablation(jobs: JobList, each: InstanceClass, tuned: Planned) -> specs.Job:
    experiment, algorithm = jobs.experiment, tuned.entrant.algorithm
    blocks = ablation.blocks_for(
        algorithm.space, experiment.allowance.in_runs(each.tuning_budget.usual.amount)
    )
    tunings = [(repeat.key, repeat.journal) for repeat in tuned.repeats]
    repeat = specs.Repeat(*keys.of_ablation(experiment.seed, tunings, blocks))
    allowance = Allowance("runs", ablation.most_runs(algorithm.space, blocks))
    return jobs.add(
        "ablation", repeat.key, specs.AblationSpec, [each.name, algorithm.name],
        algorithm, each.train, each.tuning_budget, allowance, experiment.analysis, (repeat,),
        tuned.entrant.tunings, blocks, needs=tuned.outputs, runs=int(allowance.amount),
        rivals=keys.of_rivals(each, repeat.seed),
    )  # fmt: skip
