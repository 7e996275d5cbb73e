"""An experiment's classes: their instances, their budgets, and where their tunings come from."""

from dataclasses import replace
from pathlib import Path

from deadheat.core.errors import DeadheatError, Key, located, suggest
from deadheat.experiment.budgets import BudgetRule
from deadheat.experiment.instances import Drawn, Given
from deadheat.experiment.model import Algorithm, InstanceClass, Published
from deadheat.parsing.budgets import build_budget_rule
from deadheat.parsing.schema import ExperimentFile, check_label
from deadheat.problems.lookup import OPAQUE
from deadheat.resolving.archives import fetch_archive
from deadheat.resolving.context import Context
from deadheat.resolving.file_classes import build_file_class
from deadheat.resolving.generated_classes import build_generated_class
from deadheat.resolving.instance_files import InstanceFiles
from deadheat.running.contract import Rules

_GUESSED_SIZE = 100
"""For sizing jobs, where only the instance itself will tell."""


def build_classes(
    file: ExperimentFile, algorithms: tuple[Algorithm, ...], context: Context
) -> tuple[InstanceClass, ...]:
    files, classes = InstanceFiles(context), []
    with located("tuning.budget"):
        in_tuning = file.tuning.budget and build_budget_rule(file.tuning.budget, context.budget)
    for name, entry in file.classes.items():
        with located(f"classes.{name}"):
            check_label(name)
            with located(Key("budget")):
                rule = context.budget
                if entry.budget:
                    rule = build_budget_rule(entry.budget, rule)
            own = replace(context, budget=rule, tuning_budget=in_tuning or rule)
            fetch_archive(entry, context.folder, context.dry_run)
            if entry.generator:
                built = build_generated_class(name, entry, file.testing.draw, own)
            else:
                built = build_file_class(name, entry, file.testing.draw, files, own)
            with located(Key("tuned_on")):
                built = replace(built, tuned_on=_source_of_tunings(name, file))
            _check_sets(built, algorithms, context)
            with located(Key("published")):
                if entry.published:
                    table = context.folder.locate(entry.published)
                    results = _published(table, entry.published_columns, built, context.rules)
                    built = replace(built, published=results)
                elif entry.published_columns:
                    raise DeadheatError("`published_columns` picks columns of this table. Name it.")
        train, test = built.sets
        with located(f"classes.{name}.budget" if entry.budget else "budget"):
            rule = _fitted(rule, test if len(test) else train, file)
        with located("tuning.budget" if in_tuning else "budget"):
            is_tuned = not built.tuned_on and any(each.tuner for each in algorithms)
            tuning_rule = _fitted(own.tuning_budget, train, file) if is_tuned else rule
        classes.append(replace(built, budget=rule, tuning_budget=tuning_rule))
    files.remember()
    return tuple(classes)


def _published(table: Path, columns: list[str], built: InstanceClass, rules: Rules) -> Published:
    from deadheat.formats.published import Choice, read_published  # pandas is slow to import
    from deadheat.formats.published_scale import check_scale

    sets = [members for members in built.sets if len(members)]
    if any(isinstance(members, Drawn) for members in sets):
        raise DeadheatError(
            "no other paper has run on instances that are generated here. Name the papers' "
            "instances under `files`, or remove this key."
        )
    instances = [each for members in sets for each in members.read()]
    names = [(each.name, each.name if each.arguments else each.path) for each in instances]
    is_timed, choice = rules.objective == "time", Choice("`published_columns`", columns)
    rows = read_published(table, names, rules.maximize, is_timed, choice)
    if not is_timed:
        sign = -1 if rules.maximize else 1
        costs = ((each.name, each.reference_costs.reference) for each in instances)
        references = {name: sign * cost for name, cost in costs if cost is not None}
        check_scale(table, rows, rules.maximize, references, best_runs={})
    return Published(table, rows)


def _source_of_tunings(name: str, file: ExperimentFile) -> str:
    chain = [name]
    while source := file.classes[chain[-1]].tuned_on:
        if source not in file.classes:
            raise DeadheatError(f"there is no class {source!r}. {suggest(source, file.classes)}")
        if source in chain:
            circle = " -> ".join([*chain, source])
            raise DeadheatError(f"it goes in a circle: {circle}. Name a class that has `train`.")
        chain.append(source)
    if chain[1:] and not file.classes[chain[-1]].train:
        raise DeadheatError(f"{chain[-1]} has no training instance to tune on. Give it `train`.")
    return chain[-1] if chain[1:] else ""


def _check_sets(built: InstanceClass, algorithms: tuple[Algorithm, ...], context: Context) -> None:
    tuned = next((algorithm.name for algorithm in algorithms if algorithm.tuner), None)
    if not len(built.test.members) and (built.tuned_on or not tuned):
        raise DeadheatError("it has no test instance, and nothing is tuned on it. Raise `test`.")
    if tuned and not (len(built.train.members) or built.tuned_on):
        raise DeadheatError(
            f"it has no training instance to tune {tuned} on. Raise `train`, or add `tuned_on`."
        )
    sets = [members for members in built.sets if isinstance(members, Given)]
    instances = [instance for members in sets for instance in members.instances]
    # To a solver that gets only the file, instances that differ in arguments are one.
    has_arguments = any(each.arguments and each.value is None for each in instances)
    in_python = [each.name for each in algorithms if each.solver.kind == "python"]
    if context.rules.problem == OPAQUE and has_arguments and in_python:
        raise DeadheatError(
            f"its instances have arguments, which {in_python[0]} would not get. "
            "Give it as a command."
        )


def _fitted(rule: BudgetRule, members: Given | Drawn, file: ExperimentFile) -> BudgetRule:
    """The rule with a typical amount. Generated instances are checked once they are drawn."""
    if isinstance(members, Given):
        return rule.typical_of(members.instances)
    if rule.expression is None:
        return rule
    middle = {key: domain.value_at(0.5, {}) for key, domain in members.stream.settings.items()}
    features = {
        key: float(value) for key, value in middle.items() if isinstance(value, int | float)
    }
    features = ({"size": _GUESSED_SIZE} if file.problem != OPAQUE else {}) | features
    return replace(rule, usual=replace(rule.usual, amount=rule.amount(features, "its instances")))
