"""A rehearsal: each solver once, and no run recorded."""

import math
import re
import time
from collections.abc import Generator, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from deadheat.core.errors import DeadheatError, located
from deadheat.core.plugins import Plugin
from deadheat.core.runs import Status
from deadheat.experiment.instances import Drawn, Instance
from deadheat.experiment.model import Algorithm, InstanceClass
from deadheat.experiment.references import held_to_references
from deadheat.planning.plan import Plan
from deadheat.planning.resources import check_threads
from deadheat.planning.runs import Run, RunNamer
from deadheat.problems.catalog import PROBLEMS
from deadheat.report.wording import listed
from deadheat.resolving.load import load_experiment
from deadheat.results.algorithms import packages_of
from deadheat.running.commands.buffers import FLUSH
from deadheat.running.cores import usable_cores
from deadheat.running.result import Result
from deadheat.stages.instances import Generator as InstanceGenerator
from deadheat.stages.runner import Runner
from deadheat.stats.errors import check_error_is_defined, run_errors
from deadheat.store.code_versions import listed_paths
from deadheat.store.records import RunRecord
from deadheat.terminal.announcements import opening, runs_after_tuning
from deadheat.terminal.progress import duration
from deadheat.terminal.run_messages import cause_of, describe_failure, describe_result
from deadheat.tuning.sampling import sample

_FEW_RECORDS, _MANY_RECORDS = 3, 10
"""Values that go neither way set about as many records in one direction as in the other."""
_FIRST_NEWS_SECONDS = 3


def check(file: Path) -> Iterator[str]:
    plan = Plan(experiment := load_experiment(file))
    with located(file):
        for tuner in (algorithm.tuner for algorithm in experiment.algorithms):
            if tuner and isinstance(tuner.maker, Plugin):
                tuner.maker.load()
        trials = [(each, *_trial_instance(each, plan)) for each in experiment.classes]
    check_threads(experiment, usable_cores())
    yield f"{file} is valid."
    yield from opening(plan)
    codes = experiment.problem_code, *(algorithm.code for algorithm in experiment.algorithms)
    if obstacles := dict.fromkeys(code.obstacle for code in codes if code.obstacle):
        raise DeadheatError("\n".join(f"{file}: {obstacle}" for obstacle in obstacles))
    each, instance, is_secret = min(trials, key=lambda trial: trial[2])
    if is_secret:
        yield "With no training instance, a test instance is tried, and no result on it is shown."
    budget = (each.budget if is_secret else each.tuning_budget).of(instance)
    seconds, failed = 0.0, []
    first_with: dict[str, str] = {}
    for algorithm in experiment.algorithms:
        start = algorithm.start or [sample(algorithm.space, np.random.default_rng(0))]
        run = RunNamer([algorithm]).run(0, start[0], instance, 1, budget)
        try:
            result = yield from _try(plan, algorithm, run, is_secret, first_with)
        except DeadheatError as error:
            result = Result(Status.CRASHED)
            cause = str(error).removeprefix(f"{algorithm.name}: ")
            yield _as_before(algorithm, cause, first_with) or str(error)
        seconds += result.cpu_seconds / len(experiment.algorithms)
        failed += [algorithm.name] * (result.status is not Status.OK)
    if failed:
        raise DeadheatError(f"Mend {', '.join(failed)} before running the experiment.")
    pace = seconds / budget.amount
    total = pace * plan.budgeted_effort
    yield f"At that pace it takes {total / 3600:.3g} CPU hours ({duration(total)} on one core)."
    if experiment.can_be_piloted:
        pilot = Plan(experiment.as_pilot())
        extra, runs = pilot.budgeted_effort - _tuning_effort(plan), runs_after_tuning(pilot)
        yield f"A pilot shares its tunings, and adds {listed(runs)} ({duration(pace * extra)})."


def _tuning_effort(plan: Plan) -> float:
    return sum(runs * spec.budget.usual.amount for runs, spec in plan.races)


def _trial_instance(each: InstanceClass, plan: Plan) -> tuple[Instance, bool]:
    """Also says whether it is a test instance. A generator can always draw one that is not."""
    experiment, members = plan.experiment, each.train.members
    with located(f"classes.{each.name}"):
        if isinstance(members, Drawn):
            instances = [InstanceGenerator(members.stream, plan.context).draw(1)]
        else:
            instances = members.read() + each.test.members.read()
    for instance in instances:
        with located(f"analysis.error: on {instance.name} of {each.name}"):
            costs = instance.reference_costs
            check_error_is_defined(experiment.analysis.error, costs, experiment.rules.maximize)
    return instances[0], not isinstance(members, Drawn) and not len(members)


def _as_before(algorithm: Algorithm, cause: str, first_with: dict[str, str]) -> str:
    """One line for a failure whose cause has been explained already, or else nothing."""
    first = first_with.setdefault(cause, algorithm.name)
    return f"{algorithm.name} failed in the same way as {first}." * (first != algorithm.name)


