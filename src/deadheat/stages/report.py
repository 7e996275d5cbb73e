"""The stage that publishes the report, its figures and its tables at their fixed paths."""

from pathlib import Path

from deadheat.core.files import write_file
from deadheat.planning.specs import Job, ReportSpec
from deadheat.report.forks import reporter
from deadheat.report.text.answer import verdict_text
from deadheat.results.record import build_record
from deadheat.results.saved import load_comparison, load_evidence, load_studies, publish


def run(job: Job, threads: int) -> list[Path]:
    """The stamp says which plan the fixed paths show, and holds the verdict for the terminal."""
    spec = job.spec
    assert isinstance(spec, ReportSpec)
    folder = spec.layout.analysis(spec.statistics)
    evidence, comparison = load_evidence(folder), load_comparison(folder)
    record = build_record(spec, comparison, load_studies(folder))
    for stamp in job.output.parent.glob(".stamp-*"):
        stamp.unlink()
    publish(job.output.parent, evidence, comparison, record, reporter(threads))
    verdict = verdict_text(comparison, record)
    write_file(job.output, verdict.encode())
    return []
