"""The record of an experiment, assembled from what its stages left."""

import platform
import shlex
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from importlib.metadata import version

import pandas as pd

from deadheat.core.protocol import ClassFacts, Failure, Protocol, Stage
from deadheat.core.seeds import digest
from deadheat.experiment.facts import describe_algorithm
from deadheat.experiment.model import Experiment, InstanceClass
from deadheat.experiment.race_records import INCUMBENT_COLUMNS, RaceRecords
from deadheat.experiment.shards import read_failures
from deadheat.experiment.specs import ClassResults, Contest, ReportSpec
from deadheat.experiment.versions import versions_that_met
from deadheat.report.record import Record
from deadheat.stats.comparison import Comparison

MAX_LISTED_FAILURES = 200
"""For each class, algorithm and stage. `runs.csv` has the id of every other test run."""

_LIBRARIES = ("deadheat", "snakemake", "numpy", "numba", "scipy", "pandas")
_INSTANCE_COLUMNS = ["class", "instance", "set", "sha256", "reference", "random_cost"]


def build_record(
    spec: ReportSpec, comparison: Comparison, studies: Mapping[str, pd.DataFrame]
) -> Record:
    experiment = spec.experiment
    kinds = dict(zip(comparison.classes["class"], comparison.classes["error"], strict=True))
    records, failures = [], list[Failure]()
    stage: Stage = "pilot" if experiment.pilot else "test"
    for each, results in zip(experiment.classes, spec.results, strict=True):
        records.append(record := RaceRecords(spec, each, results.comparison, kinds[each.name]))
        failures += _listed(stage, _failures(each, results.comparison), each, experiment)
        for contest in results.studies:
            failures += _listed("study", _failures(each, contest, first=1), each, experiment)
        failures += _listed("tuning", record.failures(), each, experiment)
    protocol = Protocol(
        name=experiment.name,
        seed=experiment.seed,
        problem=experiment.problem,
        maximize=experiment.rules.maximize,
        budget=experiment.rules.budget,
        tuning_runs=experiment.tuning_runs,
        repeats=experiment.repeats,
        test_runs=experiment.test_runs,
        analysis=experiment.analysis,
        classes=tuple(map(partial(_describe_class, spec), experiment.classes, spec.results)),
        algorithms=tuple(map(describe_algorithm, experiment.algorithms)),
        tunings=tuple(tuning for record in records for tuning in record.tunings()),
        failures=tuple(failures),
        versions={"python": platform.python_version()} | {n: version(n) for n in _LIBRARIES},
        digest=spec.digest,
        studies=tuple(study.facts for study in experiment.studies),
        draw=experiment.draw,
        pilot=experiment.pilot,
    )
    instances = pd.DataFrame(_instance_rows(experiment), columns=_INSTANCE_COLUMNS)
    incumbents = [row for record in records for row in record.incumbents()]
    return Record(
        protocol,
        instances.astype({"reference": float, "random_cost": float}),
        pd.concat([record.races for record in records], ignore_index=True),
        pd.DataFrame(incumbents, columns=INCUMBENT_COLUMNS),
        **studies,
    )


def _describe_class(spec: ReportSpec, each: InstanceClass, results: ClassResults) -> ClassFacts:
    sets = spec.experiment.sets_of(each)
    train, test = (sets[name].read() if name in sets else [] for name in ("train", "test"))
    origin = each.origin
    if repeated := sum(map(len, sets.values())) - len(train) - len(test):
        origin += f", less {repeated} that were copies of earlier ones"
    entrants = [entrant for contest in results.contests for entrant in contest.entrants if test]
    met = tuple(versions_that_met(test, entrants, spec.experiment.repeats, spec.layout))
    own = digest(*(members.digest for members in sets.values()))
    return ClassFacts(each.name, origin, len(train), len(test), each.copies, own, each.ordered, met)


def _instance_rows(experiment: Experiment) -> Iterator[tuple[object, ...]]:
    for each in experiment.classes:
        for name, members in experiment.sets_of(each).items():
            for instance in sorted(members.read(), key=lambda instance: instance.name):
                costs = instance.landmarks.reference, instance.landmarks.random_cost
                yield each.name, instance.name, name, instance.sha256, *costs


def _failures(each: InstanceClass, contest: Contest, first: int = 0) -> Iterator[tuple[str, ...]]:
    """Those of the entrants from `first` on."""
    names = {instance.content: instance.name for instance in each.test.members.read()}
    for shard in contest.shards:
        for who, content, _, _, *details in read_failures(shard):
            if who >= first:
                yield contest.entrants[who].algorithm.name, names[content], *details


def _listed(
    stage: Stage,
    failures: Iterable[tuple[str, ...]],
    each: InstanceClass,
    experiment: Experiment,
) -> Iterator[Failure]:
    counts = Counter[str]()
    for algorithm, instance, run_id, status, reason, output in failures:
        counts[algorithm] += 1
        if counts[algorithm] <= MAX_LISTED_FAILURES:
            replay = shlex.join(["deadheat", "replay", str(experiment.file), run_id])
            yield Failure(
                run_id, stage, each.name, algorithm, instance, status, reason, output, replay
            )
