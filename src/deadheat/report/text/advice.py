"""What a fresh experiment would need to decide a class's most important open pair."""

import math

from deadheat.report.view import ClassView, Row
from deadheat.report.wording import count, listed, number
from deadheat.stats.design import UNITS_TO_PLAN_FROM

Plans = dict[tuple[str, str], Row]
"""One pair's rows of the advice, by goal and plan."""


def advised_pairs(view: ClassView) -> dict[tuple[str, str], Plans]:
    """From the top of the standings down, each with its better-placed side first."""
    plans: dict[tuple[str, str], Plans] = {}
    for row in view.rows(view.comparison.advice).itertuples():
        plans.setdefault((row.a, row.b), {})[row.goal, row.plan] = row
    both = zip(view.ranked_pairs, view.pairs, strict=True)
    return {names: plans[pair.a, pair.b] for names, pair in both if (pair.a, pair.b) in plans}


def advice_sentences(view: ClassView) -> list[str]:
    """The main sentence, then the other ways to a verdict, and how to keep it sound."""
    if not (pairs := advised_pairs(view)):
        return []
    names, plans = next(iter(pairs.items()))
    pair, win = listed(names), plans["winner", "cheapest"]
    if win.obstacle == "too few":
        units = "runs of each" if view.only_instance else "instances"
        return [
            f"There is too little to say what would decide between {pair}: that takes at least "
            f"{UNITS_TO_PLAN_FROM} {units}."
        ]
    if win.obstacle == "all tied":
        main = f"Every run of {pair} tied, so nothing suggests that more would find a winner."
    elif win.obstacle:
        main = f"No experiment of a practical size is likely to separate {pair}."
    else:
        proviso = "" if view.pair(*names).winner else ", unless they hardly differ"
        main = (
            f"{'A test' if view.pilot else 'A new experiment'} with {design(view, win)} "
            f"({cost(view, win)}) should find the winner between {pair} four times in five"
            f"{proviso}."
        )
    sentences = [main, _dead_heat(view, names, plans), _fewer_instances(view, plans)]
    if any(not row.obstacle for row in plans.values()):
        sentences.append(_pilot_caution(view) if view.pilot else _fresh_draw(view))
    return list(filter(None, sentences))


def design(view: ClassView, row: Row) -> str:
    runs = count(int(row.runs), "run")
    if row.repeats > 1:
        runs = f"{int(row.repeats)} repeats of {runs}"
    if view.only_instance:
        return f"{runs} of each algorithm"
    return f"{count(int(row.instances), 'instance')} and {runs} on each"


def cost(view: ClassView, row: Row) -> str:
    if not row.cpu_hours > 0:
        return f"{count(int(row.test_runs), 'run')} in all"
    tuning = ", tuning included" if row.tuning_hours else ""
    if row.repeats > 1 and not view.provenance:
        tuning = ", without any tuning"
    return f"about {_cpu_time(row.cpu_hours)}{tuning}"


def _cpu_time(hours: float) -> str:
    scale, unit = (1, "hour") if hours >= 1 else (60, "minute")
    if hours < 1 / 60:
        scale, unit = 3600, "second"
    amount = number(float(f"{hours * scale:.2g}"), 2)
    return f"{amount} CPU {unit}{'s' * (amount != '1')}"


def _fewer_instances(view: ClassView, plans: Plans) -> str:
    win = plans["winner", "cheapest"]
    if view.only_instance or win.obstacle:
        return ""
    others = (plans["winner", plan] for plan in ("same instances", "same runs"))
    fewer = next((row for row in others if row.instances < 0.8 * win.instances), None)
    if fewer is None:
        return ""
    return f"For a winner, {design(view, fewer)} ({cost(view, fewer)}) would also do."


def _dead_heat(view: ClassView, names: tuple[str, str], plans: Plans) -> str:
    pair, win, margin = view.pair(*names), plans["winner", "cheapest"], view.comparison.margin
    if pair.winner or not pair.difference_low <= 0 <= pair.difference_high:
        return ""
    if view.is_timed and not any(view.standings[name].solved for name in names):
        return "Neither solved anything, so try a longer cutoff."
    if margin is None:
        key = "analysis.margin" if view.provenance else "--margin"
        if win.obstacle and pair.difference_high - pair.difference_low < math.inf:
            return f"To show a dead heat, set {key} to the largest gap that would not matter."
        if not win.margin > 0:
            return ""
        return (
            f"If they do not differ, it should show that they are within "
            f"{_gap(view, win.margin)} of each other: a dead heat, if you set {key} that wide."
        )
    row, within = plans["dead heat", "cheapest"], f"within the margin of {_gap(view, margin)}"
    if row.obstacle == "unbounded":
        return "Nothing bounds their difference yet, so a dead heat cannot be planned."
    if row.obstacle:
        return f"A dead heat {within} is out of reach."
    return (
        f"If they do not differ, {design(view, row)} ({cost(view, row)}) should show a dead heat "
        f"{within}."
    )


def _gap(view: ClassView, gap: float) -> str:
    return view.measure.gap(gap, padded=False) + " percentage points" * view.measure.in_percent


def _fresh_draw(view: ClassView) -> str:
    provenance, retunes = view.provenance, view.class_row.covers_tuning
    fresh = f"new {'seeds' if view.only_instance else 'instances'}{' and new tunings' * retunes}"
    if provenance and any(
        each.name == view.name and each.source.startswith("drawn from the generator")
        for each in provenance.classes
    ):
        # A draw keeps the tunings, and so their luck.
        fresh += " (another seed)" if retunes else f" (testing: {{draw: {provenance.draw + 1}}})"
    return (
        f"Use {fresh}, and judge them alone: adding to these runs until a win appears makes "
        "false wins likelier."
    )


def _pilot_caution(view: ClassView) -> str:
    tunings = view.provenance.tunings if view.provenance else ()
    if not any(each.class_name == view.tuned_on and each.runs for each in tunings):
        return ""
    return (
        "The pilot ran on the very instances that were tuned on, which flatters the tuned "
        "algorithms, so the test may need more."
    )
