"""The sentences say what the stricter verdict says, and claim what the design allows."""

from dataclasses import replace

import pandas as pd
import pytest

from deadheat.core.measures import Analysis, Statistic
from deadheat.core.runs import Budget
from deadheat.report.tables.verdicts import pairwise_table
from deadheat.report.text.answer import headline, verdict_text
from deadheat.report.view import class_views
from deadheat.stats.analyse import analyse
from tests.report import synthetic

GOOD, BAD = (50, 1), (200, 10)
CLEAR = {"b": BAD, "a": GOOD}


def told(gaps, tuners=None, analysis=None, **design):
    found = synthetic.evidence(gaps, **design)
    return verdict_text(analyse(found, analysis or Analysis()), synthetic.record(found, tuners))


@pytest.mark.parametrize(
    ("repeats", "tuners", "opening", "claim"),
    [
        (5, {}, "Tuned alike", "the algorithms as tuned by one common method"),
        (5, {"b": "random"}, "Each with its tuner", "each algorithm together with its own tuner"),
        (5, {"b": "none"}, "As configured", "The values of b were given, not tuned here."),
        (4, {}, "As configured", "set tuning.repeats to 5 or more"),
        (1, {"b": "random"}, "As configured", "these configurations, not the algorithms as such"),
    ],
)
def test_the_claim_follows_from_how_the_experiment_was_run(repeats, tuners, opening, claim):
    text = told(CLEAR, tuners, repeats=repeats)
    assert text.splitlines()[0] == f"{opening}, a beats b."
    assert claim in text


def test_claims_are_per_pair_and_the_headline_takes_the_weakest():
    found = synthetic.evidence({"a": GOOD, "b": BAD, "c": (500, 50)}, repeats=5)
    provenance = synthetic.record(found, {"c": "none"}).provenance
    views = class_views(analyse(found, Analysis()))
    assert headline(views, provenance) == "As configured, a beats the other 2 algorithms."
    assert [row[:4] for row in pairwise_table(views[0], provenance).rows] == [
        ["a", "b", "A wins", "same tuner"],
        ["a", "c", "A wins", "configurations"],
        ["b", "c", "A wins", "configurations"],
    ]


def test_logs_earn_only_the_weakest_claim_however_often_they_were_repeated():
    text = verdict_text(analyse(synthetic.evidence(CLEAR, repeats=5), Analysis()), None)
    assert text.startswith("As configured, a beats b.")
    assert "knows nothing of their tuning" in text


def test_unequal_treatment_is_stated_with_the_claim():
    found = synthetic.evidence(CLEAR)
    record = synthetic.record(found)
    b, a = record.provenance.algorithms
    algorithms = replace(b, restart=False), replace(a, kind="python")
    provenance = replace(record.provenance, algorithms=algorithms, budget=Budget("work", 1e6))
    text = verdict_text(analyse(found, Analysis()), replace(record, provenance=provenance))
    assert "b was not restarted" in text
    assert "The work counted by a is the solver's own word." in text


def twins(**others):
    """Evidence in which a and b have the very same results."""
    found = synthetic.evidence({"a": GOOD, "b": GOOD, **others})
    for table in (found.runs, found.improvements):
        size = len(table) // (2 + len(others))
        table.loc[size : 2 * size - 1, ["cost", "cpu_seconds"]] = table[:size][
            ["cost", "cpu_seconds"]
        ].to_numpy()
    return found


@pytest.mark.parametrize(
    ("others", "margin", "expected"),
    [
        ({}, None, "It is undecided between a and b."),
        ({}, 0.001, "As configured, a and b finish in a dead heat."),
        ({"c": BAD}, None, "As configured, a and b beat c, with no winner among themselves."),
        ({"c": BAD}, 0.001, "As configured, a and b beat c, in a dead heat with each other."),
    ],
)
def test_no_winner_is_a_dead_heat_only_within_a_margin(others, margin, expected):
    views = class_views(analyse(twins(**others), Analysis(margin=margin)))
    assert headline(views, None) == expected


def test_a_better_mean_is_no_win_without_a_verdict():
    text = told(CLEAR, instances=3, runs=1)
    assert text.startswith("There are too few instances for a verdict.")
    assert "needs 6 instances, not 3" in text
    assert "could differ by up to" in text
    assert "beats" not in text


def test_few_instances_get_their_own_verdicts():
    assert "a beats b on each of 3 instances, which are too few" in told(CLEAR, instances=3, runs=8)


def test_one_instance_gives_a_claim_about_it_alone():
    assert told(CLEAR, instances=1, runs=8).startswith(
        "As configured and on the instance i00 alone, a beats b."
    )