def _try(
    plan: Plan, algorithm: Algorithm, run: Run, is_secret: bool, first_with: dict[str, str]
) -> Generator[str, None, Result]:
    result = held_to_references((yield from _finish(plan, algorithm, run)), run.instance)
    if result.status is not Status.OK:
        if line := _as_before(algorithm, cause_of(result), first_with):
            yield line
            return result
        yield f"{algorithm.name} failed. {describe_failure(run, result, is_secret)}"
    else:
        told = "ok" if is_secret else describe_result(result, plan.experiment.rules, run.budget)
        yield f"{algorithm.name} on {run.instance.name}: {told}"
        _check_can_be_scored(plan, run, result, is_secret)
        if algorithm.solver.kind == "command" and _came_at_once(result, run):
            yield (
                f"  All its {len(result.trace.cost)} costs came at once, late in the run. If they "
                "wait in a buffer of its own, as after C++'s sync_with_stdio(false), other runs "
                f"will lose them. Have it {FLUSH}."
            )
        yield from _wrong_way(plan, algorithm, run, result, is_secret)
        is_unsolved = plan.experiment.rules.objective == "time" and result.solved_at == math.inf
        if is_unsolved and result.spent(run.budget) < run.budget.amount / 2:
            yield (
                "  It ended early with no evidence that it had solved, which counts as unsolved. "
                "Have it print `solved` or call run.solved(), or map its `exit_codes` to answers."
            )
    if algorithm.is_users:
        yield f"  Its runs are made again after a change to: {_uses(algorithm, plan)}."
    yield from (f"  {remark}" for remark in algorithm.solver.remarks())
    return result


def _came_at_once(result: Result, run: Run) -> bool:
    """A program that ends just in time empties its buffer then, and so passes by luck."""
    times = result.trace.seconds
    is_late = len(times) > 1 and times[0] > run.budget.seconds / 2
    return is_late and times[-1] - times[0] < run.budget.seconds / 100


def _check_can_be_scored(plan: Plan, run: Run, result: Result, is_secret: bool) -> None:
    """The statistics would refuse it too, but only after all the runs."""
    experiment, known = plan.experiment, run.instance.reference_costs
    if result.cost < math.inf:
        kind = experiment.analysis.error or "absolute"
        try:
            run_errors(np.array([result.cost]), known, kind, experiment.rules.maximize)
        except DeadheatError as error:
            told = re.sub(r"\d", "#", str(error)) if is_secret else error
            raise DeadheatError(f"  Its result cannot be scored: {told}") from None


def _finish(
    plan: Plan, algorithm: Algorithm, run: Run, other_way: bool = False
) -> Generator[str, None, Result]:
    rules = replace(plan.context.rules, maximize=plan.context.rules.maximize != other_way)
    records: list[RunRecord] = []
    began, patience = time.monotonic(), _FIRST_NEWS_SECONDS
    with Runner(replace(plan.context, rules=rules), [algorithm], 1) as runner:
        runner.start(run, records.append)
        while not records:
            runner.collect(1)
            if not records and (waited := time.monotonic() - began) >= patience:
                patience += min(patience, 60)
                budget = f"{run.budget.amount:g} {run.budget.effort}"
                so_far = f"is still running after {duration(waited)}"
                yield f"{algorithm.name} {so_far}; its budget is {budget}."
    return records[0].result


def _wrong_way(
    plan: Plan, algorithm: Algorithm, run: Run, result: Result, is_secret: bool
) -> Iterator[str]:
    """A solver is not told the direction, so the same run can be judged the other way round."""
    rules = plan.experiment.rules
    is_told_once = algorithm.solver.kind == "target-runner" or rules.objective == "time"
    if plan.experiment.problem in PROBLEMS or is_told_once or len(result.trace.cost) > _FEW_RECORDS:
        return
    records = (yield from _finish(plan, algorithm, run, other_way=True)).trace.cost
    if len(records) >= _MANY_RECORDS:
        way, advice = ("fall", "remove") if rules.maximize else ("rise", "add")
        first, last = (f"{-rules.sign * records[end]:.15g}" for end in (0, -1))
        span = "" if is_secret else f", from {first} to {last}"
        yield (
            f"  Its values mostly {way}{span}, which counts as getting worse. "
            f"If that is progress, {advice} `maximize: true`."
        )


def _uses(algorithm: Algorithm, plan: Plan) -> str:
    paths = listed_paths(algorithm.code) + listed_paths(plan.experiment.problem_code)
    own = [p.removeprefix(f"{plan.experiment.folder}/") for p in paths if "-packages/" not in p]
    names = [*dict.fromkeys(own), *(f"{n} {v}" for n, v in packages_of(paths).items())]
    return ", ".join(names[:20]) + (" and others" if len(names) > 20 else "")
