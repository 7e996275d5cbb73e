"""An experiment's jobs. Each output is named by a key of just what it depends on."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from deadheat.core.seeds import digest
from deadheat.experiment.instances import Drawn, Given, TestSet
from deadheat.experiment.model import Algorithm, Experiment, InstanceClass, Study
from deadheat.planning import keys, specs
from deadheat.store.homes import results_folders
from deadheat.store.layout import Layout
from deadheat.store.tested_on import others_on_record

SHARD_SECONDS = 120
MAX_SHARDS = 200


class _Planned(NamedTuple):
    """An entrant, its tunings, and the job that makes them, if it is tuned."""

    entrant: specs.Entrant
    repeats: tuple[specs.Repeat, ...] = ()
    job: specs.Job | None = None


class Plan:
    """The `jobs` of an experiment by their outputs. Making it writes nothing."""

    def __init__(self, experiment: Experiment) -> None:
        self.experiment, self.layout = experiment, Layout.of(experiment.name)
        homes = tuple(results_folders(self.layout, experiment.folder))
        self.context = specs.Context(homes, experiment.rules, experiment.problem_code)
        self._by_key: dict[str, specs.Job] = {}
        self._split = self._plan_split()
        self.results = tuple(map(self._plan_class, experiment.classes))
        self.choices = self._plan_choices()
        self.report = self._plan_report() if experiment.tested_classes else None
        self.jobs = {job.output: job for job in self._by_key.values()}

    def outputs(self, stage: str) -> list[Path]:
        return [job.output for job in self._by_key.values() if job.stage == stage]

    @property
    def tuning_runs(self) -> int:
        return sum(job.runs for job in self.jobs.values() if job.stage == "tune")

    @property
    def budgeted_effort(self) -> float:
        """Of all its runs, if each spent its budget. It is an estimate for generated instances."""
        planned = ((job.runs, job.spec) for job in self.jobs.values())
        return sum(
            runs * spec.budget.usual.amount
            for runs, spec in planned
            if isinstance(spec, specs.TuneSpec | specs.TestSpec)
        )

    @property
    def runs(self) -> int:
        experiment = self.experiment
        return self.tuning_runs + experiment.planned_test_runs + experiment.planned_study_runs

    def _add(
        self,
        stage: str,
        depends_on: object,
        spec: Callable[..., specs.Spec],
        names: Sequence[str],
        *fields: Any,
        needs: Sequence[Path],
        runs: int = 0,
    ) -> specs.Job:
        """`names` are the job's class and algorithm, by which people find its log."""
        key = digest(stage, depends_on)
        name = "--".join(
            [*(re.sub(r"\W+", "-", each)[:30].strip("-") or "_" for each in names), key]
        )
        output = self.layout.job_file(stage, name, "done")
        if stage == "report":
            output = self.layout.stamp(key, self.experiment.pilot)
        told = spec(self.context, key, " on ".join(reversed(names)), *fields)
        return self._by_key.setdefault(
            key, specs.Job(stage, name, told, output, tuple(needs), runs)
        )

    def _plan_split(self) -> specs.Job:
        experiment, analysis = self.experiment, self.experiment.analysis
        sets = [(c, part.members) for c in experiment.classes for part in (c.train, c.test)]
        needs = [
            self._add(
                "instances", drawn.digest, specs.InstancesSpec, [c.name], drawn, needs=()
            ).output
            for c, drawn in sets
            if isinstance(drawn, Drawn)
        ]
        budgets = [
            keys.of_budgeted(experiment.algorithms[0], rule)
            for each in experiment.classes
            for rule in (each.budget, each.tuning_budget)
            if rule.expression or rule.target
        ]
        depends_on = [m.digest for _, m in sets], analysis.error, experiment.pilot, budgets
        fields = experiment.classes, analysis, experiment.pilot
        return self._add("split", depends_on, specs.SplitSpec, [], *fields, needs=needs)

    def _plan_class(self, each: InstanceClass) -> specs.ClassResults:
        planned = [self._plan_tuning(each, algorithm) for algorithm in self.experiment.algorithms]
        first = each.test.members.block(0, specs.FIRST_RUNS)
        rehearsals = [
            self._plan_runs("first_runs", each, [one], first, ()).output
            for one in planned
            if one.entrant.algorithm.is_users and len(first)
        ]
        comparison, shards = self._plan_contest(each, planned, after=rehearsals)
        # Studies come last, so that the comparison's runs are made side by side, as without them.
        studies = tuple(
            self._plan_contest(each, list(self._plan_settings(each, study)), shards)[0]
            for study in self.experiment.studies
            if len(first)
        )
        return specs.ClassResults(comparison, studies)

    def _plan_settings(self, each: InstanceClass, study: Study) -> Iterator[_Planned]:
        yield self._plan_tuning(each, study.algorithm)
        for setting in study.settings:
            base = self._plan_tuning(each, setting.tuned_as or replace(study.algorithm, tuner=None))
            entrant = specs.Entrant(study.algorithm, base.entrant.tunings, setting.changes)
            yield base._replace(entrant=entrant)

    def _plan_contest(
        self, each: InstanceClass, planned: list[_Planned], after: Sequence[Path]
    ) -> tuple[specs.Contest, list[Path]]:
        members, size = each.test.members, self._shard_size(each, len(planned))
        jobs = [
            self._plan_runs("test", each, planned, members.block(start, start + size), after)
            for start in range(0, len(members), size)
        ]
        entrants, tunings, _ = zip(*planned, strict=True)
        shards = tuple(self.layout.shard(job.spec.key) for job in jobs)
        return specs.Contest(entrants, tunings, shards), [job.output for job in jobs]

    def _plan_tuning(self, each: InstanceClass, algorithm: Algorithm) -> _Planned:
        if algorithm.tuner is None:
            return _Planned(specs.Entrant(algorithm))
        experiment, each = self.experiment, self.experiment.training_class(each)
        repeats = tuple(specs.Repeat(*k) for k in keys.of_tunings(experiment, each, algorithm))
        runs = experiment.allowance.in_runs(each.tuning_budget.usual.amount)
        job = self._add(
            "tune", [repeat.key for repeat in repeats], specs.TuneSpec, [each.name, algorithm.name],
            algorithm, each.train, each.tuning_budget, experiment.allowance, experiment.analysis,
            repeats, needs=[self._split.output], runs=runs * len(repeats),
        )  # fmt: skip
        tunings = tuple(self.layout.tuning(repeat.key) for repeat in repeats)
        return _Planned(specs.Entrant(algorithm, tunings), repeats, job)

    def _plan_runs(
        self,
        stage: str,
        each: InstanceClass,
        planned: list[_Planned],
        block: Given | Drawn,
        after: Sequence[Path],
    ) -> specs.Job:
        experiment, entrants = self.experiment, tuple(one.entrant for one in planned)
        design = experiment.seed, experiment.repeats, experiment.test_runs, experiment.pilot
        who = [
            keys.of_entrant(
                entrant.algorithm, each.budget, job.spec.key if job else None, entrant.changes
            )
            for entrant, _, job in planned
        ]
        tuned = dict.fromkeys(one.job.output for one in planned if one.job)
        algorithms = {entrant.algorithm.name for entrant in entrants}
        runs = len(block) * sum(experiment.runs_on_an_instance(e.algorithm) for e in entrants)
        depends_on = keys.of_set(block, each.budget), who, design, each.budget.usual.wall_seconds
        return self._add(
            stage, depends_on, specs.TestSpec,
            [each.name, *(algorithms if len(algorithms) == 1 else ())],
            each.name, entrants, TestSet(block), each.budget, *design,
            needs=[self._split.output, *tuned, *after], runs=runs if stage == "test" else 0,
        )  # fmt: skip

    def _shard_size(self, each: InstanceClass, entrants: int) -> int:
        """Long enough to be worth a job, and few enough not to flood a scheduler."""
        experiment, instances = self.experiment, len(each.test.members)
        runs, seconds = (
            entrants * experiment.repeats * experiment.test_runs,
            each.budget.seconds_per_run,
        )
        in_all = experiment.planned_test_runs + experiment.planned_study_runs
        worth_a_job = max(SHARD_SECONDS, in_all * seconds / MAX_SHARDS)
        return (
            math.ceil(instances / math.ceil(instances * runs * seconds / worth_a_job))
            if instances
            else 1
        )

    def _plan_choices(self) -> specs.Job:
        """It is only for the target `tune`, or where nothing is tested."""
        experiment, needs = self.experiment, [self._split.output, *self.outputs("tune")]
        told = [path.name for path in needs], bool(experiment.tested_classes)
        depends_on = keys.of_report(experiment, self._split.spec.key, told, [])
        return self._add(
            "choices", depends_on, specs.ChoicesSpec, [], experiment, self.results, needs=needs
        )

    def _plan_report(self) -> specs.Job:
        experiment = self.experiment
        shards = [s for results in self.results for each in results.contests for s in each.shards]
        fields = experiment, self.results
        needs = [self._split.output, *self.outputs("test"), *self.outputs("tune")]
        statistics = self._add(
            "statistics", keys.of_statistics(experiment, shards), specs.StatisticsSpec, [], *fields,
            needs=needs,
        )  # fmt: skip
        met = [] if experiment.pilot else others_on_record(self.context.homes, self._by_key)
        depends_on = keys.of_report(experiment, self._split.spec.key, statistics.spec.key, met)
        return self._add(
            "report", depends_on, specs.ReportSpec, [], *fields, statistics.spec.key,
            needs=[*needs, statistics.output],
        )  # fmt: skip
