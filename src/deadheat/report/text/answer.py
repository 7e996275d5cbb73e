"""The headline and the summary of the verdicts, for the page and the terminal."""

from deadheat.core.provenance import Provenance
from deadheat.problems.catalog import PROBLEMS
from deadheat.report import studies
from deadheat.report.escaping import printable
from deadheat.report.record import Record
from deadheat.report.study_view import study_views
from deadheat.report.text.budgets import budget_range
from deadheat.report.text.claims import claim_sentences, claims_made
from deadheat.report.text.explanation import explanation
from deadheat.report.text.finding import finding, is_decided
from deadheat.report.text.overall import overall_finding, overall_sentences, overall_winner
from deadheat.report.view import ClassView, class_views, tested_classes
from deadheat.report.wording import CLOCKS, count, listed, percent
from deadheat.stats.comparison import Comparison

_BRIEF = ("Solved", "How much", "But", "Tuning", "Next", "Failures")
_MEANINGS = {
    "uniform": "is 0% for the best known solution and 100% for a random one",
    "differential": "is 0% for the best known solution and 100% for the worst",
    "relative": "is the gap to the best value known or found here, in percent of it",
    "absolute": "is the gap to the best value known or found here",
}


def headline(views: list[ClassView], provenance: Provenance | None) -> str:
    """The verdict at the budget over all classes, within the weakest claim that any pair has."""
    openings = []
    if (_is_won_only_overall(views) or any(map(is_decided, views))) and not views[0].pilot:
        openings.append(min(claims_made(views, provenance)).opening)
    if len(views) == 1 and views[0].only_instance:
        openings.append(f"on {views[0].scope} alone")
    elif openings and provenance and all(each.ordered for each in tested_classes(provenance)):
        openings.append("on these later instances")
    clause = _finding_by_class(views)
    if _is_won_only_overall(views):
        clause = f"over the {len(views)} classes together, {overall_finding(views[0].comparison)}"
    sentence = f"{' and '.join(openings)}, {clause}." if openings else f"{clause}."
    if views[0].pilot:
        return f"Pilot, no evidence: {sentence}"
    starts_with_name = not openings and clause.startswith(
        tuple(f"{n} " for n in views[0].algorithms)
    )
    return sentence if starts_with_name else sentence[0].upper() + sentence[1:]


def _is_won_only_overall(views: list[ClassView]) -> bool:
    return bool(overall_winner(views[0].comparison)) and not any(view.winner for view in views)


def lead(views: list[ClassView]) -> str:
    """The verdict over all classes, less what the headline has said."""
    comparison = views[0].comparison
    sentences = overall_sentences(comparison)
    if _is_won_only_overall(views):
        sentences[0] = "No class shows that on its own."
    elif sentences and {finding(view) for view in views} == {overall_finding(comparison)}:
        sentences[0] = "The same holds over the classes together."
    return " ".join(sentences)


def _finding_by_class(views: list[ClassView]) -> str:
    findings = {finding(view) for view in views}
    if len(views) == 1 or not any(view.pairs for view in views):
        return finding(views[0])
    everywhere = "in both classes" if len(views) == 2 else f"in all {len(views)} classes"
    if len(findings) == 1:
        (clause,) = findings
        return f"{clause} {everywhere}" if views[0].winner else f"{everywhere} {clause}"
    won: dict[str, list[str]] = {}
    for view in views:
        if view.winner:
            won.setdefault(view.winner, []).append(view.name)
    if not won:
        return "no class has a single winner"
    clauses = [
        f"{name} {'' if place else 'wins '}{_where(classes)}"
        for place, (name, classes) in enumerate(won.items())
    ]
    clause = listed(clauses) if len(won) <= 3 else f"{len(won)} different algorithms win a class"
    if rest := [view.name for view in views if not view.winner]:
        clause += f"; there is no single winner {_where(rest)}"
    return clause


def _where(classes: list[str]) -> str:
    return f"on {classes[0]}" if len(classes) == 1 else f"in {len(classes)} classes"


def setting(views: list[ClassView]) -> str:
    """What was compared on what, in one line."""
    comparison = views[0].comparison
    instances = count(
        int(comparison.classes["instances"].sum()),
        "training instance" if views[0].pilot else "instance",
    )
    parts = [
        count(len(views[0].algorithms), "algorithm"),
        views[0].scope if len(views) == 1 else f"{instances} in {len(views)} classes",
        count(int(comparison.summary["runs"].sum()), views[0].run_noun),
        f"{budget_range(views)} a run" if comparison.budget > 0 else "final results only",
        *direction(views[0]),
    ]
    return " · ".join(parts)


def key(views: list[ClassView]) -> str:
    """What the answer's words mean, for a reader who has not met the manual."""
    meanings = {
        view.class_row.error: view.measure.error_name for view in views if not view.is_timed
    }
    sentences = [f"The {name} {_MEANINGS[kind]}." for kind, name in meanings.items()]
    if views[0].is_timed:
        penalty = views[0].comparison.penalty
        sentences.append(
            f"PAR{penalty:g} is the mean effort to solve, with an unsolved run counted as "
            f"{penalty:g} times its cutoff."
        )
    if any(view.pairs for view in views):
        sentences.append(
            "One algorithm beats another if its runs are better more often than chance would "
            f"explain (a risk of {percent(views[0].comparison.alpha)} in all)."
        )
    return " ".join(sentences)


def direction(view: ClassView) -> list[str]:
    """Nothing for a built-in problem that is minimised, since nobody can get that wrong."""
    if view.is_timed:
        return [f"the {CLOCKS[view.comparison.effort]} to solve is minimised"]
    if view.comparison.maximize:
        return ["values are maximised"]
    return (
        [] if view.provenance and view.provenance.problem in PROBLEMS else ["values are minimised"]
    )


def gaps(comparison: Comparison) -> str:
    """The instances that were left out, and those that lack the reference that others have."""
    if comparison.objective == "time":
        return comparison.left_out
    found = comparison.instances["source"] == "found"
    if not comparison.reading:  # an experiment's class may have none on purpose
        found &= ~found.groupby(comparison.instances["class"]).transform("all")
    unknown = (
        f"No reference was found for {found.sum():,} of {count(len(found), 'instance')} "
        f"({listed(comparison.instances['instance'][found], 4)}), so the best run stands in."
    )
    return f"{comparison.left_out} {unknown if 0 < found.sum() < len(found) else ''}".strip()


def verdict_text(comparison: Comparison, record: Record | None) -> str:
    """The answer as lines for a terminal."""
    views, provenance = class_views(comparison, record), record.provenance if record else None
    lines = [headline(views, provenance), lead(views)]
    for view in views:
        topics = explanation(view)
        if len(views) > 1:
            lines.append(f"  {view.name}: {finding(view)}.")
            lines += [f"    {text}" for topic, text in topics.items() if topic in _BRIEF]
        else:
            lines += [f"  {text}" for text in topics.values()]
    lines.append(gaps(comparison))
    lines.append(" ".join(claim_sentences(views, provenance)))
    for view in views:
        where = f", on {view.name}" * (len(views) > 1)
        for study in study_views(view, record):
            lines.append(f"  {studies.title(study.description)}{where}. {studies.finding(study)}")
    if provenance and provenance.studies:
        lines.append(studies.warning(provenance))
    return "\n".join(map(printable, filter(None, lines)))
