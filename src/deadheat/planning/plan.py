"""An experiment's jobs. Each output is named by a key of just what it depends on."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from deadheat.experiment.instances import Drawn, Given, TestSet
from deadheat.experiment.model import Algorithm, Experiment, InstanceClass, Study
from deadheat.planning import keys, specs
from deadheat.planning.job_list import JOB_SECONDS, JobList, share
from deadheat.planning.tunings import Planned, plan_ablation, plan_tuning
from deadheat.store.tested_on import others_on_record

MAX_SHARDS = 200


class Plan:
    """The `jobs` of an experiment by their outputs. Making it writes nothing."""

    def __init__(self, experiment: Experiment) -> None:
        self._list = JobList(experiment)
        self.experiment, self.layout = experiment, self._list.layout
        self.context = self._list.context
        self._by_key = self._list.by_key
        self._split = self._plan_split()
        self.results = tuple(map(self._plan_class, experiment.classes))
        self.choices = self._plan_choices()
        self.report = self._plan_report() if experiment.tested_classes else None
        self.jobs = {job.output: job for job in self._by_key.values()}

    def outputs(self, stage: str) -> list[Path]:
        return [job.output for job in self._by_key.values() if job.stage == stage]

    @property
    def races(self) -> list[tuple[int, specs.TuneSpec]]:
        """The runs and the spec of each job that tunes. An ablation is none."""
        jobs = (job for job in self.jobs.values() if job.stage == "tune")
        return [(job.runs, job.spec) for job in jobs if isinstance(job.spec, specs.TuneSpec)]

    @property
    def tuning_runs(self) -> int:
        return sum(runs for runs, _ in self.races)

    @property
    def test_runs(self) -> int:
        return sum(j.runs for j in self.jobs.values() if j.stage == "test" and not j.is_study)

    @property
    def study_runs(self) -> int:
        """At most, without those that tune a sweep's settings."""
        return sum(job.own_runs for job in self.jobs.values() if job.is_study)

    @property
    def budgeted_effort(self) -> float:
        """Of all its runs, if each spent its budget. It is an estimate for generated instances."""
        planned = ((job.own_runs, job.spec) for job in self.jobs.values())
        return sum(
            runs * spec.budget.usual.amount
            for runs, spec in planned
            if isinstance(spec, specs.TuneSpec | specs.TestSpec)
        )

    def _plan_split(self) -> specs.Job:
        experiment, analysis = self.experiment, self.experiment.analysis
        sets = [(c, members) for c in experiment.classes for members in c.sets]
        needs = [
            self._list.add(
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
        return self._list.add("split", depends_on, specs.SplitSpec, [], *fields, needs=needs)

    def _plan_class(self, each: InstanceClass) -> specs.ClassResults:
        planned = [self._plan_tuning(each, algorithm) for algorithm in self.experiment.algorithms]
        first = each.test.members.block(0, specs.FIRST_RUNS)
        on_trial, first_jobs = [], []
        has_one_shard = self._shard_size(each, len(planned)) >= len(each.test.members)
        for place, one in enumerate(planned if len(first) else ()):
            # A job of its own spares other shards, or finds the fault before the others' tunings.
            is_early = not one.outputs and any(other.outputs for other in planned)
            if one.entrant.algorithm.is_users and has_one_shard and not is_early:
                on_trial.append(place)
            elif one.entrant.algorithm.is_users:
                first_jobs.append(self._plan_runs("first_runs", each, [one], first, (), [0]).output)
        comparison, shards = self._plan_contest(each, planned, first_jobs, on_trial)
        # Studies come last, so that the comparison's runs are made side by side, as without them.
        studies = tuple(
            self._plan_contest(each, list(self._plan_settings(each, study)), shards, is_study=True)[
                0
            ]
            for study in self.experiment.studies
            if len(first)
        )
        return specs.ClassResults(comparison, studies)

    def _plan_settings(self, each: InstanceClass, study: Study) -> Iterator[Planned]:
        yield (compared := self._plan_tuning(each, study.algorithm))
        if study.description.kind == "ablation":
            job = plan_ablation(self._list, self.experiment.training_class(each), compared)
            for step in range(len(study.description.settings)):
                place = self.layout.ablation(job.spec.key), step
                entrant = replace(compared.entrant, step=place)
                yield Planned(entrant, compared.repeats, (job.output,), job.spec.key)
        for setting in study.settings:
            base = self._plan_tuning(each, setting.tuned_as or replace(study.algorithm, tuner=None))
            entrant = specs.Entrant(study.algorithm, base.entrant.tunings, setting.changes)
            yield base._replace(entrant=entrant)

    def _plan_contest(
        self,
        each: InstanceClass,
        planned: list[Planned],
        after: Sequence[Path],
        on_trial: Sequence[int] = (),
        is_study: bool = False,
    ) -> tuple[specs.Contest, list[Path]]:
        members, size = each.test.members, self._shard_size(each, len(planned))
        blocks = (members.block(start, start + size) for start in range(0, len(members), size))
        jobs = [
            self._plan_runs("test", each, planned, block, after, on_trial, is_study)
            for block in blocks
        ]
        entrants, tunings, *_ = zip(*planned, strict=True)
        shards = tuple(self.layout.shard(job.spec.key) for job in jobs)
        return specs.Contest(entrants, tunings, shards), [job.output for job in jobs]

    def _plan_tuning(self, each: InstanceClass, algorithm: Algorithm) -> Planned:
        return plan_tuning(self._list, each, algorithm, self._split.output)

    def _plan_runs(
        self,
        stage: str,
        each: InstanceClass,
        planned: list[Planned],
        block: Given | Drawn,
        after: Sequence[Path],
        on_trial: Sequence[int],
        is_study: bool = False,
    ) -> specs.Job:
        experiment, entrants = self.experiment, tuple(one.entrant for one in planned)
        design = experiment.seed, experiment.repeats, experiment.test_runs, experiment.pilot
        who = [
            keys.of_entrant(entrant.algorithm, each.budget, key, entrant.changes)
            for entrant, _, _, key in planned
        ]
        tuned = dict.fromkeys(output for one in planned for output in one.outputs)
        algorithms = {entrant.algorithm.name for entrant in entrants}
        runs = len(block) * sum(experiment.runs_on_an_instance(e.algorithm) for e in entrants)
        depends_on = keys.of_set(block, each.budget), who, design, each.budget.usual.wall_seconds
        return self._list.add(
            stage, depends_on, specs.TestSpec,
            [each.name, *(algorithms if len(algorithms) == 1 else ())],
            each.name, entrants, TestSet(block), each.budget, *design, tuple(on_trial), is_study,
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
        worth_a_job = max(JOB_SECONDS, in_all * seconds / MAX_SHARDS)
        return share(instances, runs * seconds, worth_a_job)

    def _plan_choices(self) -> specs.Job:
        """It is only for the target `tune`, or where nothing is tested."""
        experiment, needs = self.experiment, [self._split.output, *self.outputs("tune")]
        told = [path.name for path in needs], bool(experiment.tested_classes)
        depends_on = keys.of_report(experiment, self._split.spec.key, told, [])
        return self._list.add(
            "choices", depends_on, specs.ChoicesSpec, [], experiment, self.results, needs=needs
        )

    def _plan_report(self) -> specs.Job:
        experiment = self.experiment
        shards = [s for results in self.results for each in results.contests for s in each.shards]
        fields = experiment, self.results
        needs = [self._split.output, *self.outputs("test"), *self.outputs("tune")]
        statistics = self._list.add(
            "statistics", keys.of_statistics(experiment, shards), specs.StatisticsSpec, [], *fields,
            needs=needs,
        )  # fmt: skip
        met = [] if experiment.pilot else others_on_record(self.context.homes, self._by_key)
        depends_on = keys.of_report(experiment, self._split.spec.key, statistics.spec.key, met)
        return self._list.add(
            "report", depends_on, specs.ReportSpec, [], *fields, statistics.spec.key,
            needs=[*needs, statistics.output],
        )  # fmt: skip
