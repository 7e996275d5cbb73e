"""The table of the verdicts over all classes."""

from deadheat.report.tables.table import Table
from deadheat.report.tables.verdicts import permutation_p
from deadheat.report.text.overall import ranked_pairs
from deadheat.report.view import ClassView, Row
from deadheat.report.wording import count


def overall_table(views: list[ClassView]) -> Table:
    """It has no rows where there is no such verdict."""
    view, comparison = views[0], views[0].comparison
    pairs = ranked_pairs(comparison)
    instances = count(pairs[0].instances if pairs else 0, "instance")
    caption = (
        f"Verdicts {view.limit} over all {instances} of the {len(views)} classes, by ranks, with p "
        "adjusted by Holm's method. Every instance counts the same. The last column counts the "
        "classes whose own verdict each side wins."
    )
    rows = [_row(view, pair) for pair in pairs]
    return Table.of(view.marked(caption), rows, words=3)


def _row(view: ClassView, pair: Row) -> dict[str, str]:
    """The control comes first, or else the side that is ahead."""
    sides = [(pair.a, pair.p_a_better, pair.won_a), (pair.b, 1 - pair.p_a_better, pair.won_b)]
    is_behind = pair.winner == pair.b if pair.winner else pair.p_a_better < 0.5
    (first, chance, won), (second, _, lost) = (
        sides[::-1] if is_behind and not view.comparison.control else sides
    )
    return {
        "A": first,
        "B": second,
        "Verdict": f"{'A' if pair.winner == first else 'B'} wins" if pair.winner else "undecided",
        "p": permutation_p(view, pair.p_value, len(view.comparison.overall), pair.instances),
        "Chance A is better": f"{chance:.2f}",
        "Classes won by A,\u00a0B": f"{won:,}, {lost:,}",
    }
