"""The verdict over all classes, in sentences. Each is empty where there is no such verdict."""

from deadheat.report.text.finding import MOST_NAMES, who_beats_whom
from deadheat.report.view import Row, loser
from deadheat.report.wording import count, listed, p_equals, percent
from deadheat.stats.comparison import Comparison
from deadheat.stats.design import REPEATS_NEEDED
from deadheat.stats.errors import ROUNDING

_MOST_EXCEPTIONS = 3


def overall_sentences(comparison: Comparison) -> list[str]:
    """The answer, how sure it is, and the classes that contradict it."""
    if comparison.overall.empty:
        return []
    classes, row = len(comparison.classes), next(comparison.overall.itertuples())
    scope = "both classes" if classes == 2 else f"all {classes} classes"
    instances = count(row.instances, "instance")
    if row.shared:
        instances += f", as {'equal names' if comparison.reading else 'shared ones'} count once"
    answer = f"Over {scope} together ({instances}), {overall_finding(comparison)}."
    return [answer, *_strength(comparison), *exceptions(comparison), *_worse_means(comparison)]


def overall_finding(comparison: Comparison) -> str:
    """The verdict as a clause. It speaks of no pair that was not tested."""
    pairs = list(comparison.overall.itertuples())
    if not pairs:
        return ""
    if pairs[0].instances < pairs[0].needed:
        return f"there are too few instances for a verdict, which needs {pairs[0].needed}"
    ranks = comparison.overall_ranks.sort_values("mean_rank", kind="stable")
    return who_beats_whom(list(ranks["algorithm"]), pairs, comparison.control)


def overall_winner(comparison: Comparison) -> str | None:
    """The algorithm that beats every other over all classes."""
    ranks = comparison.overall_ranks
    return next((row.algorithm for row in ranks.itertuples() if row.wins == len(ranks) - 1), None)


def exceptions(comparison: Comparison) -> list[str]:
    """Where one that wins over all classes loses to the same rival in a class."""
    lost = [
        pair
        for pair in ranked_pairs(comparison)
        if pair.winner and (pair.won_b if pair.winner == pair.a else pair.won_a)
    ]
    sentences = [
        f"{'Likewise' if place else 'But'} {pair.winner} loses to {loser(pair)} on "
        f"{listed(classes_won(comparison, loser(pair), pair.winner), MOST_NAMES)}, "
        "though it wins overall."
        for place, pair in enumerate(lost[:_MOST_EXCEPTIONS])
    ]
    if more := lost[_MOST_EXCEPTIONS:]:
        sentences.append(f"A class also reverses {count(len(more), 'further verdict')}.")
    return sentences


def overall_conditions(comparison: Comparison) -> list[str]:
    """What the verdict rests on, for the details and the methods."""
    if comparison.overall.empty:
        return []
    row, classes = next(comparison.overall.itertuples()), comparison.classes
    sentences = ["Over all classes, every instance counts the same."]
    if classes["instances"].nunique() > 1:
        largest = classes.loc[classes["instances"].idxmax()]
        sentences.append(
            f"So larger classes count for more: {largest['class']} has {largest['instances']:,} "
            f"of the {row.instances:,} instances."
        )
    if row.shared:
        are, counts = ("is", "counts") if row.shared == 1 else ("are", "count")
        sentence = f"{count(row.shared, 'instance')} {are} in several classes, and {counts} once."
        if comparison.reading:
            sentence += " In logs, equal names are taken to mean the same instance."
        sentences.append(sentence)
    compared = set(comparison.overall_ranks["algorithm"])
    if absent := [
        name for name in comparison.summary["algorithm"].unique() if name not in compared
    ]:
        sentences.append(
            f"It leaves out {listed(absent, MOST_NAMES)}, which did not run in every class."
        )
    if classes["covers_tuning"].any() and not row.covers_tuning:
        sentences.append(
            f"Some classes have fewer than {REPEATS_NEEDED} repeated tunings, so it concerns only "
            "the configurations that were run."
        )
    return sentences


def ranked_pairs(comparison: Comparison) -> list[Row]:
    """The verdicts over all classes, from the best mean ranks down."""
    ranks = {row.algorithm: row.mean_rank for row in comparison.overall_ranks.itertuples()}
    return sorted(comparison.overall.itertuples(), key=lambda p: sorted((ranks[p.a], ranks[p.b])))


def classes_won(comparison: Comparison, winner: str, rival: str) -> list[str]:
    won = comparison.pairwise[comparison.pairwise["winner"] == winner]
    return list(won["class"][(won["a"] == rival) | (won["b"] == rival)])


def _worse_means(comparison: Comparison) -> list[str]:
    """Where a win over all classes goes against the means of most of them."""
    means = comparison.summary.pivot(index="class", columns="algorithm", values="mean_error")
    sentences = []
    for pair in (pair for pair in ranked_pairs(comparison) if pair.winner):
        worse = means.index[means[pair.winner] > means[loser(pair)] * (1 + ROUNDING)]
        if 2 * len(worse) > len(means):
            sentences.append(
                f"By ranks {pair.winner} beats {loser(pair)}, yet it has the worse mean in "
                f"{listed(worse, MOST_NAMES)}."
            )
    return sentences[:_MOST_EXCEPTIONS]


def _strength(comparison: Comparison) -> list[str]:
    """The winner's narrowest win."""
    if not (winner := overall_winner(comparison)):
        return []
    chances = [
        (pair.p_a_better if pair.a == winner else 1 - pair.p_a_better, loser(pair), pair.p_value)
        for pair in ranked_pairs(comparison)
        if pair.winner == winner
    ]
    chance, rival, p = min(chances, key=lambda each: each[0])
    closest = ", its closest rival," * (len(chances) > 1)
    noun = "mean" if comparison.are_means else "run"
    return [
        f"A {noun} of {winner} is better than a {noun} of {rival}{closest} "
        f"{percent(round(chance, 2))} of the time, with ties counting half ({p_equals(p)})."
    ]
