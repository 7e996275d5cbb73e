"""The sentences that explain a class's finding: by how much, when, and what speaks against it."""

import math
from collections import defaultdict
from statistics import median

from deadheat.report.text.advice import advice_sentences
from deadheat.report.text.failures import failures
from deadheat.report.text.finding import MOST_NAMES, beaten_by_all, instance_wins
from deadheat.report.text.over_time import over_time_sentences
from deadheat.report.text.times import solved_sentences, speedup_sentences
from deadheat.report.view import ClassView, Row, loser, oriented
from deadheat.report.wording import listed, number, percent
from deadheat.stats.errors import ROUNDING

_DOUBTFUL_OUTCOMES = {
    "kept": "kept the starting configuration: nothing that was tried was shown to be better",
    "replaced": "left the starting configuration without clear evidence of a gain",
}
_FEW_RUNS = 3


def explanation(view: ClassView) -> dict[str, str]:
    """Sentences by topic, without the topics on which there is nothing to say."""
    topics = {
        "Why": _shortfall(view),
        "Solved": solved_sentences(view) if view.is_timed else [],
        "How much": _size(view),
        "How sure": _strength(view),
        "When": over_time_sentences(view),
        "But": [*_disagreements(view), *_distortions(view)],
        "Tuning": _tunings(view),
        "Next": _advice(view),
        "Failures": list(filter(None, [failures(view)])),
    }
    return {topic: " ".join(sentences) for topic, sentences in topics.items() if sentences}


def _advice(view: ClassView) -> list[str]:
    """Where the top of the standings is open: the design, and how to keep it sound."""
    if twins := _twins(view):
        return [
            f"{listed(twins)} are one solver with the same values, so there is no winner to find."
        ]
    sentences = [] if view.winner and not view.pilot else advice_sentences(view)
    tunings = view.provenance.tunings if view.provenance and sentences else ()
    given = [each for each in tunings if each.tuner == "none"]
    if given and any(t.start_outcome == "kept" and t.class_name == view.tuned_on for t in tunings):
        sentences[0] += " A tuning that kept its start may be no different from an untuned rival."
    return list(dict.fromkeys(sentences[:1] + sentences[-1:]))


def _twins(view: ClassView) -> tuple[str, ...]:
    """The first pair without a winner, if it is one solver in one configuration."""
    pair = next((pair for pair in view.ranked_pairs if not view.pair(*pair).winner), ())
    if not pair or view.winner or not view.provenance:
        return ()
    solvers = {each.solver for each in view.provenance.algorithms if each.name in pair}
    first, second = (
        [t.configuration for t in view.provenance.tunings if (t.class_name, t.algorithm) == key]
        for key in ((view.tuned_on, name) for name in pair)
    )
    return pair if len(solvers) == 1 and first == second else ()


def _shortfall(view: ClassView) -> list[str]:
    class_row = view.class_row
    if class_row.enough or not view.pairs:
        return []
    rivals = f"against {len(view.rivals)} rivals" if view.comparison.control else ""
    need = f"A verdict {rivals or f'on {class_row.algorithms} algorithms'} needs {class_row.needed}"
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
    name, rest = view.subject, [view.standings[each] for each in view.rivals]
    first, measure = view.standings[name], view.measure
    if not rest:
        span = measure.span(first.low, first.high)
        return [f"Its {measure.name} is {measure.value(first.value)} ({measure.interval} {span})."]
    second, beaten = rest[0], []
    if not view.comparison.control:
        second = next((row for row in rest if not view.pair(name, row.algorithm).winner), second)
        beaten = [row for row in rest if row.losses] if len(view.unbeaten) > 1 else []
    return [
        f"The {measure.name} is {measure.value(first.value)} for {name} and "
        f"{measure.value(second.value)} for {second.algorithm}"
        f"{_difference(view, view.pair(name, second.algorithm), name)}.",
        *(speedup_sentences(view, name, second.algorithm) if view.is_timed else ()),
        *(f"Behind them, {row.algorithm} has {measure.value(row.value)}." for row in beaten[:1]),
    ]


def _difference(view: ClassView, pair: Row, first: str) -> str:
    _, difference, low, high = oriented(pair, first)
    measure = view.measure
    points = " percentage points" * measure.in_percent
    if not math.isfinite(high - low):
        return "" if pair.winner else ". That is undecided, and nothing bounds the difference"
    if pair.verdict == "dead heat":
        margin = measure.gap(view.comparison.margin or 0, padded=False)
        return f", and the difference is within the margin of {margin}{points}"
    if pair.winner:
        low, high = (-high, -low) if difference < 0 else (low, high)
        bounds = f"{measure.interval} {measure.gap(low)} to {measure.gap(high)}"
        doubt = ", so the win by ranks is surer than its size" * (low < 0)
        return f": a difference of {measure.gap(abs(difference))}{points} ({bounds}){doubt}"
    if view.is_timed and not view.class_row.ever_solved:
        return ""
    if low == high == 0 and view.comparison.margin is None:
        return ". No difference shows, but without a margin that is undecided, not a dead heat"
    if low == high == 0:
        return ". That is undecided"
    return f". That is undecided: they could differ by up to {measure.gap(max(-low, high))}{points}"


