"""What the report says of pilots, earlier versions and instances that come in sequence."""

from dataclasses import replace

import numpy as np
import pytest

from deadheat.core.measures import Analysis
from deadheat.core.provenance import PILOT_NOTICE, VersionDescription
from deadheat.report.figures.pictures import drawing
from deadheat.report.text.answer import setting, verdict_text
from deadheat.report.text.methods import methods
from deadheat.report.view import class_views
from deadheat.report.write import report_files
from deadheat.stats.analyse import analyse
from tests.report import synthetic
from tests.report.reading import Page


@pytest.fixture(scope="module")
def found():
    return synthetic.evidence({"a": (50, 1), "b": (200, 10)}, repeats=5)


@pytest.fixture(scope="module")
def comparison(found):
    return analyse(found, Analysis())


def record_of(found, pilot=False, **description):
    record = synthetic.record(found)
    classes = tuple(replace(each, **description) for each in record.provenance.classes)
    return replace(record, provenance=replace(record.provenance, classes=classes, pilot=pilot))


@pytest.mark.slow
def test_every_piece_of_a_pilot_says_that_it_is_no_evidence(found, comparison):
    record = record_of(found, pilot=True, test=0)
    files = report_files(comparison, record)
    for name, content in files.items():
        if name.endswith((".tex", ".html")) or (name.endswith(".csv") and content.count(b"\n") > 1):
            assert PILOT_NOTICE in content.decode(), name
    assert methods(class_views(comparison, record), record.provenance).startswith(PILOT_NOTICE)
    assert verdict_text(comparison, record).startswith("Pilot, no evidence: a beats b.")
    text = Page(files["report.html"].decode()).text.lower()
    for phrase in ("no tuning saw", "test instance", "test error", "test run", "claimed here"):
        assert phrase not in text
    with drawing(class_views(comparison), record) as pictures:
        unmarked = list(pictures)
    assert np.all([each.png != files[f"figures/{each.file_name}.png"] for each in unmarked])


def test_earlier_versions_are_counted_and_go_with_the_claim(found, comparison):
    met = [
        ("a", "1", "compared"),
        ("b", "2", "compared"),
        ("a", "3", "earlier"),
        ("a", "4", "earlier"),
    ]
    record = record_of(found, versions=tuple(VersionDescription(*each, 12) for each in met))
    assert "2 earlier versions of a met" in verdict_text(comparison, record)
    paragraph = methods(class_views(comparison), record.provenance)
    assert "In all, 4 versions" in paragraph and "tuned on the test set" in paragraph


def test_an_ordered_split_narrows_the_claim(found, comparison):
    text = verdict_text(comparison, record_of(found, ordered=True))
    assert text.startswith("Tuned alike and on these later instances, a beats b.")
    assert "need not be independent" in text
    assert "independent" not in verdict_text(comparison, record_of(found))


def test_every_latex_table_carries_what_goes_with_the_claim(found, comparison):
    met = [
        ("a", "1", "compared", 12, 24),
        ("a", "2", "earlier", 12),
        ("b", "3", "studied earlier", 9),
    ]
    record = record_of(
        found, versions=tuple(VersionDescription(*each) for each in met), ordered=True
    )
    files = report_files(comparison, record)
    for name in ("tables/summary.tex", "tables/pairwise.tex", "tables/audit.tex", "report.html"):
        text = files[name].decode()
        assert "1 earlier version of a met" in text and "1 former study setting of b met" in text
        assert "a was also tested on 24 other instances" in text
    assert "add later files" in text and "testing.draw" not in text


def test_failures_outside_the_test_are_told_at_once(found, comparison):
    record = record_of(found)
    assert "No failed run was recorded." in verdict_text(comparison, record)
    record = record_of(found, failed_in_studies={"b": 60})
    first, *rest = record.provenance.tunings
    provenance = replace(record.provenance, tunings=(replace(first, failed=9), *rest))
    record = replace(record, provenance=provenance)
    told = "In tuning, 9 runs of a failed. In the studies, 60 runs of b failed."
    assert f"No test run failed. {told}" in verdict_text(comparison, record)
    assert told in methods(class_views(comparison, record), provenance)


@pytest.mark.parametrize(("problem", "kind"), [("qap", "built-in"), ("own.py:problem", "python")])
def test_direction_and_early_stops_are_told_where_they_apply(found, comparison, problem, kind):
    record = record_of(found)
    algorithms = tuple(replace(each, kind=kind) for each in record.provenance.algorithms)
    provenance = replace(record.provenance, problem=problem, algorithms=algorithms)
    views = class_views(comparison, replace(record, provenance=provenance))
    for text in (setting(views), methods(views, provenance)):
        assert ("values are minimised" in text) == (problem != "qap")
    assert ("a cost that nothing can beat" in methods(views, provenance)) == (kind == "built-in")
