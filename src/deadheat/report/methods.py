"""A paragraph for a paper's methods section, written from what was recorded."""

from collections import defaultdict
from collections.abc import Iterable

from deadheat.core.protocol import ClassFacts, Protocol
from deadheat.report.answer import direction
from deadheat.report.audit import processors
from deadheat.report.claims import claims_made, conditions, scope_sentence
from deadheat.report.failures import outside_comparison
from deadheat.report.life_cycle import caveats, versions_sentence
from deadheat.report.results import reference_phrase
from deadheat.report.studies import design
from deadheat.report.view import ClassView
from deadheat.report.wording import agreeing, count, effort_phrase, listed, percent

ERRORS = {
    "uniform": "the distance from the reference, as a share of a random solution's mean distance",
    "differential": "the distance from the reference, as a share of the worst solution's distance",
    "relative": "the distance from the reference, as a share of the reference",
    "absolute": "the distance from the reference",
}


def methods(views: list[ClassView], protocol: Protocol | None) -> str:
    setup = _experiment(views, protocol) if protocol else _logs(views)
    sentences = [*setup, *_measures(views)]
    if any(view.pairs for view in views):
        sentences += _tests(views)
    if claims := claims_made(views, protocol):
        sentences.append(scope_sentence(claims))
    return views[0].marked(" ".join([*sentences, *(caveats(protocol) if protocol else ())]))


def _logs(views: list[ClassView]) -> list[str]:
    comparison = views[0].comparison
    budget = "Only the final result of each run was used."
    if comparison.budget > 0:
        budget = f"Each run was read up to {effort_phrase(comparison.budget, comparison.effort)}."
    sets = _by_class(views, (_runs_on_instances(view) for view in views))
    classes = f", in {len(views)} classes" * (len(views) > 1)
    return [
        f"We analysed recorded runs of {listed(views[0].looks)} with deadheat{classes}: {sets}.",
        budget,
        "The logs do not say how the algorithms were tuned.",
    ]


def _runs_on_instances(view: ClassView) -> str:
    facts = view.facts
    runs = f"{'at least ' * bool(facts.unequal_runs)}{count(facts.runs, 'run')}"
    if view.only_instance:
        return f"{runs} per algorithm on {view.scope}"
    return f"{runs} per algorithm on each of {facts.instances:,} instances"


def _experiment(views: list[ClassView], protocol: Protocol) -> list[str]:
    version = f" {protocol.versions['deadheat']}" if "deadheat" in protocol.versions else ""
    budget = effort_phrase(protocol.budget.amount, protocol.budget.effort)
    memory = f" and {protocol.budget.memory_mb:g} MB" if protocol.budget.memory_mb else ""
    models = f", on {listed(processors(views))}" if processors(views) else ""
    problem = "" if protocol.problem == "opaque" else f" on the problem {protocol.problem}"
    return [
        f"We ran {listed(views[0].looks)}{problem} with deadheat{version} (seed {protocol.seed}).",
        *map(_sets, protocol.classes),
        *([f"The test instances were draw {protocol.draw}."] * (protocol.draw > 1)),
        *(f"This analysis concerns {view.scope} alone." for view in views if view.only_instance),
        f"Every run had a budget of {budget}{memory}{models}.",
        *_restarts(protocol),
        *conditions(protocol),
        *_tuning(protocol),
        f"Each configuration then had {count(protocol.test_runs, 'run')} on each "
        f"{'training' if protocol.pilot else 'test'} instance, with the same seeds for all "
        "algorithms.",
        *(design(facts, protocol) for facts in protocol.studies),
        *filter(None, map(versions_sentence, protocol.classes)),
    ]


def _restarts(protocol: Protocol) -> list[str]:
    if not all(each.restart and each.kind != "target-runner" for each in protocol.algorithms):
        return []
    sentences = ["A solver that finished early was restarted."]
    if any(each.kind == "built-in" for each in protocol.algorithms):
        sentences.append("A built-in solver stopped, however, at a cost that nothing can beat.")
    return sentences


def _sets(facts: ClassFacts) -> str:
    sets = f"{facts.train:,} training and {count(facts.test, 'test instance')}"
    if not facts.test:
        sets = count(facts.train, "training instance")
    return f"The class {facts.name} had {sets}, {facts.source}."


def _tuning(protocol: Protocol) -> list[str]:
    by_tuner = defaultdict(list)
    for each in protocol.algorithms:
        by_tuner[each.tuner].append(each.name)
    given = by_tuner.pop("none", [])
    sentences = []
    if by_tuner:
        who = listed(f"{listed(names)} with {tuner}" for tuner, names in by_tuner.items())
        times = f", {protocol.repeats} times independently" if protocol.repeats > 1 else ""
        sentences.append(
            f"For each class we tuned {who}{times}, allowing every tuning "
            f"{protocol.tuning_runs:,} runs on the training instances alone."
        )
    if given:
        sentences.append(f"Untuned, {agreeing(given, 'was', 'were')} run on given values.")
    informed = defaultdict(list)
    for each in protocol.algorithms:
        informed["; ".join(each.knowledge)].append(each.name)
    return sentences + [
        f"Domain knowledge for {listed(names)}: {knowledge}."
        for knowledge, names in informed.items()
        if knowledge
    ]


def _measures(views: list[ClassView]) -> list[str]:
    comparison = views[0].comparison
    kinds = dict.fromkeys(view.facts.error for view in views)
    failed = sum(row.failed for view in views for row in view.standings.values())
    runs = count(len(comparison.runs), f"{views[0].stage} run" if views[0].protocol else "run")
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
    if any(view.facts.covers_tuning for view in views):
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
    if view.facts.unit == "runs":
        return "the Mann-Whitney test with mid-ranks, the run being the unit"
    return (
        "ranking their runs within each instance and flipping the signs of whole instances "
        f"(up to {view.facts.permutations:,} permutations)"
    )


def _by_class(views: list[ClassView], phrases: Iterable[str]) -> str:
    """One phrase if it holds for all classes, else each with the classes that it holds for."""
    classes = defaultdict(list)
    for view, phrase in zip(views, phrases, strict=True):
        classes[phrase].append(view.name)
    if len(classes) == 1:
        return next(iter(classes))
    return "; ".join(f"{phrase} in {listed(names)}" for phrase, names in classes.items())
