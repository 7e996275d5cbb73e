"""The sentences that explain a class's finding: by how much, when, and what speaks against it."""

import math
from collections import defaultdict

from deadheat.report.text.failures import failures
from deadheat.report.text.finding import MOST_NAMES, beaten_by_all, instance_wins
from deadheat.report.text.over_time import over_time_sentences
from deadheat.report.text.times import solved_sentences, speedup_sentences
from deadheat.report.view import ClassView, Row, loser, oriented
from deadheat.report.wording import listed, number, percent


def explanation(view: ClassView) -> dict[str, str]:
    """Sentences by topic, without the topics on which there is nothing to say."""
    topics = {
        "Why": _shortfall(view),
        "Solved": solved_sentences(view) if view.is_timed else [],
        "How much": _size(view),
        "How sure": _strength(view),
        "When": over_time_sentences(view),
        "But": [*_disagreements(view), *_distortions(view)],
        "Tuning": _kept_starts(view),
        "Failures": [failures(view)],
    }
    return {topic: " ".join(sentences) for topic, sentences in topics.items() if sentences}


def _shortfall(view: ClassView) -> list[str]:
    class_row = view.class_row
    if class_row.enough or not view.pairs:
        return []
    need = f"A verdict on {class_row.algorithms} algorithms needs {class_row.needed}"
    if class_row.unit == "runs":
        return [f"{need} runs of each, not {class_row.runs}."]
    clauses = [
        f"{winner} wins on {listed(instances, MOST_NAMES)}"
        for winner, instances in instance_wins(view).items()
    ]
    return [
        f"{need} instances, not {class_row.instances}.",
        f"Taking each instance alone, {'; '.join(clauses) or 'none has a single winner'}.",
    ]


def _size(view: ClassView) -> list[str]:
    first, *rest = view.standings.values()
    if not rest:
        span = view.span(first.low, first.high)
        return [f"Its {view.measure} is {view.value(first.value)} ({view.interval} {span})."]
    name = first.algorithm
    second = next((row for row in rest if not view.pair(name, row.algorithm).winner), rest[0])
    beaten = [row for row in rest if row.losses] if len(view.unbeaten) > 1 else []
    return [
        f"The {view.measure} is {view.value(first.value)} for {name} and "
        f"{view.value(second.value)} for {second.algorithm}"
        f"{_difference(view, view.pair(name, second.algorithm), name)}.",
        *(speedup_sentences(view, name, second.algorithm) if view.is_timed else ()),
        *(f"Behind them, {row.algorithm} has {view.value(row.value)}." for row in beaten[:1]),
    ]


def _difference(view: ClassView, pair: Row, first: str) -> str:
    _, difference, low, high = oriented(pair, first)
    points = " percentage points" * view.in_percent
    if not math.isfinite(high - low):
        return "" if pair.winner else ". That is undecided, and nothing bounds the difference"
    if pair.verdict == "dead heat":
        margin = view.gap(view.comparison.margin or 0, padded=False)
        return f", and the difference is within the margin of {margin}{points}"
    if pair.winner:
        low, high = (-high, -low) if difference < 0 else (low, high)
        bounds = f"{view.interval} {view.gap(low)} to {view.gap(high)}"
        doubt = ", so the win by ranks is surer than its size" * (low < 0)
        return f": a difference of {view.gap(abs(difference))}{points} ({bounds}){doubt}"
    if view.is_timed and not view.class_row.ever_solved:
        return ""
    if low == high == 0:
        return ". No difference shows, but without a margin that is undecided, not a dead heat"
    return f". That is undecided: they could differ by up to {view.gap(max(-low, high))}{points}"


def _strength(view: ClassView) -> list[str]:
    """Of the first-placed algorithm's win over the best that it beats."""
    first = next(iter(view.standings))
    pair = next((pair for pair in view.pairs if pair.winner == first), None)
    if pair is None:
        return []
    sentences = []
    beaten = beaten_by_all(view) if view.unbeaten else []
    if 0 < len(beaten) < len(view.standings) - len(view.unbeaten):
        who = first if len(view.unbeaten) == 1 else "Each of the unbeaten"
        sentences.append(f"{who} beats {listed(beaten, MOST_NAMES)}.")
    p_better = percent(oriented(pair, first)[0])
    sentence = (
        f"A run of {first} is {'faster' if view.is_timed else 'better'} than one of {loser(pair)} "
        f"{p_better} of the time (ties count half)"
    )
    if pair.slowdown > 1:
        sentence += f", and the win survives running {number(pair.slowdown, 2)} times slower"
    elif pair.slowdown == 1:
        sentence += ", but the win survives none of the slow-downs tried"
    return [*sentences, f"{sentence}."]


def _disagreements(view: ClassView) -> list[str]:
    measures = {"mean_disagrees": view.mean_measure}
    if view.comparison.statistic != "mean":
        measures["value_disagrees"] = view.measure
    return [
        f"By ranks {name} beats {listed(losers, 3)}, yet it has the worse {measure}."
        for column, measure in measures.items()
        for name in view.standings
        if (losers := [loser(p) for p in view.pairs if p.winner == name and getattr(p, column)])
    ]


def _kept_starts(view: ClassView) -> list[str]:
    tunings = view.provenance.tunings if view.provenance else ()
    outcomes = defaultdict(list)
    for each in tunings:
        if each.class_name == view.tuned_on:
            outcomes[each.algorithm].append(each.start_outcome)
    return [
        f"{f'{kept} of the {len(own)} tunings' if own[1:] else 'The tuning'} of {name} kept the "
        "starting configuration: nothing that was tried was shown to be better."
        for name, own in outcomes.items()
        if (kept := own.count("kept"))
    ]


def _distortions(view: ClassView) -> list[str]:
    rows = view.standings.values()
    sentences = []
    if any(math.isinf(row.value) for row in rows):
        sentences.append("A run with no solution has an infinite error; verdicts use only ranks.")
    if view.class_row.error == "relative" and 1 < min(row.mean_error for row in rows) < math.inf:
        sentences.append("A reference near 0 inflates relative errors; absolute ones may say more.")
    return sentences
