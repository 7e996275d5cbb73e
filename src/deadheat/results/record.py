"""The record of an experiment, assembled from what its stages left."""

import platform
import shlex
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib.metadata import version

import pandas as pd

from deadheat.core.provenance import BudgetDescription, ClassDescription, Failure, Provenance, Stage
from deadheat.core.seeds import digest
from deadheat.experiment.budgets import BudgetRule
from deadheat.experiment.instances import Instance
from deadheat.experiment.model import Experiment, InstanceClass
from deadheat.planning.specs import ClassResults, Contest, ReportSpec
from deadheat.report.record import Record
from deadheat.results.algorithms import describe_algorithm
from deadheat.results.extremes import load_extremes
from deadheat.results.tables import error_kinds
from deadheat.results.tunings import INCUMBENT_COLUMNS, ClassTunings
from deadheat.stats.comparison import Comparison
from deadheat.store.ablations import read_path_failures
from deadheat.store.layout import Layout
from deadheat.store.records import RunRecord
from deadheat.store.shards import read_failures
from deadheat.store.tested_on import Tested, versions_that_met
from deadheat.store.tunings import read_tuning

MAX_LISTED_FAILURES = 200
"""For each class, algorithm and stage. `runs.csv` has the id of every other test run."""

_LIBRARIES = ("deadheat", "snakemake", "numpy", "numba", "scipy", "pandas")
_INSTANCE_COLUMNS = ["class", "instance", "set", "sha256", "reference", "random_cost"]

_Failed = tuple[str, RunRecord]
"""A failed run, with the name of its algorithm."""


