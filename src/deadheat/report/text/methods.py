"""A paragraph for a paper's methods section, written from what was recorded."""

from collections import defaultdict
from collections.abc import Iterable

from deadheat.core.provenance import ClassDescription, Provenance
from deadheat.report.studies import design
from deadheat.report.tables.audit import processors
from deadheat.report.tables.verdicts import reference_phrase
from deadheat.report.text.answer import direction
from deadheat.report.text.claims import claims_made, conditions, scope_sentence
from deadheat.report.text.failures import outside_comparison
from deadheat.report.text.life_cycle import caveats, versions_sentence
from deadheat.report.view import ClassView
from deadheat.report.wording import agreeing, count, effort_phrase, listed, percent

ERRORS = {
    "uniform": "the distance from the reference, as a share of a random solution's mean distance",
    "differential": "the distance from the reference, as a share of the worst solution's distance",
    "relative": "the distance from the reference, as a share of the reference",
    "absolute": "the distance from the reference",
}


def methods(views: list[ClassView], provenance: Provenance | None) -> str:
    setup = _experiment(views, provenance) if provenance else _logs(views)
    sentences = [*setup, *_measures(views)]
    if any(view.pairs for view in views):
        sentences += _tests(views)
    if claims := claims_made(views, provenance):
        sentences.append(scope_sentence(claims))
    return views[0].marked(" ".join([*sentences, *(caveats(provenance) if provenance else ())]))


def _logs(views: list[ClassView]) -> list[str]:
    comparison = views[0].comparison
    budget = "Only the final result of each run was used."
    if comparison.budget > 0:
        budget = f"Each run was read up to {effort_phrase(comparison.budget, comparison.effort)}."
    sets = _by_class(views, (_runs_on_instances(view) for view in views))
    classes = f", in {len(views)} classes" * (len(views) > 1)
    return [
        f"We analysed recorded runs of {listed(views[0].algorithms)} "
        f"with deadheat{classes}: {sets}.",
        *filter(None, [comparison.left_out]),
        budget,
        "The logs do not say how the algorithms were tuned.",
    ]


def _runs_on_instances(view: ClassView) -> str:
    class_row = view.class_row
    runs = f"{'at least ' * bool(class_row.unequal_runs)}{count(class_row.runs, 'run')}"
    if view.only_instance:
        return f"{runs} per algorithm on {view.scope}"
    return f"{runs} per algorithm on each of {class_row.instances:,} instances"


def _experiment(views: list[ClassView], provenance: Provenance) -> list[str]:
    version = f" {provenance.versions['deadheat']}" if "deadheat" in provenance.versions else ""
    budget = effort_phrase(provenance.budget.amount, provenance.budget.effort)
    memory = f" and {provenance.budget.memory_mb:g} MB" if provenance.budget.memory_mb else ""
    models = f", on {listed(processors(views))}" if processors(views) else ""
    problem = "" if provenance.problem == "opaque" else f" on the problem {provenance.problem}"
    return [
        f"We ran {listed(views[0].algorithms)}{problem} with deadheat{version} "
        f"(seed {provenance.seed}).",
        *map(_sets, provenance.classes),
        *([f"The test instances were draw {provenance.draw}."] * (provenance.draw > 1)),
        *(f"This analysis concerns {view.scope} alone." for view in views if view.only_instance),
        f"Every run had a budget of {budget}{memory}{models}.",
        *_packages(provenance),
        *_restarts(provenance),
        *conditions(provenance),
        *_tuning(provenance),
        f"Each configuration then had {count(provenance.test_runs, 'run')} on each "
        f"{'training' if provenance.pilot else 'test'} instance, with the same seeds for all "
        "algorithms.",
        *(design(study, provenance) for study in provenance.studies),
        *filter(None, map(versions_sentence, provenance.classes)),
    ]


def _packages(provenance: Provenance) -> list[str]:
    users = defaultdict(list)
    for each in provenance.algorithms:
        users[listed(f"{name} {version}" for name, version in each.packages.items())].append(
            each.name
        )
    return [f"For {listed(names)} we used {used}." for used, names in users.items() if used]


