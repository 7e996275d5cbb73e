"""The archive of a report from `deadheat compare`, as a folder."""

from dataclasses import replace
from pathlib import Path

from deadheat.commands.archive.author import AuthorsPaths
from deadheat.commands.archive.contents import Options
from deadheat.commands.archive.judging import stage_judging
from deadheat.commands.archive.readme import comparison_readme
from deadheat.commands.archive.staging import Staged
from deadheat.core.errors import DeadheatError
from deadheat.report.folder import MANIFEST, own_files
from deadheat.results.results import Results, load
from deadheat.running.cores import usable_cores
from deadheat.store.homes import experiment_files
from deadheat.store.layout import Layout, read_json


def stage_comparison(folder: Path, stage: Path, options: Options) -> Staged:
    """Write the report into `stage`, from the saved evidence. The logs stay behind."""
    if files := experiment_files(Layout(folder)):
        raise DeadheatError(f"{folder} holds an experiment's results. Name its file: {files[-1]}.")
    if options.add or options.without:
        raise DeadheatError("--add and --without are for an experiment. Leave them out.")
    results, author = load(folder), AuthorsPaths(Path.cwd(), [folder.absolute()])
    evidence, comparison = results.evidence, results.comparison
    Results(
        replace(evidence, reading=author.scrubbed(evidence.reading)),
        replace(comparison, reading=author.scrubbed(comparison.reading)),
        results.record,
    ).write_report(report := stage / "report", usable_cores())
    versions = read_json(folder / "protocol.json")["versions"]
    members = [report / name for name in (MANIFEST, *own_files(report))]
    # A part of an experiment was judged with a seed and scales that no option of compare gives.
    command, tables = ("", []) if results.record else stage_judging(evidence, comparison, stage)
    name = folder.resolve().name
    readme = comparison_readme(name, versions, command, comparison.left_out)
    return Staged(name, members + tables, readme, author)
