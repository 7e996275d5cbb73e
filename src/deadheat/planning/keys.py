"""What each output depends on, and so what its digest covers."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import cache
from pathlib import Path

from deadheat.core.seeds import derive_seed, digest
from deadheat.experiment.model import Algorithm, Experiment, InstanceClass, Tuner
from deadheat.experiment.sources import Sources
from deadheat.planning.specs import Entrant, Repeat

_PACKAGE = Path(__file__).parents[1]


def of_tunings(
    experiment: Experiment, each: InstanceClass, algorithm: Algorithm, tuner: Tuner
) -> tuple[Repeat, ...]:
    analysis, train = experiment.analysis, each.train.members
    how = tuner.name, tuner.sources.digest, repr(algorithm.space), algorithm.start
    search = digest(algorithm.run_digest, how, train.identity)
    scoring = analysis.error, asdict(analysis.statistic)
    tuning = search, train.digest, experiment.tuning_runs, *scoring
    backstop = experiment.rules.budget.wall_seconds
    seeds = [derive_seed(experiment.seed, "tuning", n + 1) for n in range(experiment.repeats)]
    return tuple(
        Repeat(seed, digest(tuning, backstop, seed), digest(search, seed)) for seed in seeds
    )


def of_entrant(entrant: Entrant) -> object:
    """All that decides its runs. The space says how values are spelled, and which go together."""
    algorithm = entrant.algorithm
    tuning = entrant.tuned and entrant.tuned.stem
    return algorithm.run_digest, repr(algorithm.space), algorithm.start[:1], tuning, entrant.changes


def of_statistics(experiment: Experiment, shards: Sequence[Path]) -> object:
    labels = (
        [a.name for a in experiment.algorithms],
        [(c.name, c.test.members.labels) for c in experiment.classes],
        [asdict(study.description) for study in experiment.studies],
    )
    judged = asdict(experiment.analysis), _code_of("stats", "results")
    return [shard.stem for shard in shards], labels, judged


def of_report(experiment: Experiment, split: Path, statistics: Path, meetings: list[str]) -> object:
    told = [
        [(a.written_as, a.knowledge, repr(a.space)) for a in experiment.algorithms],
        [(c.origin, c.copies, c.train.members.labels) for c in experiment.classes],
        (str(experiment.file), experiment.problem, experiment.tuning_runs, split.stem),
        meetings,
    ]
    return statistics.stem, told, _code_of("report", "results")


@cache
def _code_of(*layers: str) -> str:
    files = [path for layer in layers for path in sorted((_PACKAGE / layer).rglob("*.*"))]
    return Sources.of(path for path in files if path.suffix != ".pyc").digest
