"""One class's verdict in plain sentences. Only a `winner` ever makes one "beat" another."""

import math
from collections import Counter

from deadheat.report.view import ClassView, Row, oriented
from deadheat.report.wording import agreeing, amount, count, listed, number, percent

_MOST_NAMES = 4


def finding(view: ClassView) -> str:
    """The verdict at the budget, as a clause."""
    names = list(view.standings)
    if len(names) == 1:
        return f"only {names[0]} was run, so there is nothing to compare"
    if view.champion:
        others = names[1] if len(names) == 2 else f"the other {len(names) - 1} algorithms"
        return f"{view.champion} beats {others}"
    if not any(pair.winner for pair in view.pairs):
        return _finding_without_a_win(view)
    if not view.unbeaten:
        return "there is no single winner: each algorithm is beaten by another"
    outcome = agreeing(view.unbeaten, "alone is", "are", _MOST_NAMES + 1) + " unbeaten"
    if _dead_heat(view, view.unbeaten):
        outcome += ", in a dead heat"
    return f"there is no single winner: {outcome}"


def _finding_without_a_win(view: ClassView) -> str:
    names = list(view.standings)
    everyone = listed(names) if len(names) <= 3 else f"all {len(names)} algorithms"
    if _dead_heat(view, names):
        return f"{everyone} finish in a dead heat"
    if not view.facts.enough:
        return f"there are too few {view.facts.unit} for a verdict"
    return f"it is undecided between {everyone}"


def _dead_heat(view: ClassView, names: list[str]) -> bool:
    verdicts = {pair.verdict for pair in view.pairs if pair.a in names and pair.b in names}
    return verdicts == {"dead heat"}


def explanation(view: ClassView) -> dict[str, str]:
    """What a reader asks after the finding, by topic."""
    topics = {
        "Why": _shortfall(view),
        "How much": _size(view),
        "How sure": _strength(view),
        "When": _course(view),
        "But": _disagreements(view),
        "Failures": [_failures(view)],
    }
    return {topic: " ".join(sentences) for topic, sentences in topics.items() if sentences}


def _shortfall(view: ClassView) -> list[str]:
    facts = view.facts
    if facts.enough or not view.pairs:
        return []
    what, there = ("runs of each", facts.runs)
    if facts.unit == "instances":
        what, there = "instances", facts.instances
    sentences = [
        f"A verdict on {facts.algorithms} algorithms needs {facts.needed} {what}, "
        f"and there {'is' if there == 1 else 'are'} {there}."
    ]
    own = view.rows(view.comparison.instance_verdicts)
    if len(own):
        sentences.append(f"Taking each instance alone, {_instance_findings(view)}.")
    return sentences


def _instance_findings(view: ClassView) -> str:
    own = view.rows(view.comparison.instance_verdicts)
    won: dict[str, list[str]] = {}
    for (instance, winner), wins in Counter(
        zip(own["instance"], own["winner"], strict=True)
    ).items():
        if winner and wins == len(view.standings) - 1:
            won.setdefault(winner, []).append(instance)
    clauses = []
    for winner, instances in won.items():
        others = [name for name in view.standings if name != winner]
        beaten = others[0] if len(others) == 1 else "every other"
        clauses.append(f"{winner} beats {beaten} on {listed(instances, _MOST_NAMES)}")
    return "; ".join(clauses) or "none has a single winner"


def _leading_pair(view: ClassView) -> tuple[Row, Row, Row]:
    """The first-placed algorithm, the nearest that it does not beat or else the next, and both."""
    first, *rest = view.standings.values()
    second = next(
        (row for row in rest if not view.pair(first.algorithm, row.algorithm).winner), rest[0]
    )
    return first, second, view.pair(first.algorithm, second.algorithm)


def _size(view: ClassView) -> list[str]:
    if not view.pairs:
        (only,) = view.standings.values()
        span = view.span(only.low, only.high)
        return [f"Its {view.measure} is {view.value(only.value)} ({view.interval} {span})."]
    first, second, pair = _leading_pair(view)
    return [
        f"The {view.measure} is {view.value(first.value)} for {first.algorithm} and "
        f"{view.value(second.value)} for {second.algorithm}"
        f"{_difference(view, pair, first.algorithm)}."
    ]