def build_record(
    spec: ReportSpec, comparison: Comparison, studies: Mapping[str, pd.DataFrame]
) -> Record:
    experiment, rule = spec.experiment, spec.experiment.tested_classes[0].budget
    allowance = experiment.allowance
    kinds = error_kinds(comparison)
    records, classes, failures = [], [], list[Failure]()
    extremes = load_extremes(spec.layout.analysis(spec.statistics))
    stage: Stage = "pilot" if experiment.pilot else "test"
    by_class = list(zip(experiment.classes, spec.results, strict=True))
    tested = {each.name: _tested(experiment, each, results) for each, results in by_class}
    for each, results in by_class:
        in_test = list(_failures(results.comparison))
        in_tuning, in_studies = _other_failures(results, in_test, spec.layout)
        classes.append(_describe_class(spec, each, tested, in_studies))
        failures += _listed(stage, in_test, each, experiment)
        failures += _listed("study", in_studies, each, experiment)
        if not each.tuned_on:  # those are described with the class that they were made on
            records.append(
                ClassTunings(spec, each, results.comparison, kinds.get(each.name), extremes)
            )
            failures += _listed("tuning", in_tuning, each, experiment)
    provenance = Provenance(
        name=experiment.name,
        seed=experiment.seed,
        problem=experiment.problem,
        maximize=experiment.rules.maximize,
        budget=rule.usual,
        tuning_runs=int(allowance.amount) if allowance.unit == "runs" else 0,
        repeats=experiment.repeats,
        test_runs=experiment.test_runs,
        analysis=experiment.analysis,
        classes=tuple(classes),
        algorithms=tuple(describe_algorithm(each, rule) for each in experiment.algorithms),
        tunings=tuple(tuning for record in records for tuning in record.tunings()),
        failures=tuple(failures),
        versions={"python": platform.python_version()} | {n: version(n) for n in _LIBRARIES},
        digest=spec.key,
        studies=tuple(study.description for study in experiment.studies),
        draw=experiment.draw,
        pilot=experiment.pilot,
        objective=experiment.rules.objective,
        allowance=None if allowance.unit == "runs" else allowance,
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


def _tested(experiment: Experiment, each: InstanceClass, results: ClassResults) -> Tested:
    entrants = (entrant for contest in results.contests for entrant in contest.entrants)
    versions = [entrant.version(experiment.repeats, each.budget) for entrant in entrants]
    return each.test.members.read(), versions


def _describe_class(
    spec: ReportSpec, each: InstanceClass, tested: Mapping[str, Tested], in_studies: list[_Failed]
) -> ClassDescription:
    sets = spec.experiment.sets_of(each)
    train, test = (sets[name].read() if name in sets else [] for name in ("train", "test"))
    origin = each.origin
    if repeated := sum(map(len, sets.values())) - len(train) - len(test):
        origin += f", less {repeated} that were copies of earlier ones"
    others = [pair for name, pair in tested.items() if name != each.name]
    current, homes = tested[each.name][1], spec.context.homes
    met = tuple(versions_that_met(test, current, others, homes)) if test else ()
    own = digest(*(members.digest for members in sets.values()))
    failed = dict(Counter(algorithm for algorithm, *_ in in_studies))
    rule, source = each.budget, spec.experiment.training_class(each)
    is_general = (
        not rule.expression and rule.usual == spec.experiment.tested_classes[0].budget.usual
    )
    in_tuning, is_tuned = source.tuning_budget, any(a.tuner for a in spec.experiment.algorithms)
    is_alike = in_tuning.expression == rule.expression and (
        rule.expression or in_tuning.usual == rule.usual
    )
    is_special = is_tuned and not is_alike
    return ClassDescription(
        each.name, origin, len(train), len(test), each.copies, own, each.ordered, met, failed,
        None if is_general else _describe_budget(rule, each.test.members.read() or train),
        _describe_budget(in_tuning, source.train.members.read()) if is_special else None,
        each.tuned_on, each.files,
    )  # fmt: skip


def _describe_budget(rule: BudgetRule, instances: list[Instance]) -> BudgetDescription:
    amounts = [rule.of(instance).amount for instance in instances]
    text = rule.expression.text if rule.expression else ""
    return BudgetDescription(text, min(amounts), max(amounts), rule.usual.threads)


def _instance_rows(experiment: Experiment) -> Iterator[tuple[object, ...]]:
    for each in experiment.classes:
        for name, members in experiment.sets_of(each).items():
            for instance in sorted(members.read(), key=lambda instance: instance.name):
                costs = instance.reference_costs.reference, instance.reference_costs.random_cost
                yield each.name, instance.name, name, instance.sha256, *costs


def _failures(contest: Contest, first: int = 0) -> Iterator[_Failed]:
    """Those of the entrants from `first` on."""
    for who, record in (failure for shard in contest.shards for failure in read_failures(shard)):
        if who >= first:
            yield contest.entrants[who].algorithm.name, record


def _other_failures(
    results: ClassResults, in_test: list[_Failed], layout: Layout
) -> tuple[list[_Failed], list[_Failed]]:
    """Those of the comparison's tunings, and those of the studies with their own tunings."""
    compared = {repeat.key for repeats in results.comparison.tunings for repeat in repeats}
    in_tuning: list[_Failed] = []
    in_studies = _study_failures(results.studies, in_test)
    for algorithm, tuning in results.tunings:
        failed = in_tuning if tuning in compared else in_studies
        failed += [(algorithm, record) for record in read_tuning(layout.tuning(tuning)).failures]
    return in_tuning, in_studies


def _study_failures(studies: Sequence[Contest], in_test: list[_Failed]) -> list[_Failed]:
    """Those of the settings and of the ablations' paths.

    A study may take over a test run, and its settings may share one. Each counts once.
    """
    tested = {record.run_id for _, record in in_test}
    by_id = {run[1].run_id: run for contest in studies for run in _failures(contest, first=1)}
    failures = [run for run_id, run in by_id.items() if run_id not in tested]
    entrants = (entrant for contest in studies for entrant in contest.entrants)
    for file, name in {each.step[0]: each.algorithm.name for each in entrants if each.step}.items():
        failures += [(name, record) for record in read_path_failures(file)]
    return failures


def _listed(
    stage: Stage, failures: Iterable[_Failed], each: InstanceClass, experiment: Experiment
) -> Iterator[Failure]:
    counts = Counter[str]()
    names = {
        i.content: i.name
        for part in (experiment.training_class(each).train, each.test)
        for i in part.members.read()
    }
    for algorithm, record in failures:
        counts[algorithm] += 1
        if counts[algorithm] <= MAX_LISTED_FAILURES:
            run_id, result = record.run_id, record.result
            replay = shlex.join(["deadheat", "replay", str(experiment.file), run_id])
            where = stage, each.name, algorithm, names[record.instance]
            yield Failure(run_id, *where, result.status.value, result.reason, result.output, replay)
