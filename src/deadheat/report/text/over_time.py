"""The sentences on who is best at which budget. They use the verdict over the whole axis."""

from collections import defaultdict

from deadheat.report.text.finding import MOST_NAMES
from deadheat.report.view import ClassView
from deadheat.report.wording import amount, listed


def over_time_sentences(view: ClassView) -> list[str]:
    if not view.is_judged_over_time:
        return []
    leaders = view.rows(view.comparison.leaders)
    if len(leaders):
        return _leads(view)
    if view.winner:
        return [*_upsets(view), f"Only the final results show that {view.winner} is the best."]
    return _upsets(view) or ["At no point of the run is one clearly the best."]


def _leads(view: ClassView) -> list[str]:
    """At the budget, the headline has the last word."""
    stretches = defaultdict(list)
    for row in view.rows(view.comparison.leaders).itertuples():
        stretches[row.algorithm].append((row.start, row.end))
    if view.winner and view.efforts[-1] not in (end for _, end in stretches[view.winner]):
        stretches[view.winner].append((view.efforts[-1], view.efforts[-1]))
    clauses: list[str] = []
    for name, ends in stretches.items():
        when = listed(_stretch(view, *each) for each in ends)
        if len(ends) > 2:
            when = f"off and on {_stretch(view, ends[0][0], ends[-1][1])}"
        leads = "leads" if len(view.standings) == 2 else "beats all the others"
        clauses.append(f"{name} {'does' if clauses else leads} {when}")
    return [f"{_clock(view)}, {'; '.join(clauses)}."]


def _upsets(view: ClassView) -> list[str]:
    """Where the first-placed algorithm is behind, though nobody beats all the others."""
    first, ahead = view.subject, {}
    for name in view.rivals:
        rows = view.pair_over_time(first, name)
        if len(efforts := rows["effort"][rows["winner"] == name]):
            ahead[name] = efforts.min(), efforts.max()
    if not ahead:
        return []
    starts, ends = zip(*ahead.values(), strict=True)
    return [
        f"{_clock(view)}, none ever clearly beats all the others, and {first} is behind "
        f"{listed(ahead, MOST_NAMES)} at some points {_stretch(view, min(starts), max(ends))}."
    ]


def _clock(view: ClassView) -> str:
    if view.in_shares:
        return "In shares of the budget"
    return "Counted in work" if view.comparison.effort == "work" else "Over time"


def _stretch(view: ClassView, start: float, end: float) -> str:
    first, last = (
        "the budget" if each == view.efforts[-1] else amount(each, view.axis_unit)
        for each in (start, end)
    )
    return f"at {last}" if first == last else f"from {first} to {last}"
