"""A rehearsal: each solver once, on a training instance, and nothing recorded."""

from collections.abc import Generator, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from deadheat.core.errors import DeadheatError, located
from deadheat.core.plugins import Plugin
from deadheat.core.runs import Status
from deadheat.experiment.instances import Drawn, Instance
from deadheat.experiment.model import Algorithm, Experiment, InstanceClass
from deadheat.planning.plan import Plan
from deadheat.problems.catalog import PROBLEMS
from deadheat.problems.lookup import find_problem
from deadheat.resolving.load import load_experiment
from deadheat.running.contract import BuiltInSolver, CommandSolver, Result, TargetRunner
from deadheat.stages.instances import draw
from deadheat.stages.runner import Run, Runner, describe_run, held_to_optimum
from deadheat.stats.errors import check_error_is_defined
from deadheat.terminal.announcements import opening
from deadheat.terminal.progress import duration
from deadheat.terminal.run_messages import describe_failure, describe_result
from deadheat.tuning.sampling import sample

_FEW_RECORDS, _MANY_RECORDS = 3, 10
"""Values that go neither way set about as many records in one direction as in the other."""


def check(file: Path) -> Iterator[str]:
    experiment = load_experiment(file)
    plan = Plan(experiment)
    with located(file):
        for tuner in (algorithm.tuner for algorithm in experiment.algorithms):
            if tuner and isinstance(tuner.maker, Plugin):
                tuner.maker.load()
        trials = [(c, _first_instance(c, plan)) for c in experiment.classes if len(c.train.members)]
    yield f"{file} is valid."
    yield from opening(plan)
    if not trials:
        yield "No solver was tried, since there is no training instance to try it on."
        return
    seconds, failed = yield from _try_solvers(experiment, trials[0][1])
    if failed:
        raise DeadheatError(f"Mend {', '.join(failed)} before running the experiment.")
    total = seconds * plan.runs
    yield f"At that pace it takes {total / 3600:.3g} CPU hours ({duration(total)} on one core)."
    if experiment.can_be_piloted:
        extra = Plan(experiment.as_pilot()).runs - plan.tuning_runs
        yield f"A pilot shares its tunings, and adds {extra:,} runs ({duration(seconds * extra)})."


def _first_instance(each: InstanceClass, plan: Plan) -> Instance:
    members, rules = each.train.members, plan.experiment.rules
    with located(f"classes.{each.name}"):
        if isinstance(members, Drawn):
            drawn = draw(members.stream, 1, rules, find_problem(rules.problem), plan.layout)
            instance = replace(drawn, path=str(plan.layout.cache.absolute() / drawn.path))
        else:
            instance = members.instances[0]
        check_error_is_defined(
            plan.experiment.analysis.error, instance.reference_costs, rules.maximize
        )
    return instance


def _try_solvers(
    experiment: Experiment, instance: Instance
) -> Generator[str, None, tuple[float, list[str]]]:
    """Returns the mean CPU seconds of a run, and who failed."""
    seconds, failed = 0.0, []
    with Runner(experiment.rules, experiment.algorithms, 1) as runner:
        for place, algorithm in enumerate(experiment.algorithms):
            start = algorithm.start or [sample(algorithm.space, np.random.default_rng(0))]
            run = describe_run(experiment.algorithms, place, start[0], instance, 1)
            with located(algorithm.name):
                result = held_to_optimum(runner.finish_one(run).result, instance)
            seconds += result.cpu_seconds / len(experiment.algorithms)
            if result.status is Status.OK:
                outcome = describe_result(result, experiment.rules)
                yield f"{algorithm.name} on {instance.name}: {outcome}"
                yield from _wrong_way(experiment, run, result)
            else:
                failed.append(algorithm.name)
                yield f"{algorithm.name} failed. {describe_failure(run, result)}"
            yield from _remarks(algorithm, experiment.file.parent.resolve())
    return seconds, failed


def _wrong_way(experiment: Experiment, run: Run, result: Result) -> Iterator[str]:
    """A solver is not told the direction, so the same run can be judged the other way round."""
    rules, solver = experiment.rules, experiment.algorithms[run.algorithm].solver
    if experiment.problem in PROBLEMS or isinstance(solver, TargetRunner):
        return
    if len(result.trace.cost) > _FEW_RECORDS:
        return
    with Runner(replace(rules, maximize=not rules.maximize), experiment.algorithms, 1) as runner:
        records = runner.finish_one(run).result.trace.cost
    if len(records) >= _MANY_RECORDS:
        way, advice = ("fall", "remove") if rules.maximize else ("rise", "add")
        first, last = (f"{-rules.sign * records[end]:.15g}" for end in (0, -1))
        yield (
            f"  Its values mostly {way}, from {first} to {last}, which counts as getting worse. "
            f"If that is progress, {advice} `maximize: true`."
        )


def _remarks(algorithm: Algorithm, folder: Path) -> Iterator[str]:
    solver = algorithm.solver
    if not isinstance(solver, BuiltInSolver):
        files = [path.removeprefix(f"{folder}/") for path, _ in algorithm.sources.files]
        listed = ", ".join(files[:20]) + (" and others" if len(files) > 20 else "")
        yield f"  Its runs are made again after a change to: {listed}. `sources` adds to these."
    if isinstance(solver, CommandSolver) and not any("{seed}" in word for word in solver.words):
        yield '  Its command has no "{seed}", so its runs are all alike or cannot be repeated.'
