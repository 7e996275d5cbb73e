"""Tuning as a result of its own: the chosen configurations, published without a test."""

import shutil
from pathlib import Path

from deadheat.planning.specs import ChoicesSpec
from deadheat.report.choices import choices_files, choices_text
from deadheat.report.folder import replace_files
from deadheat.report.tables.csv import tuning_csv, tuning_table
from deadheat.results.extremes import tuning_extremes
from deadheat.results.saved import SAVED
from deadheat.results.tunings import ClassTunings
from deadheat.store.layout import TUNING_TABLE, TUNING_TEXT


def publish_choices(spec: ChoicesSpec) -> list[Path]:
    """Gives those of its files that a full report would leave as they are."""
    experiment, folder, extremes = spec.experiment, spec.layout.root, tuning_extremes(spec)
    tunings = [
        tuning
        for each, results in zip(experiment.classes, spec.results, strict=True)
        if not each.tuned_on
        for tuning in ClassTunings(spec, each, results.comparison, None, extremes).tunings()
    ]
    sizes = {each.name: len(each.train.members) for each in experiment.classes}
    text = choices_text(tunings, sizes)
    own = choices_files(experiment.name, tunings, sizes, experiment.rules.objective)
    own |= {TUNING_TABLE: tuning_table(tunings).to_parquet(), TUNING_TEXT: text.encode()}
    files = own | {"tables/tuning.csv": tuning_csv(tunings)}
    is_all = not experiment.tested_classes
    if is_all:  # an earlier version's results must not pass for this one's
        files["report.html"] = own["tuning.html"]
        shutil.rmtree(folder / SAVED, ignore_errors=True)
    table = folder / "tables" / "tuning.csv"
    if is_all or not table.exists() or table.read_bytes() != files["tables/tuning.csv"]:
        for stamp in folder.glob(".stamp-*"):
            stamp.unlink()
    replace_files(folder, files, keeps_others=not is_all)
    return [folder / name for name in (files if is_all else own)]