def test_one_algorithm_is_compared_with_nothing():
    text = told({"a": GOOD})
    assert text.startswith("Only a was run, so there is nothing to compare.")
    assert "claim" not in text


def test_the_size_is_told_from_the_winners_side():
    comparison = analyse(synthetic.evidence(CLEAR), Analysis())
    (pair,) = comparison.pairwise.itertuples()
    middle, low, high = (
        f"{100 * each:#.3g}"
        for each in (pair.difference, pair.difference_low, pair.difference_high)
    )
    text = verdict_text(comparison, None)
    assert f"a difference of {middle} percentage points (95% interval {low} to {high})" in text
    assert "A run of a is better than one of b 100% of the time" in text


def test_a_change_of_lead_is_told():
    text = told({"early": (20, 15), "late": (900, 1)}, steps=40)
    assert text.startswith("As configured, late beats early.")
    (line,) = (line for line in text.splitlines() if "Over time" in line)
    assert line.startswith("  Over time, early leads from 1")
    assert "; late does from" in line
    assert line.endswith("to the budget.")


def test_a_win_that_forgives_failures_says_so():
    text = told(CLEAR, crashes=["a"], runs=10)
    assert "By ranks a beats b, yet it has the worse mean normalised error." in text
    assert "12 of a's 120 test runs failed" in text


def test_a_higher_share_is_better():
    below = Analysis(statistic=Statistic("below", 0.004))
    assert "error below 0.4% is 100% for a and" in told(CLEAR, analysis=below)


def test_each_class_has_its_own_winner():
    found = synthetic.evidence(CLEAR, classes=["x", "y"])
    assert "a beats b in both classes." in verdict_text(analyse(found, Analysis()), None)
    names = found.runs["algorithm"]
    swapped = names.where(found.runs["class"] == "x", names.map(pd.Series({"a": "b", "b": "a"})))
    found = replace(found, runs=found.runs.assign(algorithm=swapped))
    assert "a wins on x and b on y." in verdict_text(analyse(found, Analysis()), None)


def test_a_win_that_needs_both_classes_leads_the_answer():
    found = synthetic.evidence(CLEAR, ["x", "y"], instances=4, runs=1)
    for table in (found.runs, found.instances):
        table["instance"] = table["class"] + table["instance"]
    lines = verdict_text(analyse(found, Analysis()), None).splitlines()
    assert lines[0] == "As configured, over the 2 classes together, a beats b."
    assert lines[1].startswith("No class shows that on its own. A run of a is better")


def test_a_control_is_set_against_each_rival_and_no_others():
    gaps = {"worse": BAD, "mine": (100, 4), "better": GOOD, "twin": (100, 4)}
    first = told(gaps, analysis=Analysis(control="mine")).splitlines()[0]
    assert (
        first
        == "As configured, mine beats worse; it loses to better; it is undecided against twin."
    )


def test_tunings_on_unlike_cpus_go_with_the_claim():
    record = synthetic.record(found := synthetic.evidence(CLEAR))

    def text(*models):
        own = zip(record.provenance.tunings, models, strict=True)
        tunings = tuple(replace(each, cpu_model=model) for each, model in own)
        changed = replace(record, provenance=replace(record.provenance, tunings=tunings))
        return verdict_text(analyse(found, Analysis()), changed)

    assert "unlike CPUs, which may favour one: b had Old; a had New." in text("Old", "New")
    assert "unlike" not in text("New", "New")


def test_how_sure_quotes_the_narrowest_win():
    found = synthetic.evidence({"a": (50, 1), "near": (50, 1.5), "far": (50, 9)}, instances=30)
    on_one = (found.runs["algorithm"] == "near") & (found.runs["instance"] == "i00")
    found.runs.loc[on_one, "cost"] += 900  # so that it stands last by its mean
    text = verdict_text(
        analyse(replace(found, improvements=found.improvements[:0]), Analysis()), None
    )
    assert "A run of a is better than one of near" in text


def test_means_of_runs_are_not_called_runs():
    found = synthetic.evidence(CLEAR, runs=1)
    found = replace(found, improvements=found.improvements[:0], are_means=True)
    text = verdict_text(analyse(found, Analysis()), None)
    assert (
        "Against b the mean of a scores 100% over the instances" in text and "A run of" not in text
    )


@pytest.mark.parametrize(("first_at", "is_told"), [(0.5, True), (0.0001, False)])
def test_an_integral_that_is_mostly_the_wait_says_so(first_at, is_told):
    found = synthetic.evidence(CLEAR, steps=1)
    found.improvements["cpu_seconds"] = first_at
    text = verdict_text(analyse(replace(found, objective="integral"), Analysis()), None)
    assert ("the wait for its first solution" in text) == is_told
