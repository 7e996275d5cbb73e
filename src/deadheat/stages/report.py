"""Publish the report, its figures and its tables at their fixed paths."""

from deadheat.core.files import write_file
from deadheat.planning.specs import ReportSpec
from deadheat.results.record import build_record
from deadheat.results.saved import load_comparison, load_evidence, load_studies, publish


def run(spec: ReportSpec, threads: int) -> None:
    """The stamp says which plan the fixed paths show, and holds the verdict for the terminal."""
    folder = spec.statistics.with_suffix("")
    evidence, comparison = load_evidence(folder), load_comparison(folder)
    record = build_record(spec, comparison, load_studies(folder))
    for stamp in spec.output.parent.glob(".stamp-*"):
        stamp.unlink()
    verdict = publish(spec.output.parent, evidence, comparison, record)
    write_file(spec.output, verdict.encode())