def _restarts(provenance: Provenance) -> list[str]:
    if not all(each.restart and each.kind != "target-runner" for each in provenance.algorithms):
        return []
    sentences = ["A solver that finished early was restarted."]
    if any(each.kind == "built-in" for each in provenance.algorithms):
        sentences.append("A built-in solver stopped, however, at a cost that nothing can beat.")
    return sentences


def _sets(instance_class: ClassDescription) -> str:
    sets = f"{instance_class.train:,} training and {count(instance_class.test, 'test instance')}"
    if not instance_class.test:
        sets = count(instance_class.train, "training instance")
    return f"The class {instance_class.name} had {sets}, {instance_class.source}."


def _tuning(provenance: Provenance) -> list[str]:
    by_tuner = defaultdict(list)
    for each in provenance.algorithms:
        by_tuner[each.tuner].append(each.name)
    given = by_tuner.pop("none", [])
    sentences = []
    if by_tuner:
        who = listed(f"{listed(names)} with {tuner}" for tuner, names in by_tuner.items())
        times = f", {provenance.repeats} times independently" if provenance.repeats > 1 else ""
        sentences.append(
            f"For each class we tuned {who}{times}, allowing every tuning "
            f"{provenance.tuning_runs:,} runs on the training instances alone."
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


def _measures(views: list[ClassView]) -> list[str]:
    comparison = views[0].comparison
    kinds = dict.fromkeys(view.class_row.error for view in views)
    failed = sum(row.failed for view in views for row in view.standings.values())
    runs = count(len(comparison.runs), f"{views[0].stage} run" if views[0].provenance else "run")
    return [
        *(f"Objective {phrase}." for phrase in direction(views[0])),
        f"We report the {_by_class(views, (view.measure for view in views))}, with "
        f"{percent(1 - comparison.alpha)} intervals and every instance weighing the same.",
        *(f"The {kind} error is {ERRORS[kind]}." for kind in kinds),
        f"The reference is {reference_phrase(views)}.",
        f"Of {runs}, {failed:,} failed; none was dropped, and a run "
        "with no solution ranks below every solution."
        if failed
        else f"None of the {runs} failed.",
        *outside_comparison(views),
    ]


def _tests(views: list[ClassView]) -> list[str]:
    comparison = views[0].comparison
    views = [view for view in views if view.pairs]
    sentences = [
        f"Pairs were compared by {_by_class(views, map(_test, views))}.",
        "Two-sided p-values on the final results were adjusted by Holm's method, for a family-wise "
        f"error rate of {comparison.alpha:g} in each class.",
    ]
    if any(view.class_row.covers_tuning for view in views):
        sentences.append(
            "A win also had to pass a t-test in which instances and repeated tunings are crossed."
        )
    if any(view.curves for view in views):
        sentences.append(
            "Comparisons over time follow Taillard (2001), but name a winner only past a "
            "threshold that holds the same rate over all pairs and points together."
        )
    if comparison.margin is not None:
        sentences.append(
            "A pair with no winner is a dead heat if the interval of its difference lies within "
            f"±{comparison.margin:g}, and undecided otherwise."
        )
    return sentences


def _test(view: ClassView) -> str:
    if view.class_row.unit == "runs":
        return "the Mann-Whitney test with mid-ranks, the run being the unit"
    return (
        "ranking their runs within each instance and flipping the signs of whole instances "
        f"(up to {view.class_row.permutations:,} permutations)"
    )


def _by_class(views: list[ClassView], phrases: Iterable[str]) -> str:
    """One phrase if it holds for all classes, else each with the classes that it holds for."""
    classes = defaultdict(list)
    for view, phrase in zip(views, phrases, strict=True):
        classes[phrase].append(view.name)
    if len(classes) == 1:
        return next(iter(classes))
    return "; ".join(f"{phrase} in {listed(names)}" for phrase, names in classes.items())
