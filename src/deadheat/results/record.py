"""The record of an experiment, assembled from what its stages left."""

import platform
import shlex
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from importlib.metadata import version

import pandas as pd

from deadheat.core.provenance import ClassDescription, Failure, Provenance, Stage
from deadheat.core.seeds import digest
from deadheat.experiment.model import Experiment, InstanceClass
from deadheat.planning.specs import ClassResults, Contest, ReportSpec
from deadheat.report.record import Record
from deadheat.results.algorithms import describe_algorithm
from deadheat.results.tunings import INCUMBENT_COLUMNS, RaceRecords
from deadheat.stats.comparison import Comparison
from deadheat.store.layout import Layout, read_json
from deadheat.store.shards import read_failures
from deadheat.store.versions import versions_that_met

MAX_LISTED_FAILURES = 200
"""For each class, algorithm and stage. `runs.csv` has the id of every other test run."""

_LIBRARIES = ("deadheat", "snakemake", "numpy", "numba", "scipy", "pandas")
_INSTANCE_COLUMNS = ["class", "instance", "set", "sha256", "reference", "random_cost"]

_Failed = tuple[str, ...]
"""A run's algorithm, instance, run_id, status, reason and output."""


def build_record(
    spec: ReportSpec, comparison: Comparison, studies: Mapping[str, pd.DataFrame]
) -> Record:
    experiment = spec.experiment
    kinds = dict(zip(comparison.classes["class"], comparison.classes["error"], strict=True))
    records, classes, failures = [], [], list[Failure]()
    extremes = read_json(spec.statistics)
    stage: Stage = "pilot" if experiment.pilot else "test"
    for each, results in zip(experiment.classes, spec.results, strict=True):
        records.append(RaceRecords(spec, each, results.comparison, kinds[each.name], extremes))
        in_tuning, in_studies = _other_failures(each, results, spec.layout)
        classes.append(_describe_class(spec, each, results, in_studies))
        failures += _listed(stage, _failures(each, results.comparison), each, experiment)
        failures += _listed("study", in_studies, each, experiment)
        failures += _listed("tuning", in_tuning, each, experiment)
    provenance = Provenance(
        name=experiment.name,
        seed=experiment.seed,
        problem=experiment.problem,
        maximize=experiment.rules.maximize,
        budget=experiment.rules.budget,
        tuning_runs=experiment.tuning_runs,
        repeats=experiment.repeats,
        test_runs=experiment.test_runs,
        analysis=experiment.analysis,
        classes=tuple(classes),
        algorithms=tuple(map(describe_algorithm, experiment.algorithms)),
        tunings=tuple(tuning for record in records for tuning in record.tunings()),
        failures=tuple(failures),
        versions={"python": platform.python_version()} | {n: version(n) for n in _LIBRARIES},
        digest=spec.digest,
        studies=tuple(study.description for study in experiment.studies),
        draw=experiment.draw,
        pilot=experiment.pilot,
    )
    instances = pd.DataFrame(_instance_rows(experiment), columns=_INSTANCE_COLUMNS)
    incumbents = [row for record in records for row in record.incumbents()]
    return Record(
        provenance,
        instances.astype({"reference": float, "random_cost": float}),
        pd.concat([record.races for record in records], ignore_index=True),
        pd.DataFrame(incumbents, columns=INCUMBENT_COLUMNS),
        **studies,
    )


def _describe_class(
    spec: ReportSpec, each: InstanceClass, results: ClassResults, in_studies: list[_Failed]
) -> ClassDescription:
    sets = spec.experiment.sets_of(each)
    train, test = (sets[name].read() if name in sets else [] for name in ("train", "test"))
    origin = each.origin
    if repeated := sum(map(len, sets.values())) - len(train) - len(test):
        origin += f", less {repeated} that were copies of earlier ones"
    entrants = [entrant for contest in results.contests for entrant in contest.entrants]
    met = tuple(versions_that_met(test, entrants, spec.experiment, spec.layout)) if test else ()
    own = digest(*(members.digest for members in sets.values()))
    failed = dict(Counter(algorithm for algorithm, *_ in in_studies))
    return ClassDescription(
        each.name, origin, len(train), len(test), each.copies, own, each.ordered, met, failed
    )


def _instance_rows(experiment: Experiment) -> Iterator[tuple[object, ...]]:
    for each in experiment.classes:
        for name, members in experiment.sets_of(each).items():
            for instance in sorted(members.read(), key=lambda instance: instance.name):
                costs = instance.reference_costs.reference, instance.reference_costs.random_cost
                yield each.name, instance.name, name, instance.sha256, *costs


def _failures(each: InstanceClass, contest: Contest, first: int = 0) -> Iterator[_Failed]:
    """Those of the entrants from `first` on."""
    names = {instance.content: instance.name for instance in each.test.members.read()}
    for shard in contest.shards:
        for who, content, _, _, *details in read_failures(shard):
            if who >= first:
                yield contest.entrants[who].algorithm.name, names[content], *details


def _other_failures(
    each: InstanceClass, results: ClassResults, layout: Layout
) -> tuple[list[_Failed], list[_Failed]]:
    """Those of the comparison's tunings, and those of the studies with their own tunings."""
    compared = {repeat.digest for repeats in results.comparison.tunings for repeat in repeats}
    in_tuning: list[_Failed] = []
    in_studies = [run for contest in results.studies for run in _failures(each, contest, first=1)]
    train = each.train.members.read()
    for algorithm, tuning in results.tunings:
        for run_id, place, *details in read_json(layout.tuning(tuning))["failures"]:
            failed = in_tuning if tuning in compared else in_studies
            failed.append((algorithm, train[place].name, run_id, *details))
    return in_tuning, in_studies


def _listed(
    stage: Stage,
    failures: Iterable[_Failed],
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