def _strength(view: ClassView) -> list[str]:
    """Of the narrowest win of the first-placed algorithm, or of the control."""
    first = view.subject
    if not (won := [pair for pair in view.pairs if pair.winner == first]):
        return []
    pair = min(won, key=lambda pair: oriented(pair, first)[0])
    sentences = []
    beaten = beaten_by_all(view) if view.unbeaten and not view.comparison.control else []
    if 0 < len(beaten) < len(view.standings) - len(view.unbeaten):
        who = first if len(view.unbeaten) == 1 else "Each of the unbeaten"
        sentences.append(f"{who} beats {listed(beaten, MOST_NAMES)}.")
    closest = (
        "the closest of those it beats" if view.winner != first else "its closest rival by ranks"
    )
    rival = loser(pair) + f", {closest}," * (len(won) > 1)
    p_better = percent(oriented(pair, first)[0])
    sentence = (
        f"A run of {first} is {'faster' if view.is_timed else 'better'} than one of {rival} "
        f"{p_better} of the time (ties count half)"
    )
    if view.comparison.are_means:
        sentence = f"Against {rival} the mean of {first} scores {p_better} over the instances"
        sentence += " (a tie counts half)"
    if pair.slowdown > 1:
        sentence += f", and the win survives running {number(pair.slowdown)} times slower"
    elif pair.slowdown == 1:
        sentence += ", but the win survives none of the slow-downs tried"
    return [*sentences, f"{sentence}."]


def _disagreements(view: ClassView) -> list[str]:
    measures = {"mean_disagrees": view.measure.mean_name}
    if view.comparison.statistic != "mean":
        measures["value_disagrees"] = view.measure.name
    return [
        f"By ranks {name} beats {listed(losers, 3)}, yet it has the worse {measure}."
        for column, measure in measures.items()
        for name in view.standings
        if (losers := [loser(p) for p in view.pairs if p.winner == name and getattr(p, column)])
    ]


def _tunings(view: ClassView) -> list[str]:
    """Those that kept their start, left it on little evidence, or had very few runs to go by."""
    tunings = defaultdict(list)
    for each in view.provenance.tunings if view.provenance else ():
        if each.class_name == view.tuned_on and each.runs:
            tunings[each.algorithm].append(each)
    sentences = []
    for outcome, what in _DOUBTFUL_OUTCOMES.items():
        shares = [
            f"{f'{many} of the {len(own)} tunings' if own[1:] else 'the tuning'} of {name}"
            for name, own in tunings.items()
            if (many := sum(each.start_outcome == outcome for each in own))
        ]
        if who := listed(shares, MOST_NAMES):
            sentences.append(f"{who[0].upper()}{who[1:]} {what}.")
    runs = {
        name: median(each.training_runs for each in own)
        for name, own in tunings.items()
        if own[0].tuner != "model-race"  # whose choice rests on the runs of its neighbours too
    }
    if thin := [name for name, usual in runs.items() if 0 < usual < _FEW_RUNS]:
        sentences.append(
            f"The values of {listed(thin, MOST_NAMES)} were chosen on fewer than {_FEW_RUNS} runs "
            "each, so a larger allowance may change the verdict."
        )
    return sentences


def _at_ceiling(view: ClassView) -> list[str]:
    runs = view.runs
    hidden = (runs["cost"].abs() < math.inf) & (runs["error"] > 1 - ROUNDING)
    if hidden.mean() < 0.1:
        return []
    return [
        f"In {percent(round(hidden.mean(), 2))} of the runs the error never fell below 100%, which "
        "the integral counts as no solution. Absolute errors would tell such runs apart."
    ]


def _distortions(view: ClassView) -> list[str]:
    rows = view.standings.values()
    sentences = []
    if any(math.isinf(row.value) for row in rows):
        sentences.append("A run with no solution has an infinite error; verdicts use only ranks.")
    if view.is_integral and view.class_row.error != "absolute":
        sentences += _at_ceiling(view)
        first = next(iter(rows))
        if view.audit[first.algorithm].first_solution / view.budgets[1] > first.mean_error / 2:
            sentences.append(
                f"Most of the integral of {first.algorithm} is the wait for its first solution. A "
                "longer budget would measure more of the search."
            )
    if view.class_row.error == "relative" and 1 < min(row.mean_error for row in rows) < math.inf:
        sentences.append("A reference near 0 inflates relative errors; absolute ones may say more.")
    return sentences
