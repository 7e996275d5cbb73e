"""Loading an experiment: parse it, resolve what it names, and refuse it if anything is amiss."""

import os
import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from deadheat.core.errors import DeadheatError, located, suggest
from deadheat.core.files import write_file
from deadheat.core.measures import Analysis
from deadheat.core.seeds import digest
from deadheat.experiment.code import Code
from deadheat.experiment.model import Algorithm, Experiment, Study
from deadheat.parsing.analysis import build_analysis
from deadheat.parsing.budgets import build_allowance, build_budget_rule, build_target
from deadheat.parsing.mapping import as_yaml
from deadheat.parsing.schema import ExperimentFile, check_label
from deadheat.parsing.validation import validate
from deadheat.parsing.yaml_file import parse_yaml, read_yaml
from deadheat.problems.catalog import PROBLEMS
from deadheat.problems.lookup import OPAQUE
from deadheat.resolving.algorithms import build_algorithm, build_tuner
from deadheat.resolving.classes import build_classes
from deadheat.resolving.code import code_of_plugin
from deadheat.resolving.context import Context, Folder
from deadheat.resolving.studies import build_studies
from deadheat.running.contract import Rules
from deadheat.stats.design import MOST_PAIRED_SETTINGS, check_size
from deadheat.store.homes import results_folders
from deadheat.store.layout import Layout
from deadheat.store.migration import migrate
from deadheat.store.tuned_on import check_separation

MAX_TEST_RUNS = 50_000_000
_FOLDER_NAME = re.compile(r"[^\s./{}\\-][^/{}\\\n]{0,99}")


def load_experiment(path: Path, dry_run: bool = False) -> Experiment:
    """The experiment in a file.

    A `dry_run` fetches and writes nothing. Otherwise an older results folder is upgraded.
    """
    content = read_yaml(path)
    with located(path):
        return resolve(validate(content), path, dry_run)


def load_mapping(
    given: Mapping[str, Any], dry_run: bool = False, from_yaml: bool = False
) -> Experiment:
    """The experiment in a dict. It is saved as a file among its results, for later commands."""
    if "name" not in given:
        raise DeadheatError("name: it is missing. Add it.")
    layout = _layout(str(given["name"]))
    path, way_back = layout.given / "experiment.yaml", os.path.relpath(".", layout.given)
    placed = {**given, "folder": os.path.join(way_back, given.get("folder", "")).rstrip("/")}  # noqa: PTH118
    text = as_yaml(placed, partial(_keep, layout, given.get("folder", ".")), from_yaml)
    experiment = resolve(validate(parse_yaml(text)), path, dry_run)
    if not dry_run:
        write_file(path, text.encode())
    return experiment


def _keep(layout: Layout, folder: str, thing: object) -> str:
    from deadheat.store.objects import keep_object  # which needs cloudpickle

    return os.path.relpath(keep_object(thing, layout.given), folder)


def resolve(file: ExperimentFile, path: Path, dry_run: bool) -> Experiment:
    """The experiment of a checked file. `path` is where that is, or would be."""
    home = (
        Path(os.path.normpath(path.absolute().parent / file.folder)) if file.folder else path.parent
    )
    context = _context(file, Folder(home.resolve()), dry_run)
    with located("analysis.statistic"):
        analysis = build_analysis(file.analysis)
    with located("tuning"):
        allowance = build_allowance(file.tuning, context.budget.usual.effort)
    algorithms = _algorithms(file, context)
    _check_analysis(analysis, file)
    experiment = Experiment(
        name=file.name,
        file=path,
        folder=context.folder.path,
        seed=file.seed,
        problem=context.folder.label(file.problem),
        problem_code=context.problem_code,
        rules=context.rules,
        classes=build_classes(file, algorithms, context),
        algorithms=algorithms,
        studies=_studies(file, algorithms),
        allowance=allowance,
        repeats=file.tuning.repeats,
        test_runs=file.testing.runs,
        draw=file.testing.draw,
        analysis=analysis,
    )
    _check_size(experiment)
    homes = results_folders(context.layout, experiment.folder)
    check_separation(experiment.classes, homes, given_only=True)
    return experiment