def _difference(view: ClassView, pair: Row, first: str) -> str:
    _, difference, low, high = oriented(pair, first)
    if not math.isfinite(high - low):
        return "; the difference has no finite bound" if not pair.winner else ""
    if pair.verdict == "dead heat":
        margin = gap(view, view.comparison.margin or 0)
        return f", and the difference is within the margin of {margin}"
    if pair.winner:
        low, high = (-high, -low) if difference < 0 else (low, high)
        bounds = f"{gap(view, low, unit=False)} to {gap(view, high, unit=False)}"
        return f": a difference of {gap(view, abs(difference))} ({view.interval} {bounds})"
    return f". That is undecided: they could differ by up to {gap(view, max(-low, high))}"


def gap(view: ClassView, difference: float, unit: bool = True) -> str:
    """A difference between two values: between percentages, it is in percentage points."""
    if not view.in_percent:
        return number(difference, padded=True)
    return number(100 * difference, padded=True) + (" percentage points" if unit else "")


def _strength(view: ClassView) -> list[str]:
    if not any(pair.winner for pair in view.pairs):
        return []
    first, second, pair = _leading_pair(view)
    if pair.winner != first.algorithm:
        return _beaten_by_the_unbeaten(view)
    chance = percent(round(oriented(pair, pair.winner)[0], 2))
    sentence = f"A run of {pair.winner} betters one of {second.algorithm} {chance} of the time"
    if pair.slowdown > 1:
        sentence += f", and it would still win if it ran {number(pair.slowdown, 2)} times slower"
    elif pair.slowdown == 1:
        sentence += ", but the win would not survive a slow-down"
    return [f"{sentence}."]


def _beaten_by_the_unbeaten(view: ClassView) -> list[str]:
    beaten = [
        name
        for name, row in view.standings.items()
        if row.losses and all(view.pair(best, name).winner == best for best in view.unbeaten)
    ]
    if not beaten or not view.unbeaten:
        return []
    who = f"Each of the {len(view.unbeaten)} unbeaten"
    if len(view.unbeaten) == 1:
        who = f"Unbeaten itself, {view.unbeaten[0]}"
    return [f"{who} beats {listed(beaten, _MOST_NAMES)}."]


def _course(view: ClassView) -> list[str]:
    if not view.curves or not view.pairs or not view.facts.enough:
        return []
    effort = view.comparison.effort
    leaders = view.rows(view.comparison.leaders)
    everyone = "the other" if len(view.standings) == 2 else "all the others"
    if leaders.empty:
        return [f"Over the whole run, there is no point at which one clearly leads {everyone}."]
    last = next(iter(view.curves.values()))["effort"].iloc[-1]
    stretches: dict[str, list[str]] = {}
    for row in leaders.itertuples():
        start, end = amount(row.start, effort), amount(row.end, effort)
        stretch = f"from {start} to {'the budget' if row.end == last else end}"
        stretches.setdefault(row.algorithm, []).append(
            f"at {'the budget' if row.end == last else end}" if start == end else stretch
        )
    first, *later = (
        (name, listed(spans) if len(spans) <= 2 else f"in {len(spans)} stretches, last {spans[-1]}")
        for name, spans in stretches.items()
    )
    clauses = [f"{first[0]} beats {everyone} {first[1]}"]
    clauses += [f"{name} does {spans}" for name, spans in later]
    opening = "Counted in work" if effort == "work" else "Over time"
    return [f"{opening}, {'; '.join(clauses)}."]


def _disagreements(view: ClassView) -> list[str]:
    sentences = []
    measures = {"mean_disagrees": f"mean {view.facts.error} error"}
    if view.comparison.statistic != "mean":
        measures["value_disagrees"] = view.measure
    for column, measure in measures.items():
        cases = [
            f"{pair.winner} beats {pair.b if pair.winner == pair.a else pair.a}"
            for pair in view.pairs
            if getattr(pair, column)
        ]
        if cases:
            sentences.append(
                f"Ranks and sizes disagree: by ranks {listed(cases, 3)}, "
                f"yet the winner has the worse {measure}."
            )
    return sentences


def _failures(view: ClassView) -> str:
    failing = [
        f"{row.failed:,} of {row.algorithm}'s {count(row.runs, 'run')}"
        for row in view.standings.values()
        if row.failed
    ]
    if not failing:
        return "No run failed."
    others = ", and no other" if len(failing) < len(view.standings) else ""
    return f"Ranks can forgive failures: {listed(failing)} failed{others}."
