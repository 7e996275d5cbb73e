"""A paper's methods section, written from what was recorded."""

import math
from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from deadheat.core.provenance import Provenance
from deadheat.report.tables.verdicts import reference_phrase
from deadheat.report.text import budgets, times
from deadheat.report.text.answer import direction
from deadheat.report.text.claims import claims_made, scope_sentence
from deadheat.report.text.design import design_paragraphs
from deadheat.report.text.failures import outside_comparison
from deadheat.report.text.life_cycle import caveats
from deadheat.report.text.overall import overall_conditions
from deadheat.report.view import ClassView
from deadheat.report.wording import CLOCKS, count, listed, percent

ERRORS = {
    "uniform": "the distance from the reference, as a share of a random solution's mean distance",
    "differential": "the distance from the reference, as a share of the worst solution's distance",
    "relative": "the distance from the reference, as a share of the reference",
    "absolute": "the distance from the reference",
}
_TARGETS = "Expected running times to targets follow COCO (Hansen et al., 2021)."


def methods(views: list[ClassView], provenance: Provenance | None) -> str:
    """In paragraphs: how the runs were made, how they were measured, and how compared."""
    setup = design_paragraphs(views, provenance) if provenance else [_logs(views)]
    tests = _tests(views) if any(view.pairs for view in views) else []
    if claims := claims_made(views, provenance):
        tests.append(scope_sentence(claims))
    paragraphs = [*setup, _measures(views), [*tests, *(caveats(provenance) if provenance else ())]]
    return "\n\n".join(views[0].marked(" ".join(each)) for each in paragraphs if each)


def _logs(views: list[ClassView]) -> list[str]:
    comparison = views[0].comparison
    budget = "Only the final result of each run was used."
    if comparison.are_means:
        budget = "The results are means over runs, whose own spread is not known."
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
    runs = f"{'at least ' * bool(class_row.unequal_runs)}{count(class_row.runs, view.run_noun)}"
    if view.only_instance:
        return f"{runs} per algorithm on {view.scope}"
    return f"{runs} per algorithm on each of {class_row.instances:,} instances"


def definitions(views: list[ClassView]) -> list[str]:
    """Of what the tables show."""
    if views[0].is_timed:
        return [times.definition(views[0]), *[times.SPEEDUP] * any(view.pairs for view in views)]
    kinds = {view.class_row.error: view.measure.error_name for view in views}
    sentences = [f"The {name} is {ERRORS[kind]}." for kind, name in kinds.items()]
    if views[0].is_integral:
        sentences.append(
            "Each run is judged by the error of its best solution so far, averaged over its budget "
            "(the primal integral). Until it has a solution with less, its error is "
            f"{_by_class(views, map(_ceiling, views))}."
        )
    return sentences


def _ceiling(view: ClassView) -> str:
    if view.class_row.error != "absolute":
        return "100%"
    instances = view.rows(view.comparison.instances)
    kinds = np.select(
        [instances["worst_cost"].notna(), instances["random_cost"].notna()],
        ["the worst cost", "a random solution"],
        "the worst first solution of any run",
    )
    return f"that of {listed(dict.fromkeys(kinds.tolist()), last='or')}"


def _measures(views: list[ClassView]) -> list[str]:
    comparison, is_timed = views[0].comparison, views[0].is_timed
    failed = sum(row.failed for view in views for row in view.standings.values())
    noun = f"{views[0].stage} run" if views[0].provenance else views[0].run_noun
    runs = count(int(comparison.summary["runs"].sum()), noun)
    aim = [f"Objective {phrase}." for phrase in direction(views[0])]
    rule = ", and a run with no solution ranks below every solution"
    if views[0].is_integral:
        rule = ", and a run with no solution keeps its initial error throughout"
    if is_timed:
        aim = [f"We measured the {CLOCKS[comparison.effort]} to solve an instance."]
        aim.append(times.evidence_sentence(views[0]))
        rule = ", and running out of time is no failure"
    failures = f"None of the {runs} failed."
    if failed:
        failures = f"Of {runs}, {failed:,} failed; none was dropped{rule}."
    return [
        *aim,
        f"We report the {_by_class(views, (view.measure.name for view in views))}, with "
        f"{percent(1 - comparison.alpha)} intervals and every instance weighing the same.",
        *definitions(views),
        *([] if is_timed else [f"The reference is {reference_phrase(views)}."]),
        *([] if comparison.are_means and not failed else [failures]),
        *outside_comparison(views),
        *_checks(views),
        *([] if comparison.expected_times.empty else [_TARGETS]),
    ]


def _checks(views: list[ClassView]) -> list[str]:
    runs = views[0].comparison.runs
    if "checked" not in runs or views[0].is_timed or not runs["checked"].any():
        return []
    solved = runs[runs["cost"].abs() < math.inf]
    share = (
        "Every final cost"
        if solved["checked"].all()
        else f"Of the final costs, {percent(solved['checked'].mean())}"
    )
    return [f"{share} was checked by evaluating its solution again."]


def _tests(views: list[ClassView]) -> list[str]:
    comparison = views[0].comparison
    views = [view for view in views if view.pairs]
    judged = "integrals" if comparison.objective == "integral" else "final results"
    who = "Pairs were compared"
    if comparison.control:
        who = f"We compared {comparison.control} with each other algorithm, and no other pair,"
    sentences = [
        f"{who} by {_by_class(views, map(_test, views))}.",
        f"Two-sided p-values on the {judged} were adjusted by Holm's method, for a family-wise "
        f"error rate of {comparison.alpha:g} in each class.",
    ]
    is_pooled = not comparison.overall.empty
    if any(view.class_row.unequal_runs and (is_pooled or not view.only_instance) for view in views):
        sentences.append(
            "Where two algorithms had unequal numbers of runs, the test over instances was also "
            "made on only as many runs as both had, and the larger p-value was taken."
        )
    if any(view.class_row.covers_tuning for view in views):
        sentences.append(
            "A win also had to pass a t-test in which instances and repeated tunings are crossed."
        )
    sentences += overall_conditions(comparison)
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
        f"ranking their {view.run_noun}s within each instance and flipping the signs of whole "
        f"instances (up to {view.class_row.permutations:,} permutations)"
    )


def _by_class(views: list[ClassView], phrases: Iterable[str]) -> str:
    """One phrase if it holds for all classes, else each with the classes that it holds for."""
    classes = defaultdict(list)
    for view, phrase in zip(views, phrases, strict=True):
        classes[phrase].append(view.name)
    if len(classes) == 1:
        return next(iter(classes))
    return "; ".join(f"{phrase} in {listed(names)}" for phrase, names in classes.items())
