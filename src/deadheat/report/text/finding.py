"""The verdicts at the budget, as a clause. Only a `winner` ever "beats" another."""

from collections import Counter
from collections.abc import Sequence

from deadheat.report.view import ClassView, Row, loser
from deadheat.report.wording import agreeing, listed

MOST_NAMES = 4
_OUTCOMES = {
    "winner": "beats",
    "lost": "loses to",
    "dead heat": "is in a dead heat with",
    "undecided": "is undecided against",
}


def finding(view: ClassView) -> str:
    if not view.pairs:
        return f"only {listed(view.standings)} was run, so there is nothing to compare"
    names = [name for name in view.algorithms if name in view.standings]
    if view.class_row.enough:
        return who_beats_whom(names, view.pairs, view.comparison.control)
    if winner := _winner_on_every_instance(view):
        return (
            f"{winner} beats {_the_rest(names, [winner])} on each of {view.class_row.instances} "
            "instances, which are too few to speak for their class"
        )
    return f"there are too few {view.class_row.unit} for a verdict"


def who_beats_whom(names: Sequence[str], pairs: Sequence[Row], control: str) -> str:
    """The verdicts of a class, or of all together. It lists algorithms in the order of `names`."""
    wins = Counter(pair.winner for pair in pairs)
    if winner := next((name for name in names if wins[name] == len(names) - 1), None):
        return f"{winner} beats {_the_rest(names, [winner])}"
    if control:
        return _against_the_rest(control, pairs)
    beaten = {loser(pair) for pair in pairs if pair.winner}
    unbeaten = [name for name in names if name not in beaten]
    if not unbeaten:
        return "there is no single winner: each algorithm is beaten by another"
    is_level = {_verdict(p) for p in pairs if beaten.isdisjoint((p.a, p.b))} == {"dead heat"}
    if not beaten:
        who = listed(names) if len(names) <= 3 else f"all {len(names)} algorithms"
        return f"{who} finish in a dead heat" if is_level else f"it is undecided between {who}"
    if all(wins[name] == len(beaten) for name in unbeaten):
        among = "in a dead heat with each other" if is_level else "with no winner among themselves"
        return f"{listed(unbeaten, MOST_NAMES + 1)} beat {_the_rest(names, unbeaten)}, {among}"
    who = agreeing(unbeaten, "alone is", "are", MOST_NAMES + 1)
    return f"there is no single winner: {who} unbeaten{', in a dead heat' * is_level}"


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


def _against_the_rest(control: str, pairs: Sequence[Row]) -> str:
    rivals: dict[str, list[str]] = {verb: [] for verb in _OUTCOMES.values()}
    for pair in pairs:
        rivals[_OUTCOMES["lost" if pair.winner == pair.b else _verdict(pair)]].append(pair.b)
    clauses = (f"{verb} {listed(names, MOST_NAMES)}" for verb, names in rivals.items() if names)
    return f"{control} {'; it '.join(clauses)}"


def _verdict(pair: Row) -> str:
    """Over all classes, a pair has no `verdict`, since no dead heat is called."""
    return "winner" if pair.winner else str(getattr(pair, "verdict", "undecided"))


def _the_rest(names: Sequence[str], leaders: list[str]) -> str:
    rest = [name for name in names if name not in leaders]
    return rest[0] if len(rest) == 1 else f"the other {len(rest)} algorithms"
