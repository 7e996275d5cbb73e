"""An experiment's jobs. Each output is named by a digest of just what it depends on."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from deadheat.core.seeds import digest
from deadheat.experiment.instances import Drawn, Given, TestSet
from deadheat.experiment.model import Algorithm, Experiment, InstanceClass, Study
from deadheat.planning import keys, specs
from deadheat.running.contract import BuiltInSolver
from deadheat.store.layout import Layout
from deadheat.store.versions import others_on_record

SHARD_SECONDS = 120
MAX_SHARDS = 200
SECONDS_PER_WORK = 1e-8
"""A guess, used to size jobs and never to judge a run."""

Planned = tuple[specs.Entrant, tuple[specs.Repeat, ...]]


class Plan:
    def __init__(self, experiment: Experiment) -> None:
        self.experiment = experiment
        self.layout = Layout.of(experiment.name)
        self.jobs: dict[Path, specs.Job] = {}
        budget = experiment.rules.budget
        per_run = budget.amount * (1 if budget.effort == "cpu_seconds" else SECONDS_PER_WORK)
        self.seconds_per_run = per_run + 0.0002
        self._backstop = budget.wall_seconds
        self._split = self._plan_split()
        self.results = tuple(map(self._plan_class, experiment.classes))
        self.stamp = self._plan_report()

    def outputs(self, stage: str) -> list[Path]:
        return [path for path, job in self.jobs.items() if job.stage == stage]

    @property
    def tuning_runs(self) -> int:
        return sum(job.runs for job in self.jobs.values() if job.stage == "tune")

    @property
    def runs(self) -> int:
        experiment = self.experiment
        return self.tuning_runs + experiment.planned_test_runs + experiment.planned_study_runs

    def _add(
        self,
        stage: str,
        depends_on: object,
        spec: Callable[..., specs.Spec],
        subject: str,
        *fields: Any,
        needs: Sequence[Path],
        runs: int = 0,
    ) -> Path:
        name = digest(stage, depends_on)
        output = self.layout.output(stage, name)
        if stage == "report":
            output = self.layout.stamp(name, self.experiment.pilot)
        job = specs.Job(
            stage, name, spec(self.layout, output, subject, *fields), tuple(needs), runs
        )
        self.jobs.setdefault(output, job)
        return output

    def _plan_split(self) -> Path:
        experiment = self.experiment
        sets = [(c, part.members) for c in experiment.classes for part in (c.train, c.test)]
        needs = [
            self._add(
                "instances", members.digest, specs.InstancesSpec, f"classes.{each.name}",
                experiment.rules, members, needs=(),
            )
            for each, members in sets
            if isinstance(members, Drawn)
        ]  # fmt: skip
        error = experiment.analysis.error
        depends_on = [members.digest for _, members in sets], error, experiment.pilot
        fields = experiment.classes, error, experiment.rules.maximize, experiment.pilot
        return self._add("split", depends_on, specs.SplitSpec, "", *fields, needs=needs)

    def _plan_class(self, each: InstanceClass) -> specs.ClassResults:
        planned = [self._plan_tuning(each, algorithm) for algorithm in self.experiment.algorithms]
        first, rehearsals = each.test.members.block(0, specs.FIRST_RUNS), []
        for entrant, _ in planned:
            if not isinstance(entrant.algorithm.solver, BuiltInSolver):
                rehearsals.append(self._plan_runs("first_runs", each, (entrant,), first, ()))
        comparison = self._plan_contest(each, planned, after=rehearsals)
        # Studies come last, so that the comparison's runs are made side by side, as without them.
        studies = tuple(
            self._plan_contest(each, list(self._plan_settings(each, study)), comparison.shards)
            for study in self.experiment.studies
        )
        return specs.ClassResults(comparison, studies)

    def _plan_settings(self, each: InstanceClass, study: Study) -> Iterator[Planned]:
        yield self._plan_tuning(each, study.algorithm)
        for setting in study.settings:
            base = setting.tuned_as or replace(study.algorithm, tuner=None)
            entrant, repeats = self._plan_tuning(each, base)
            yield specs.Entrant(study.algorithm, entrant.tuned, setting.changes), repeats

    def _plan_contest(
        self, each: InstanceClass, planned: list[Planned], after: Sequence[Path]
    ) -> specs.Contest:
        entrants, tunings = zip(*planned, strict=True)
        members = each.test.members
        size = self._shard_size(len(members), len(entrants))
        shards = tuple(
            self._plan_runs("test", each, entrants, members.block(start, start + size), after)
            for start in range(0, len(members), size)
        )
        return specs.Contest(entrants, tunings, shards)

    def _plan_tuning(self, each: InstanceClass, algorithm: Algorithm) -> Planned:
        if (tuner := algorithm.tuner) is None:
            return specs.Entrant(algorithm, None), ()
        experiment, analysis = self.experiment, self.experiment.analysis
        allowance = experiment.tuning_runs
        repeats = keys.of_tunings(experiment, each, algorithm, tuner)
        output = self._add(
            "tune", [repeat.digest for repeat in repeats], specs.TuneSpec,
            f"{algorithm.name} on {each.name}", experiment.rules, algorithm, each.train, allowance,
            analysis.error, analysis.statistic, repeats,
            needs=[self._split], runs=allowance * len(repeats),
        )  # fmt: skip
        return specs.Entrant(algorithm, output), repeats

    def _plan_runs(
        self,
        stage: str,
        each: InstanceClass,
        entrants: tuple[specs.Entrant, ...],
        block: Given | Drawn,
        after: Sequence[Path],
    ) -> Path:
        experiment = self.experiment
        design = experiment.seed, experiment.repeats, experiment.test_runs, experiment.pilot
        who = list(map(keys.of_entrant, entrants))
        needs = [self._split, *dict.fromkeys(e.tuned for e in entrants if e.tuned), *after]
        runs = len(block) * len(entrants) * experiment.repeats * experiment.test_runs
        return self._add(
            stage, (block.digest, who, design, self._backstop), specs.TestSpec, each.name,
            experiment.rules, entrants, TestSet(block), *design,
            needs=needs, runs=runs if stage == "test" else 0,
        )  # fmt: skip

    def _shard_size(self, instances: int, entrants: int) -> int:
        """Long enough to be worth a job, and few enough not to flood a scheduler."""
        experiment = self.experiment
        runs = entrants * experiment.repeats * experiment.test_runs
        in_all = experiment.planned_test_runs + experiment.planned_study_runs
        worth_a_job = max(SHARD_SECONDS, in_all * self.seconds_per_run / MAX_SHARDS)
        shards = math.ceil(instances * runs * self.seconds_per_run / worth_a_job)
        return math.ceil(instances / shards)

    def _plan_report(self) -> Path:
        experiment = self.experiment
        shards = [s for results in self.results for each in results.contests for s in each.shards]
        fields, needs = (experiment, self.results), [self._split, *shards]
        statistics = self._add(
            "statistics", keys.of_statistics(experiment, shards),
            specs.StatisticsSpec, "", *fields, needs=needs,
        )  # fmt: skip
        meetings = [] if experiment.pilot else others_on_record(self.layout, self.jobs)
        return self._add(
            "report", keys.of_report(experiment, self._split, statistics, meetings),
            specs.ReportSpec, "", *fields, statistics, statistics.stem,
            needs=[*needs, statistics, *self.outputs("tune")],
        )  # fmt: skip
