"""The paragraphs of the methods that say how an experiment's runs were made."""

from collections import defaultdict

from deadheat.core.provenance import ClassDescription, Provenance
from deadheat.report.studies import design
from deadheat.report.tables.audit import processors
from deadheat.report.text import budgets
from deadheat.report.text.claims import conditions, tuner_in_print
from deadheat.report.text.life_cycle import versions_sentences
from deadheat.report.view import ClassView, tested_classes
from deadheat.report.wording import agreeing, count, listed

_PROBLEMS = {
    "qap": "the quadratic assignment problem",
    "tsp": "the travelling salesman problem",
    "maxsat": "MAX-SAT",
    "nk": "NK landscapes",
    "trap": "trap functions",
}


def design_paragraphs(views: list[ClassView], provenance: Provenance) -> list[list[str]]:
    version = f" {provenance.versions['deadheat']}" if "deadheat" in provenance.versions else ""
    memory = f" and {provenance.budget.memory_mb:g} MB" if provenance.budget.memory_mb else ""
    models = f", on {listed(processors(views))}" if processors(views) else ""
    problem = f" on {_PROBLEMS[provenance.problem]}" if provenance.problem in _PROBLEMS else ""
    subject = "One comparison" if views[1:] else "This analysis"
    runs = [
        f"We ran {listed(views[0].algorithms)}{problem} with deadheat{version} "
        f"(seed {provenance.seed}).",
        *(_sets(each, provenance) for each in provenance.classes),
        *([f"The test instances were draw {provenance.draw}."] * (provenance.draw > 1)),
        *(f"{subject} concerns {view.scope} alone." for view in views if view.only_instance),
        budgets.budget_sentence(provenance, f"{memory}{models}"),
        *_packages(provenance),
        *_restarts(provenance),
        *conditions(provenance),
    ]
    tunings_and_tests = [
        *_tuning(provenance),
        *budgets.tuning_conditions(provenance),
        *_test_runs(provenance),
        *(design(study, provenance) for study in provenance.studies),
        *versions_sentences(provenance),
    ]
    return [runs, tunings_and_tests]


def _test_runs(provenance: Provenance) -> list[str]:
    where = f"on each {'training' if provenance.pilot else 'test'} instance"
    fixed = [each.name for each in provenance.algorithms if each.deterministic]
    sentences = []
    if fixed:
        sentences.append(
            f"Being deterministic, {listed(fixed)} had one run of each configuration {where}."
        )
        if provenance.repeats > 1:
            sentences.append("Repeats with the same configuration share that run.")
    if len(fixed) < len(provenance.algorithms):
        sentences.append(
            f"Each {'other configuration' if fixed else 'configuration then'} had "
            f"{count(provenance.test_runs, 'run')} {where}, with the same seeds for all algorithms."
        )
    return sentences


def _packages(provenance: Provenance) -> list[str]:
    users = defaultdict(list)
    for each in provenance.algorithms:
        used = listed(f"{name} {version}" for name, version in each.packages.items())
        users[used].append(each.name)
    return [f"For {listed(names)} we used {used}." for used, names in users.items() if used]


def _restarts(provenance: Provenance) -> list[str]:
    random = [each for each in provenance.algorithms if not each.deterministic]
    if provenance.objective == "time" or not random:
        return []
    if not all(each.restart and each.kind != "target-runner" for each in random):
        return []
    unless = ", unless it is deterministic" * (len(random) < len(provenance.algorithms))
    sentences = [f"A solver that finished early was restarted{unless}."]
    if any(each.kind == "built-in" for each in random):
        sentences.append("A built-in solver stopped, however, at a cost that nothing can beat.")
    return sentences


def _sets(instance_class: ClassDescription, provenance: Provenance) -> str:
    sets = f"{instance_class.train:,} training and {count(instance_class.test, 'test instance')}"
    if not instance_class.test:
        sets = count(instance_class.train, "training instance")
    elif instance_class.tuned_on and not instance_class.train:
        sets = count(instance_class.test, "test instance")
    use = "" if instance_class in tested_classes(provenance) else " served only for tuning, and"
    return f"The class {instance_class.name}{use} had {sets}, {instance_class.source}."


def _tuning(provenance: Provenance) -> list[str]:
    by_tuner = defaultdict(list)
    for each in provenance.algorithms:
        by_tuner[each.tuner].append(each.name)
    given = by_tuner.pop("none", [])
    sentences = []
    if by_tuner:
        who = listed(f"{listed(names)} with {tuner_in_print(t)}" for t, names in by_tuner.items())
        times = f", {provenance.repeats} times independently" if provenance.repeats > 1 else ""
        own = [each.name for each in provenance.classes if not each.tuned_on]
        where = "each class" if len(own) == len(provenance.classes) else listed(own)
        sentences.append(
            f"For {where} we tuned {who}{times}, allowing every tuning "
            f"{budgets.allowance(provenance)} on the training instances alone."
        )
    if capped := sum(each.capped for each in provenance.tunings):
        sentences.append(
            f"Adaptive capping stopped {count(capped, 'tuning run')} before the cutoff; no other "
            "run was capped."
        )
    if given:
        sentences.append(f"Untuned, {agreeing(given, 'was', 'were')} run on given values.")
    informed = defaultdict(list)
    for each in provenance.algorithms:
        informed["; ".join(each.knowledge)].append(each.name)
    return sentences + [
        f"Domain knowledge for {listed(names)}: {knowledge}."
        for knowledge, names in informed.items()
        if knowledge
    ]
