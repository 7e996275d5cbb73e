"""An experiment's classes: their instances, their budgets, and whose tunings each is tested
with."""

from dataclasses import replace

from deadheat.core.errors import DeadheatError, Key, located, suggest
from deadheat.experiment.budgets import BudgetRule
from deadheat.experiment.instances import Drawn, Given
from deadheat.experiment.model import Algorithm, InstanceClass
from deadheat.parsing.budgets import build_budget_rule
from deadheat.parsing.schema import ExperimentFile, check_label
from deadheat.problems.lookup import OPAQUE
from deadheat.resolving.archives import fetch_archive
from deadheat.resolving.context import Context
from deadheat.resolving.file_classes import build_file_class
from deadheat.resolving.generated_classes import build_generated_class
from deadheat.resolving.instance_files import InstanceFiles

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
                rule = (
                    build_budget_rule(entry.budget, context.budget)
                    if entry.budget
                    else context.budget
                )
            own = replace(context, budget=rule, tuning_budget=in_tuning or rule)
            fetch_archive(entry, context.folder, context.dry_run)
            if entry.generator:
                built = build_generated_class(name, entry, file.testing.draw, own)
            else:
                built = build_file_class(name, entry, file.testing.draw, files, own)
            with located(Key("tuned_on")):
                built = replace(built, tuned_on=_source_of_tunings(name, file))
            _check_sets(built, algorithms, context)
        with located(f"classes.{name}.budget" if entry.budget else "budget"):
            rule = _fitted(
                rule, built.test.members if len(built.test.members) else built.train.members, file
            )
        with located("tuning.budget" if in_tuning else "budget"):
            is_tuned = not built.tuned_on and any(each.tuner for each in algorithms)
            tuning_rule = (
                _fitted(own.tuning_budget, built.train.members, file) if is_tuned else rule
            )
        classes.append(replace(built, budget=rule, tuning_budget=tuning_rule))
    files.remember()
    return tuple(classes)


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
    sets = [part.members for part in (built.train, built.test) if isinstance(part.members, Given)]
    instances = [instance for members in sets for instance in members.instances]
    # To a solver that gets only the file, instances that differ in arguments are one.
    if context.rules.problem == OPAQUE and any(i.arguments and i.value is None for i in instances):
        for algorithm in (each for each in algorithms if each.solver.kind == "python"):
            raise DeadheatError(
                f"its instances have arguments, which {algorithm.name} would not get. "
                "Give it as a command."
            )


def _fitted(rule: BudgetRule, members: Given | Drawn, file: ExperimentFile) -> BudgetRule:
    """With a typical amount. Instances that are still to be generated are checked once they are."""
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
