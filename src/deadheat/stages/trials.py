"""The runs of one tuning: from a tuner's trial to its observation, by way of the journal."""

import json
import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from deadheat.core.errors import DeadheatError, located
from deadheat.core.runs import Status, Trace
from deadheat.experiment.instances import Instance
from deadheat.experiment.references import held_to_references
from deadheat.planning.runs import Run, RunNamer
from deadheat.planning.specs import AblationSpec, TuneSpec
from deadheat.running.result import Result
from deadheat.stages.runner import Runner
from deadheat.stats.answers import check_agreement
from deadheat.stats.errors import default_error
from deadheat.stats.integral_cost import averaged_cost, ceiling
from deadheat.store.journal import Journal
from deadheat.store.records import RunRecord
from deadheat.store.tallies import Tally
from deadheat.terminal.run_messages import all_failed
from deadheat.tuning.task import Observation, Trial

HOPELESS_AFTER = 16
"""Failures without one success. A space that fails on half its points gets there once in 65,536."""


class Trials:
    """A tuning's runs. Failures are held back from the journal until a run succeeds: if none does,
    the cause may be one that cannot be seen, and mending it must be enough."""

    def __init__(
        self,
        spec: TuneSpec,
        instances: list[Instance],
        runner: Runner,
        journal: Journal,
        tally: Tally,
    ) -> None:
        self._spec, self._instances, self._runner = spec, instances, runner
        self._budgets = [spec.budget.of(instance) for instance in instances]
        self._journal, self._tally, self._namer = journal, tally, RunNamer([spec.algorithm])
        self._records = {record.run_id: record for record in journal.earlier}
        self._works = bool(journal.earlier) or isinstance(spec, AblationSpec)
        self._held_back: list[RunRecord] = []
        self._answers: dict[str, tuple[str, str, str]] = {}
        self._ceilings: dict[str, float] = {}
        self.objective = spec.context.rules.objective
        self.runs: list[Run] = []
        self._counted: set[str] = set()

    def submit(self, trial: Trial, cap: float) -> Callable[[], Observation]:
        """A capped run has a smaller budget, and so an id that no uncapped run has."""
        whole = budget = self._budgets[trial.instance]
        if cap < whole.amount:
            rounded = math.ceil(cap) if whole.effort == "work" else float(f"{cap:.4g}")
            budget = replace(whole, amount=min(rounded, whole.amount))
        instance = self._instances[trial.instance]
        run = self._namer.run(0, trial.configuration, instance, trial.seed, budget)
        self.runs.append(run)
        if run.id in self._records:
            self._count(run, self._tally.found)
        else:
            self._runner.start(run, partial(self._keep, run, budget.amount < whole.amount))

        def wait() -> Observation:
            while run.id not in self._records:
                self._runner.collect()
                self.give_up_if_hopeless(after=HOPELESS_AFTER)
            return self._observe(run, whole.amount)

        return wait

    def result_of(self, run: Run) -> Result:
        return held_to_references(self._records[run.id].result, run.instance)

    def record_of(self, run: Run) -> RunRecord:
        return self._records[run.id]._replace(result=self.result_of(run))

    def give_up_if_hopeless(self, after: int) -> None:
        if len(self._held_back) >= after:
            first = next(run for run in self.runs if run.id in self._records)
            with located(self._spec.subject):
                raise all_failed(len(self._held_back), first, self.result_of(first))

    def _observe(self, run: Run, cutoff: float) -> Observation:
        result, effort = self.result_of(run), self._effort(run)
        if self.objective == "integral" and result.cost < math.inf:
            return Observation(self._averaged_cost(run, result), effort, result.status)
        if self.objective != "time":
            return Observation(result.cost, effort, result.status)
        if result.solved_at < math.inf:
            self._check_answer(run, result.answer)
            return Observation(result.solved_at, effort, result.status)
        if run.budget.amount < cutoff and result.status is Status.OK:
            return Observation(run.budget.amount, effort, result.status, capped=True)
        return Observation(self._spec.analysis.penalty * cutoff, effort, result.status)

    def _averaged_cost(self, run: Run, result: Result) -> float:
        """An instance keeps the ceiling of the first run that the tuner is told of."""
        instance, trace, maximize = run.instance, result.trace, self._spec.context.rules.maximize
        if (top := self._ceilings.get(instance.content)) is None:
            known = instance.reference_costs
            kind = self._spec.analysis.error or default_error([known], [result.cost], maximize)
            with located(f"{self._spec.subject}: {instance.name}"):
                if (top := ceiling(result.cost, known, kind, maximize)) is None:
                    raise DeadheatError(
                        "to tune for the integral of the absolute error, deadheat must know what "
                        "the time before a first solution costs. Add a `worst` column to the "
                        "`references`, or `worst_cost` to the problem."
                    )
            self._ceilings[instance.content] = top
        efforts = trace.efforts(run.budget.effort)
        return averaged_cost(trace.cost, efforts, run.budget.amount, top)

    def _effort(self, run: Run) -> float:
        """No run is charged past its budget. One that failed before it counted any work is charged
        all of it, or a tuning could go on for ever."""
        result, amount = self._records[run.id].result, run.budget.amount
        spent = result.spent(run.budget)
        return min(spent, amount) if spent or result.status is Status.OK else amount

    def _count(self, run: Run, add: Callable[[float], None]) -> None:
        spec = self._spec
        if isinstance(spec, AblationSpec):  # it has no allowance, which a repeated trial would use
            if run.id in self._counted:
                return
            self._counted.add(run.id)
        add(1 if spec.allowance.unit == "runs" else self._effort(run) / spec.budget.usual.amount)
        self._tally.note_if_failed(spec.algorithm.name, run.instance.name, self.record_of(run))

    def _check_answer(self, run: Run, answer: str) -> None:
        if answer:
            said = run.instance.name, json.dumps(run.configuration, ensure_ascii=False), answer
            with located(self._spec.subject):
                check_agreement([self._answers.setdefault(run.instance.content, said), said])

    def _keep(self, run: Run, is_capped: bool, record: RunRecord) -> None:
        result = record.result
        result.solution = ""
        if self.objective != "integral":
            result.trace = Trace(*(column[-1:] for column in result.trace))
        record = record._replace(cap=run.budget.amount) if is_capped else record
        self._records[record.run_id] = record
        self._held_back.append(record)
        self._works |= result.status is Status.OK
        while self._works and self._held_back:
            self._journal.append(self._held_back.pop())
        self._count(run, self._tally.made)
