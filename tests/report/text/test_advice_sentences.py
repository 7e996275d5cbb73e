from dataclasses import replace

import numpy as np
import pytest

from deadheat.core.measures import Analysis
from deadheat.report.tables.advice import advice_table
from deadheat.report.text.advice import advice_sentences
from deadheat.report.view import class_views
from deadheat.stats.analyse import analyse
from tests.report import synthetic

CLOSE = {"far": (500, 90), "one": (500, 10), "two": (500, 10)}


def view_of(gaps=CLOSE, margin=None, pilot=False, logs=False, source=None, **design):
    evidence = synthetic.evidence(gaps, steps=2, **design)
    record = synthetic.record(evidence)
    classes = record.provenance.classes
    classes = tuple(replace(each, source=source or each.source) for each in classes)
    record = replace(record, provenance=replace(record.provenance, pilot=pilot, classes=classes))
    if logs:
        evidence = replace(evidence, runs=evidence.runs.assign(cpu_seconds=np.nan))
    comparison = analyse(evidence, Analysis(margin=margin), is_pilot=pilot)
    return class_views(comparison, None if logs else record)[0]


def test_the_main_sentence_gives_the_cheapest_design_for_the_leading_open_pair():
    view = view_of()
    row = next(view.rows(view.comparison.advice, plan="cheapest").itertuples())
    sentence = advice_sentences(view)[0]
    assert f"with {row.instances:,.0f} instances and {row.runs:.0f} run" in sentence
    assert all(word in sentence for word in ("one", "two", "CPU", "four times in five"))
    assert "far" not in sentence
    assert "analysis.margin" in advice_sentences(view)[1]


def test_a_decided_class_gets_no_advice():
    view = view_of({"far": (500, 90), "one": (500, 10)})
    assert advice_sentences(view) == advice_table(view).rows == []
    assert advice_table(view).why_empty.startswith("No pair is left undecided on 12 instances")


def test_a_margin_gets_a_design_of_its_own():
    view = view_of(margin=1e-4)
    assert "dead heat within the margin of 0.01 percentage points" in advice_sentences(view)[1]
    assert [row[2] for row in advice_table(view).rows] == ["a winner", "a dead heat"]


@pytest.mark.parametrize(
    ("source", "repeats", "way"),
    [
        ("drawn from the generator uniform", 1, "new instances (testing: {draw: 2}),"),
        ("drawn from the generator uniform", 5, "new instances and new tunings (another seed),"),
        ("the files *.dat", 1, "new instances,"),
    ],
)
def test_the_new_experiment_must_be_fresh(source, repeats, way):
    assert way in advice_sentences(view_of(source=source, repeats=repeats))[-1]


def test_a_pilot_covers_every_pair_and_admits_its_bias():
    view = view_of(pilot=True)
    assert len(advice_table(view).rows) == 3
    assert "instances that were tuned on" in advice_sentences(view)[-1]


def test_logs_without_times_are_costed_in_runs():
    view = view_of(logs=True)
    assert "runs in all" in advice_sentences(view)[0]
    assert "CPU hours" not in advice_table(view).headings


def test_too_little_data_is_said_to_be_so():
    assert "at least 4 instances" in advice_sentences(view_of(instances=3))[0]
