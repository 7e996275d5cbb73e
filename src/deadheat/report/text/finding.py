"""One class's verdict at the budget, as a clause. Only a `winner` ever "beats" another."""

from collections import Counter

from deadheat.report.view import ClassView
from deadheat.report.wording import agreeing, listed

MOST_NAMES = 4


def finding(view: ClassView) -> str:
    if not view.pairs:
        return f"only {listed(view.standings)} was run, so there is nothing to compare"
    if view.winner:
        return f"{view.winner} beats {_the_rest(view, [view.winner])}"
    if not any(pair.winner for pair in view.pairs):
        return _without_a_win(view)
    unbeaten = view.unbeaten
    if not unbeaten:
        return "there is no single winner: each algorithm is beaten by another"
    level = _dead_heat(view, unbeaten)
    if len(beaten_by_all(view)) == len(view.standings) - len(unbeaten):
        among = "in a dead heat with each other" if level else "with no winner among themselves"
        return f"{listed(unbeaten, MOST_NAMES + 1)} beat {_the_rest(view, unbeaten)}, {among}"
    who = agreeing(unbeaten, "alone is", "are", MOST_NAMES + 1)
    return f"there is no single winner: {who} unbeaten{', in a dead heat' * level}"


def is_decided(view: ClassView) -> bool:
    """Whether the finding claims anything."""
    return any(pair.verdict != "undecided" for pair in view.pairs) or bool(
        _winner_on_every_instance(view)
    )


def beaten_by_all(view: ClassView) -> list[str]:
    """The algorithms that every unbeaten one beats."""
    return [
        name
        for name, row in view.standings.items()
        if row.losses and all(view.pair(best, name).winner == best for best in view.unbeaten)
    ]


def instance_wins(view: ClassView) -> dict[str, list[str]]:
    """In a class too small for a verdict: the instances on which each beats every other."""
    own = view.rows(view.comparison.instance_verdicts)
    wins = Counter(zip(own["winner"], own["instance"], strict=True))
    won: dict[str, list[str]] = {}
    for (winner, instance), many in wins.items():
        if winner and many == len(view.standings) - 1:
            won.setdefault(winner, []).append(instance)
    return won


def _winner_on_every_instance(view: ClassView) -> str | None:
    won = instance_wins(view).items()
    return next(
        (name for name, instances in won if len(instances) == view.class_row.instances), None
    )


def _without_a_win(view: ClassView) -> str:
    names = [name for name in view.algorithms if name in view.standings]
    everyone = listed(names) if len(names) <= 3 else f"all {len(names)} algorithms"
    if _dead_heat(view, names):
        return f"{everyone} finish in a dead heat"
    if winner := _winner_on_every_instance(view):
        return (
            f"{winner} beats {_the_rest(view, [winner])} on each of {view.class_row.instances} "
            "instances, which are too few to speak for their class"
        )
    if not view.class_row.enough:
        return f"there are too few {view.class_row.unit} for a verdict"
    return f"it is undecided between {everyone}"


def _the_rest(view: ClassView, leaders: list[str]) -> str:
    rest = [name for name in view.standings if name not in leaders]
    return rest[0] if len(rest) == 1 else f"the other {len(rest)} algorithms"


def _dead_heat(view: ClassView, names: list[str]) -> bool:
    verdicts = {pair.verdict for pair in view.pairs if pair.a in names and pair.b in names}
    return verdicts == {"dead heat"}
