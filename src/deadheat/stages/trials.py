"""The runs of one tuning: from a tuner's trial to its observation, by way of the journal."""

import json
import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from deadheat.core.errors import located
from deadheat.core.runs import Status, Trace
from deadheat.experiment.instances import Instance
from deadheat.experiment.references import held_to_references
from deadheat.planning.runs import Run, RunNamer
from deadheat.planning.specs import TuneSpec
from deadheat.running.result import Result
from deadheat.stages.runner import Runner
from deadheat.stats.answers import check_agreement
from deadheat.store.journal import Journal
from deadheat.store.records import RunRecord
from deadheat.terminal.progress import Tally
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
        self._works = bool(journal.earlier)
        self._held_back: list[RunRecord] = []
        self._answers: dict[str, tuple[str, str, str]] = {}
        self.runs: list[Run] = []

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
            self._tally.found(self._share(run))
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
        if self._spec.context.rules.objective == "cost":
            return Observation(result.cost, effort, result.status)
        if result.solved_at < math.inf:
            self._check_answer(run, result.answer)
            return Observation(result.solved_at, effort, result.status)
        if run.budget.amount < cutoff and result.status is Status.OK:
            return Observation(run.budget.amount, effort, result.status, capped=True)
        return Observation(self._spec.analysis.penalty * cutoff, effort, result.status)

    def _effort(self, run: Run) -> float:
        """No run is charged past its budget. One that failed before it counted any work is charged
        all of it, or a tuning could go on for ever."""
        result, amount = self._records[run.id].result, run.budget.amount
        spent = result.spent(run.budget)
        return min(spent, amount) if spent or result.status is Status.OK else amount

    def _share(self, run: Run) -> float:
        is_in_runs = self._spec.allowance.unit == "runs"
        return 1 if is_in_runs else self._effort(run) / self._spec.budget.usual.amount

    def _check_answer(self, run: Run, answer: str) -> None:
        if answer:
            said = run.instance.name, json.dumps(run.configuration, ensure_ascii=False), answer
            with located(self._spec.subject):
                check_agreement([self._answers.setdefault(run.instance.content, said), said])

    def _keep(self, run: Run, is_capped: bool, record: RunRecord) -> None:
        result = record.result
        result.trace, result.solution = Trace(*(column[-1:] for column in result.trace)), ""
        record = record._replace(cap=run.budget.amount) if is_capped else record
        self._records[record.run_id] = record
        self._held_back.append(record)
        self._works |= result.status is Status.OK
        while self._works and self._held_back:
            self._journal.append(self._held_back.pop())
        self._tally.made(self._share(run))
