"""The sentences on what runs and tunings were allowed, and on where the tunings were made."""

from collections import defaultdict

from deadheat.core.provenance import BudgetDescription, ClassDescription, Provenance
from deadheat.report.view import ClassView, tested_classes
from deadheat.report.wording import count, effort_phrase, effort_range, listed


def budget_range(views: list[ClassView]) -> str:
    """From the least that any run had to the most."""
    least, most = min(view.budgets[0] for view in views), max(view.budgets[1] for view in views)
    return effort_range(least, most, views[0].comparison.effort)


def budget_sentence(provenance: Provenance, conditions: str) -> str:
    noun = "cutoff" if provenance.objective == "time" else "budget"
    classes = defaultdict(list)
    for each in tested_classes(provenance):
        classes[_rule(_budget_of(each, provenance), provenance)].append(each.name)
    rules = [
        f"{rule}{f' in {listed(names)}' * (len(classes) > 1)}" for rule, names in classes.items()
    ]
    has_own = any(each.tuning_budget for each in provenance.classes)
    run = f"{'pilot' if provenance.pilot else 'test'} run" if has_own else "run"
    return f"Every {run} had a {noun} of {listed(rules)}{conditions}."


def allowance(provenance: Provenance) -> str:
    if (given := provenance.allowance) and given.unit != "runs":
        return effort_phrase(given.amount, given.unit)
    return count(provenance.tuning_runs, "run")


def tuning_conditions(provenance: Provenance) -> list[str]:
    """How the tunings differed from the test. These go with every claim."""
    if all(each.tuner == "none" for each in provenance.algorithms):
        return []
    tested = tested_classes(provenance)
    sources, differences = defaultdict(list), defaultdict(list)
    for each in tested:
        if each.tuned_on:
            sources[each.tuned_on].append(each.name)
        if each.tuning_budget:
            differences[_difference(each.tuning_budget, each, provenance)].append(each.name)
    sentences = [
        f"The results on {listed(names)} are a transfer: the configurations were tuned on "
        f"{source}, and tuning on {listed(names)} might choose others."
        for source, names in sources.items()
    ]
    for difference, names in differences.items():
        where = f"For {listed(names)}, tuning" if len(names) < len(tested) else "Tuning"
        sentences.append(f"{where} used {difference}.")
    if differences:
        sentences.append("Tuning under the same budget might choose other configurations.")
    return sentences


def _budget_of(each: ClassDescription, provenance: Provenance) -> BudgetDescription:
    general = provenance.budget
    return each.budget or BudgetDescription("", general.amount, general.amount, general.threads)


def _rule(budget: BudgetDescription, provenance: Provenance) -> str:
    text = effort_range(budget.least, budget.most, provenance.budget.effort)
    if budget.threads > 1:
        text += f" on {budget.threads} threads"
    if budget.expression:
        unit = "" if provenance.budget.effort == "work" else ", in seconds"
        text += f" (for each instance {budget.expression.replace(' * ', ' × ')}{unit})"
    return text


def _difference(tuning: BudgetDescription, each: ClassDescription, provenance: Provenance) -> str:
    test = _budget_of(each, provenance)
    kind = "other budgets"
    if tuning.least < test.least and tuning.most < test.most:
        kind = "shorter runs"
    elif tuning.least > test.least and tuning.most > test.most:
        kind = "longer runs"
    stage = "pilot" if provenance.pilot else "test"
    return f"{kind} than the {stage}, of {_rule(tuning, provenance)}"
