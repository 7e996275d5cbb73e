"""The first thing that a reader sees, in the page and in the terminal."""

from deadheat.core.protocol import Protocol
from deadheat.report.claims import claim_sentences, claims_made
from deadheat.report.escaping import printable
from deadheat.report.record import Record
from deadheat.report.verdict import explanation, finding
from deadheat.report.view import ClassView, class_views
from deadheat.report.wording import count, effort_phrase, listed
from deadheat.stats.comparison import Comparison


def headline(views: list[ClassView], protocol: Protocol | None) -> str:
    """The verdict at the budget over all classes, within the weakest claim that any pair has."""
    clause = _overall_finding(views)
    if len(views) == 1 and (instance := views[0].only_instance):
        return f"{_opening(views, protocol, f'on {instance.instance} alone')}, {clause}."
    if claims_made(views, protocol):
        return f"{_opening(views, protocol)}, {clause}."
    return f"{clause[0].upper()}{clause[1:]}."


def _opening(views: list[ClassView], protocol: Protocol | None, scope: str = "") -> str:
    claims = claims_made(views, protocol)
    words = " and ".join(filter(None, [min(claims).opening if claims else "", scope]))
    return words[0].upper() + words[1:]


def _overall_finding(views: list[ClassView]) -> str:
    findings = {finding(view) for view in views}
    if len(views) == 1 or not any(view.pairs for view in views):
        return finding(views[0])
    everywhere = "in both classes" if len(views) == 2 else f"in all {len(views)} classes"
    if len(findings) == 1:
        return f"{findings.pop()} {everywhere}"
    won: dict[str, list[str]] = {}
    for view in views:
        if view.champion:
            won.setdefault(view.champion, []).append(view.name)
    if not won:
        return "no class has a single winner"
    clauses = [
        f"{name} {'' if place else 'wins '}{_where(classes)}"
        for place, (name, classes) in enumerate(won.items())
    ]
    clause = listed(clauses) if len(won) <= 3 else f"{len(won)} different algorithms win a class"
    if rest := [view.name for view in views if not view.champion]:
        clause += f"; there is no single winner {_where(rest)}"
    return clause


def _where(classes: list[str]) -> str:
    return f"on {classes[0]}" if len(classes) == 1 else f"in {len(classes)} classes"


def setting(views: list[ClassView]) -> str:
    """What was compared on what, in one line."""
    comparison = views[0].comparison
    instances = count(int(comparison.classes["instances"].sum()), "instance")
    parts = [
        count(len(views[0].looks), "algorithm"),
        instances if len(views) == 1 else f"{instances} in {len(views)} classes",
        count(len(comparison.runs), "run"),
        f"{effort_phrase(comparison.budget, comparison.effort)} a run"
        if comparison.budget > 0
        else "final results only",
        *(["values are maximised"] if comparison.maximize else []),
    ]
    return " · ".join(parts)


def verdict_text(comparison: Comparison, record: Record | None) -> str:
    """The answer as lines for a terminal."""
    views, protocol = class_views(comparison), record.protocol if record else None
    lines = [headline(views, protocol)]
    for view in views:
        if len(views) > 1:
            lines.append(f"{view.name}: {finding(view)}.")
        lines += [f"  {text}" for text in explanation(view).values()]
    lines.append(" ".join(claim_sentences(views, protocol)))
    return "\n".join(map(printable, filter(None, lines)))