def _check_analysis(analysis: Analysis, file: ExperimentFile) -> None:
    if len(analysis.targets) < len(file.analysis.targets):
        raise DeadheatError(
            "analysis.targets: one is listed twice. Remove it, and write 0.05 rather than 0,05."
        )
    if analysis.targets and file.objective == "time":
        raise DeadheatError(
            "analysis.targets: under `objective: time` a run ends at its one `target`. "
            "Remove either key."
        )
    for key, errors in (("targets", analysis.targets), ("target", [analysis.target or 0])):
        if analysis.error == "differential" and (most := max(errors, default=0)) >= 1:
            raise DeadheatError(
                f"analysis.{key}: {most:g} means {100 * most:g}%, and no solution has a "
                f"differential error above 100%. For {most:g}%, write {most:g}% or {most / 100:g}."
            )
    if (control := analysis.control) is not None and control not in file.algorithms:
        raise DeadheatError(
            f"analysis.control: there is no algorithm {control!r}. "
            f"{suggest(control, file.algorithms)}"
        )


def _layout(name: str) -> Layout:
    if not _FOLDER_NAME.fullmatch(name):
        raise DeadheatError(f"name: {name!r} cannot name a folder. Use letters, digits and -.")
    Layout.of(name).check_format()
    return Layout.of(name)


def _context(file: ExperimentFile, folder: Folder, dry_run: bool) -> Context:
    layout = _layout(file.name)
    if not dry_run:
        migrate(layout)
    with located("problem"):
        plugin = folder.plugin(file.problem)
        if not plugin and file.problem not in (known := [*PROBLEMS, OPAQUE]):
            raise DeadheatError(
                f"there is no problem {file.problem!r}. {suggest(file.problem, known)}"
            )
    if file.maximize and file.problem in PROBLEMS:
        raise DeadheatError(f"maximize: {file.problem} is minimised. Remove this key.")
    with located("budget"):
        budget = build_budget_rule(file.budget)
    with located("analysis.target"):
        budget = replace(budget, target=build_target(file))
    rules = Rules(plugin or file.problem, file.maximize, file.objective)
    code = code_of_plugin(plugin, layout) if plugin else Code(digest([]))
    key = digest(plugin.name if plugin else file.problem, code.version, file.maximize)
    return Context(folder, layout, file.seed, rules, budget, budget, code, key, dry_run)


def _check_size(experiment: Experiment) -> None:
    """Refuse now whatever the statistics would refuse after all the runs."""
    if (runs := experiment.planned_test_runs + experiment.planned_study_runs) > MAX_TEST_RUNS:
        raise DeadheatError(f"it plans {runs:,} test runs, and {MAX_TEST_RUNS:,} is the most.")
    sweeps = [study for study in experiment.studies if study.description.kind == "sweep"]
    alpha, control = experiment.analysis.alpha, experiment.analysis.control
    compared = [("algorithms", len(experiment.algorithms))] + [
        (f"algorithms.{study.algorithm.name}.sweep", min(len(study.settings), MOST_PAIRED_SETTINGS))
        for study in sweeps
    ]
    for key, entrants in compared:
        runs = entrants * experiment.repeats * experiment.test_runs
        has_control = key == "algorithms" and control is not None
        for each in experiment.tested_classes:
            with located(key):
                check_size(entrants, len(each.test.members), runs, alpha, has_control=has_control)


def _algorithms(file: ExperimentFile, context: Context) -> tuple[Algorithm, ...]:
    if file.tuning.tuner:
        with located("tuning.tuner"):
            build_tuner(file.tuning.tuner, context)
    algorithms = []
    for name, entry in file.algorithms.items():
        with located(f"algorithms.{name}"):
            check_label(name)
            algorithms.append(build_algorithm(name, entry, file.tuning, context))
    return tuple(algorithms)


def _studies(file: ExperimentFile, algorithms: tuple[Algorithm, ...]) -> tuple[Study, ...]:
    studies: list[Study] = []
    for algorithm in algorithms:
        with located(f"algorithms.{algorithm.name}"):
            studies += build_studies(algorithm, file.algorithms[algorithm.name], file.seed)
    return tuple(studies)
