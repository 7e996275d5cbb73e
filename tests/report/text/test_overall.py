from dataclasses import replace

import pytest

from benchmarks.simulated_classes import in_classes
from benchmarks.simulated_runs import World
from deadheat.core.measures import Analysis
from deadheat.report.tables.overall import overall_table
from deadheat.report.text.answer import headline
from deadheat.report.text.methods import methods
from deadheat.report.text.overall import overall_conditions, overall_finding, overall_sentences
from deadheat.report.view import class_views
from deadheat.stats.analyse import analyse
from tests.stats.conftest import _evidence as evidence_of

CLEAR = World(instances=8, runs=2, gap=5)


def judged(*worlds, control=None):
    evidence = in_classes([world.evidence(seed) for seed, world in enumerate(worlds)])
    return analyse(evidence, Analysis("absolute", control=control))


def test_one_class_has_nothing_to_say():
    found = judged(CLEAR)
    assert overall_sentences(found) == overall_conditions(found) == []
    assert not overall_table(class_views(found)).rows


def test_a_winner_that_loses_a_class_is_said_to():
    found = judged(CLEAR, replace(CLEAR, instances=32, gap=-5))
    answer, strength, exception = overall_sentences(found)
    assert answer == "Over both classes together (40 instances), a1 beats a0."
    assert strength.startswith("A run of a1 is better than a run of a0 80% of the time")
    assert exception == "But a1 loses to a0 on c0, though it wins overall."
    assert "c1 has 32 of the 40 instances" in " ".join(overall_conditions(found))
    (row,) = overall_table(class_views(found)).rows
    assert row[:3] + row[4:] == ["a1", "a0", "A wins", "0.80", "1, 1"]


@pytest.mark.parametrize(
    ("changes", "control", "clause"),
    [
        ({}, None, "a0 beats the other 2 algorithms"),
        ({}, "a0", "a0 beats the other 2 algorithms"),
        ({}, "a1", "a1 beats a2; it loses to a0"),
        ({}, "a2", "a2 loses to a0 and a1"),
        ({"advantage": -5}, None, "a0 and a1 beat a2, with no winner among themselves"),
        ({"advantage": -5}, "a0", "a0 beats a2; it is undecided against a1"),
        ({"gap": 0}, None, "it is undecided between a0, a1 and a2"),
        ({"instances": 3}, None, "there are too few instances for a verdict, which needs 7"),
    ],
)
def test_the_finding_claims_only_what_was_tested(changes, control, clause):
    world = replace(CLEAR, algorithms=3, noise=0, **changes)
    assert overall_finding(judged(world, world, control=control)) == clause


def test_what_weakens_the_verdict_is_stated():
    conditions = " ".join(
        overall_conditions(judged(CLEAR, replace(CLEAR, algorithms=3, repeats=5)))
    )
    assert "It leaves out a2, which did not run in every class." in conditions
    assert "only the configurations that were run" in conditions


def test_a_winner_with_the_worse_mean_in_most_classes_is_said_to_have_it():
    parts = [
        evidence_of({"odd": [[1, 1, 1, 1, 500]] * 4, "even": [[2] * 5] * 4}, reference=1.0)
        for _ in range(2)
    ]
    found = analyse(in_classes(parts), Analysis())
    said = "By ranks odd beats even, yet it has the worse mean in c0 and c1."
    assert overall_sentences(found)[-1] == said


def test_the_methods_state_the_test_on_equally_many_runs_and_name_a_lone_instances_class():
    uneven = evidence_of({"a": [[1]] * 8, "b": [[2, 3]] * 8})
    views = class_views(
        analyse(in_classes([uneven, uneven.only(uneven.runs["class"][0], "i0")]), Analysis())
    )
    assert "only as many runs as both had" in methods(views, None)
    assert views[1].scope.endswith("of the class c1")
    assert "as both had" not in methods(class_views(judged(CLEAR)), None)


def test_a_headline_keeps_a_name_as_it_is_spelled():
    found = analyse(evidence_of({"sa": [[1]] * 8, "ga": [[1]] * 8}), Analysis(control="sa"))
    assert headline(class_views(found), None) == "sa is undecided against ga."
