"""The sentences and tables of the parameter studies."""

import json

from deadheat.core.provenance import Provenance, StudyDescription
from deadheat.report import ablation
from deadheat.report.study_view import StudyView
from deadheat.report.tables.table import UNKNOWN, Table
from deadheat.report.view import Row, loser
from deadheat.report.wording import count, listed
from deadheat.stats.design import instances_needed, runs_needed

_LONGEST_SETTING = 70
"""A longer configuration is shown by its number in tables/robustness.csv."""


def title(study: StudyDescription) -> str:
    what = f"Sweep of {study.parameter} in" if study.kind == "sweep" else f"{study.kind.title()} of"
    return f"{what} {study.algorithm}"


def warning(provenance: Provenance) -> str:
    if provenance.pilot:
        return "The studies ran on training instances, so values may be chosen from them."
    return (
        "The studies ran on the test instances and have no part in the verdicts. Choosing a value "
        "from them is tuning on the test set: choose from a pilot instead."
    )


def design(study: StudyDescription, provenance: Provenance) -> str:
    """For the methods."""
    many = len(study.settings)
    if study.kind == "ablation":
        return (
            f"In an ablation (Fawcett and Hoos, 2016), we changed the start of {study.algorithm} "
            "into its tuned values one parameter at a time, choosing each step on the training "
            f"instances{' and measuring it on the test instances' * (not provenance.pilot)}."
        )
    if study.kind == "robustness":
        return f"We also ran {many:,} configurations of {study.algorithm}, sampled from its space."
    tuner = next(each.tuner for each in provenance.algorithms if each.name == study.algorithm)
    others = f"held at their {'given' if tuner == 'none' else 'tuned'} values"
    if study.retuned:
        others = "tuned again for each, with the same allowance"
    return (
        f"We also swept {study.parameter} in {study.algorithm} over {many} values, with any other "
        f"parameters {others}."
    )


def finding(study: StudyView) -> str:
    kinds = {"sweep": _sweep_finding, "robustness": _spread_finding, "ablation": ablation.finding}
    sentences = kinds[study.description.kind](study)
    if failed := sum(row.failed for row in study.settings):
        sentences.append(f"{failed:,} of {sum(row.runs for row in study.settings):,} runs failed.")
    if left_out := [row.setting for row in study.left_out]:
        sentences.append(f"Not run, for the tuned values rule it out: {listed(left_out)}.")
    return " ".join(sentences)


def _sweep_finding(study: StudyView) -> list[str]:
    measure, ranked = study.view.measure, study.ranked
    if not ranked:
        return []
    best, worst = (
        f"at {row.setting} ({measure.value(row.value)})" for row in (ranked[0], ranked[-1])
    )
    level = f"best {best} and worst {worst}"
    if ranked[0].value == ranked[-1].value:
        level = f"{measure.value(ranked[0].value)} at {listed((row.setting for row in ranked), 6)}"
    sentences = [
        f"The {measure.name} is {level}, against {measure.value(study.compared.value)} with "
        f"the {study.baseline} values."
    ]
    beaten = {loser(pair) for pair in study.pairs if pair.winner}
    if beaten:
        unbeaten = listed(value for value in study.paired_settings if value not in beaten) or "none"
        sentences.append(
            f"Of the {len(study.paired_settings)} values compared, unbeaten: {unbeaten}."
        )
    elif study.pairs:
        sentences.append(f"No value is shown to beat another{_shortfall(study)}.")
    return sentences


def _shortfall(study: StudyView) -> str:
    class_row, values = study.view.class_row, len(study.paired_settings)
    needs = runs_needed if class_row.unit == "runs" else instances_needed
    have, needed = getattr(class_row, class_row.unit), needs(values, study.view.comparison.alpha)
    if have >= needed:
        return ""
    return f": among {values}, that needs {needed} {class_row.unit}, not {have}"


def _spread_finding(study: StudyView) -> list[str]:
    measure = study.view.measure
    spread = next(study.rows(study.record.robustness_spread).itertuples())
    return [
        f"Over {count(spread.configurations, 'sampled configuration')}, the {measure.name} ranges "
        f"from {measure.span(spread.lowest, spread.highest)}; the median is "
        f"{measure.value(spread.median)} and the middle half lies from "
        f"{measure.span(spread.lower_quartile, spread.upper_quartile)}.",
        f"With the {study.baseline} values it is {measure.value(spread.compared)}, and "
        f"{spread.better or 'none'} of the sampled did better"
        f"{', perhaps by luck' * bool(spread.better)}.",
    ]


def table(study: StudyView) -> Table:
    view, description = study.view, study.description
    if description.kind == "ablation":
        return ablation.table(study, title(description))
    rows = [study.compared, *(study.settings if description.kind == "sweep" else study.ranked)]
    caption = f"{title(description)}: the {view.measure.name} {view.limit}, on {view.scope}."
    if not view.pilot:
        caption += " Choosing a setting from it is tuning on the test set."
    return Table.of(view.marked(caption), [_row(study, row) for row in rows])


def _row(study: StudyView, row: Row) -> dict[str, str]:
    view, is_paired = study.view, not row.compared and row.setting in study.paired_settings
    wins = sum(pair.winner == row.setting for pair in study.pairs)
    losses = sum(bool(pair.winner) and loser(pair) == row.setting for pair in study.pairs)
    return {
        "Setting": f"as {study.baseline}" if row.compared else _setting(study, row),
        **view.measure.cells(row),
        "Wins": str(wins) if is_paired else UNKNOWN,
        "Losses": str(losses) if is_paired else UNKNOWN,
        "Tuning runs": f"{row.tuning_runs:,}" if study.description.retuned else UNKNOWN,
        "Failed runs": f"{row.failed:,} of {row.runs:,}",
    }


def _setting(study: StudyView, row: Row) -> str:
    if study.description.kind == "sweep":
        return f"{study.description.parameter} = {row.setting}"
    values = json.loads(row.parameters)[0]
    text = ", ".join(f"{name}\u00a0=\u00a0{value}" for name, value in values.items())
    return f"{row.setting}: {text}" if len(text) <= _LONGEST_SETTING else str(row.setting)
