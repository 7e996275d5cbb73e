"""A paragraph for a paper's methods section, written from what was recorded."""

from collections import defaultdict
from collections.abc import Iterable

from deadheat.core.provenance import ClassDescription, Provenance
from deadheat.report.studies import design
from deadheat.report.tables.audit import processors
from deadheat.report.tables.verdicts import reference_phrase
from deadheat.report.text import budgets, times
from deadheat.report.text.answer import direction
from deadheat.report.text.claims import claims_made, conditions, scope_sentence
from deadheat.report.text.failures import outside_comparison
from deadheat.report.text.life_cycle import caveats, versions_sentence
from deadheat.report.view import ClassView, tested_classes
from deadheat.report.wording import CLOCKS, agreeing, count, listed, percent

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
        limits = _by_class(views, (budgets.budget_range([view]) for view in views))
        verb = "had a cutoff of" if views[0].is_timed else "was read up to"
        budget = f"Each run {verb} {limits}."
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
    memory = f" and {provenance.budget.memory_mb:g} MB" if provenance.budget.memory_mb else ""
    models = f", on {listed(processors(views))}" if processors(views) else ""
    problem = "" if provenance.problem == "opaque" else f" on the problem {provenance.problem}"
    return [
        f"We ran {listed(views[0].algorithms)}{problem} with deadheat{version} "
        f"(seed {provenance.seed}).",
        *(_sets(each, provenance) for each in provenance.classes),
        *([f"The test instances were draw {provenance.draw}."] * (provenance.draw > 1)),
        *(f"This analysis concerns {view.scope} alone." for view in views if view.only_instance),
        budgets.budget_sentence(provenance, f"{memory}{models}"),
        *_packages(provenance),
        *_restarts(provenance),
        *conditions(provenance),
        *_tuning(provenance),
        *budgets.tuning_conditions(provenance),
        *_test_runs(provenance),
        *(design(study, provenance) for study in provenance.studies),
        *filter(None, map(versions_sentence, provenance.classes)),
    ]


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
        users[listed(f"{name} {version}" for name, version in each.packages.items())].append(
            each.name
        )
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
        who = listed(f"{listed(names)} with {tuner}" for tuner, names in by_tuner.items())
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


def definitions(views: list[ClassView]) -> list[str]:
    """Of what the tables show."""
    if views[0].is_timed:
        return [times.definition(views[0]), *[times.SPEEDUP] * any(view.pairs for view in views)]
    kinds = dict.fromkeys(view.class_row.error for view in views)
    return [f"The {kind} error is {ERRORS[kind]}." for kind in kinds]


def _measures(views: list[ClassView]) -> list[str]:
    comparison, is_timed = views[0].comparison, views[0].is_timed
    failed = sum(row.failed for view in views for row in view.standings.values())
    noun = f"{views[0].stage} run" if views[0].provenance else "run"
    runs = count(int(comparison.summary["runs"].sum()), noun)
    aim = [f"Objective {phrase}." for phrase in direction(views[0])]
    rule = ", and a run with no solution ranks below every solution"
    if is_timed:
        aim = [f"We measured the {CLOCKS[comparison.effort]} to solve an instance."]
        aim.append(times.evidence_sentence(views[0]))
        rule = ", and running out of time is no failure"
    return [
        *aim,
        f"We report the {_by_class(views, (view.measure for view in views))}, with "
        f"{percent(1 - comparison.alpha)} intervals and every instance weighing the same.",
        *definitions(views),
        *([] if is_timed else [f"The reference is {reference_phrase(views)}."]),
        f"Of {runs}, {failed:,} failed; none was dropped{rule}."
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
    if any(view.curves and view.in_shares for view in views):
        sentences.append("Where a class's budgets differ, time is the share of each run's budget.")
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
