"""What the terminal says before an experiment starts and after it stops."""

import json
from collections.abc import Collection, Iterator

from deadheat.experiment.instances import Drawn
from deadheat.planning.plan import Plan
from deadheat.problems.catalog import PROBLEMS
from deadheat.report.wording import count, effort_phrase, listed, percent
from deadheat.running.observing.observer import can_observe
from deadheat.stats.design import are_enough_runs, instances_needed, pairs_tested, runs_needed
from deadheat.store.layout import TUNING_TEXT
from deadheat.store.tunings import read_choice
from deadheat.terminal.progress import duration


def opening(plan: Plan) -> Iterator[str]:
    experiment = plan.experiment
    allowance, tunings = experiment.allowance, sum(len(spec.repeats) for _, spec in plan.races)
    may_run_out = any(spec.algorithm.deterministic for _, spec in plan.races)
    counts = [
        f"{'up to ' if may_run_out else ''}{plan.tuning_runs:,} tuning runs"
        if allowance.unit == "runs"
        else f"{count(tunings, 'tuning')} of {effort_phrase(allowance.amount, allowance.unit)}",
        *runs_after_tuning(plan),
    ]
    line = f"{experiment.name}: {listed(counts)}"
    is_enforced = all(each.solver.kind != "target-runner" for each in experiment.algorithms)
    if (effort := experiment.classes[0].budget.usual.effort) != "work" and is_enforced:
        bound = "at most " if experiment.rules.objective == "time" or plan.study_runs else ""
        clock = "CPU time" if effort == "cpu_seconds" else "elapsed time"
        line += f", {bound}{duration(plan.budgeted_effort)} of {clock} in all"
    if experiment.rules.objective == "time":
        line += ". The time to solve is compared"
    elif experiment.rules.maximize:
        line += ". Higher values are better"
    elif experiment.problem not in PROBLEMS:
        line += ". Lower values are better (`maximize` is not set)"
    yield f"{line}."
    yield from _errors_as_percentages(plan)
    yield from _too_small_for_a_verdict(plan)
    if any(each.is_users for each in experiment.algorithms) and not can_observe():
        yield (
            "This system does not let deadheat observe programs. It follows all code in their "
            "folders and their `sources`, and runs them one at a time unless `parallel: true`."
        )


def runs_after_tuning(plan: Plan) -> list[str]:
    tests = f"{plan.test_runs:,} {'pilot' if plan.experiment.pilot else 'test'} runs"
    return [tests, *[f"up to {plan.study_runs:,} study runs"] * bool(plan.study_runs)]


def closing(plan: Plan, stages: Collection[str]) -> str:
    """The furthest that the experiment has come, now that jobs of these `stages` have been done."""
    if "choices" in stages and "report" not in stages:
        text = (plan.layout.root / TUNING_TEXT).read_text(encoding="utf-8")
        return f"{text}\n\nReport: {plan.layout.root / 'tuning.html'}"
    if plan.report and plan.report.output.exists():
        verdict = plan.report.output.read_text(encoding="utf-8").strip()
        return f"{verdict}\n\nReport: {plan.report.output.with_name('report.html')}"
    return "\n".join([*_sets(plan), *_tunings(plan)])


def failure(plan: Plan) -> str:
    layout = plan.layout
    cause = layout.last_error.read_text() if layout.last_error.exists() else ""
    lines = [f"{plan.experiment.file}: {cause}" if cause else "The experiment did not finish."]
    if layout.journals():
        lines.append("Finished runs are kept, and the same command goes on from them.")
    report = layout.published(plan.experiment.pilot) / "report.html"
    if report.exists() and not (plan.report or plan.choices).output.exists():
        lines.append(f"{report} shows an earlier version of the experiment.")
    return "\n".join(lines)


def _errors_as_percentages(plan: Plan) -> Iterator[str]:
    """So that a 2 that was meant as 2% shows. Without an `error`, the runs decide its kind."""
    experiment, analysis = plan.experiment, plan.experiment.analysis
    margin = None if experiment.rules.objective == "time" else analysis.margin
    given = {"targets": analysis.targets, "target": [analysis.target], "margin": [margin]}
    shares = {key: [each for each in errors if each is not None] for key, errors in given.items()}
    told = [f"{key} {listed(map(percent, each), 8)}" for key, each in shares.items() if any(each)]
    if told and analysis.error != "absolute":
        is_sure = analysis.error or experiment.problem in PROBLEMS
        unless = "" if is_sure else " (unless only the absolute error is defined)"
        most = max(max(each, default=0) for each in shares.values())
        advice = f" If you meant {most:g}%, write {most:g}% or {most / 100:g}." * (most >= 1)
        yield f"In percent{unless}: {'; '.join(told)}.{advice}"


def _too_small_for_a_verdict(plan: Plan) -> Iterator[str]:
    experiment = plan.experiment
    algorithms, alpha = len(experiment.algorithms), experiment.analysis.alpha
    has_control = experiment.analysis.control is not None
    kind = "training" if experiment.pilot else "test"
    for each in experiment.tested_classes if algorithms > 1 else ():
        have, needed = len(each.test.members), instances_needed(algorithms, alpha, has_control)
        unit = f"{kind} instances"
        if have == 1:
            runs = {a.name: experiment.runs_on_an_instance(a) for a in experiment.algorithms}
            have, needed = min(runs.values()), runs_needed(algorithms, alpha, has_control)
            one = runs.pop(experiment.analysis.control or max(runs, key=runs.__getitem__))
            if are_enough_runs(
                one, max(runs.values()), pairs_tested(algorithms, has_control), alpha
            ):
                continue
            unit = f"run{'s' * (have > 1)} on its one {kind} instance"
        if have < needed:
            yield (
                f"Too few for a verdict: {each.name} has {have} {unit}, and a winner among "
                f"{algorithms} algorithms needs at least {needed}."
            )


def _sets(plan: Plan) -> Iterator[str]:
    for each in plan.experiment.classes:
        for name, members in zip(
            ("training", "test"), plan.experiment.sets_of(each).values(), strict=False
        ):
            if isinstance(members, Drawn):
                where = f"in {plan.layout.generated(members.stream.digest)}"
            else:
                where = ", ".join(instance.name for instance in members.instances[:50])
                where += " and others" if len(members) > 50 else ""
            if len(members):
                yield f"{each.name}: {len(members)} {name} instances: {where}"


def _tunings(plan: Plan) -> Iterator[str]:
    for each, results in zip(plan.experiment.classes, plan.results, strict=True):
        tunings = results.comparison.tunings
        for algorithm, repeats in zip(plan.experiment.algorithms, tunings, strict=True):
            for path in (plan.layout.tuning(repeat.key) for repeat in repeats):
                if path.exists():
                    chosen = json.dumps(read_choice(path).configuration, ensure_ascii=False)
                    yield f"{algorithm.name} on {each.name}: {chosen}"
