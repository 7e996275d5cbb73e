"""Reading an experiment file, and refusing a bad one before anything is run."""

import re
from pathlib import Path

from deadheat.core.errors import DeadheatError, located, suggest
from deadheat.core.runs import Budget
from deadheat.core.seeds import digest
from deadheat.experiment.instances import Given
from deadheat.experiment.model import Algorithm, Experiment, InstanceClass, Study
from deadheat.experiment.sources import Sources
from deadheat.parsing.analysis import build_analysis
from deadheat.parsing.schema import BudgetEntry, ExperimentFile
from deadheat.parsing.validation import validate
from deadheat.parsing.yaml_file import read_yaml
from deadheat.problems.catalog import PROBLEMS
from deadheat.problems.lookup import OPAQUE
from deadheat.resolving.algorithms import build_algorithm, build_tuner
from deadheat.resolving.archives import fetch_archive
from deadheat.resolving.context import Context, Folder, code_of
from deadheat.resolving.file_classes import build_file_class
from deadheat.resolving.generated_classes import build_generated_class
from deadheat.resolving.instance_files import InstanceFiles
from deadheat.resolving.studies import build_studies
from deadheat.running.contract import PythonSolver, Rules
from deadheat.store.layout import Layout
from deadheat.store.separation import check_separation

MAX_TEST_RUNS = 50_000_000
_FOLDER_NAME = re.compile(r"[^\s./{}\\-][^/{}\\\n]{0,99}")


def load_experiment(path: Path) -> Experiment:
    content = read_yaml(path)
    with located(path):
        file = validate(content)
        context = _context(file, Folder(path.parent.resolve()))
        with located("analysis.statistic"):
            analysis = build_analysis(file.analysis)
        algorithms = _algorithms(file, context)
        experiment = Experiment(
            name=file.name,
            file=path,
            seed=file.seed,
            problem=file.problem,
            rules=context.rules,
            classes=_classes(file, algorithms, context),
            algorithms=algorithms,
            studies=_studies(file, algorithms),
            tuning_runs=file.tuning.runs,
            repeats=file.tuning.repeats,
            test_runs=file.testing.runs,
            draw=file.testing.draw,
            analysis=analysis,
        )
        if (runs := experiment.planned_test_runs + experiment.planned_study_runs) > MAX_TEST_RUNS:
            raise DeadheatError(f"it plans {runs:,} test runs, and {MAX_TEST_RUNS:,} is the most.")
        check_separation(experiment.classes, context.layout, given_only=True)
    return experiment


def _context(file: ExperimentFile, folder: Folder) -> Context:
    if not _FOLDER_NAME.fullmatch(file.name):
        raise DeadheatError(f"name: {file.name!r} cannot name a folder. Use letters, digits and -.")
    Layout.of(file.name).check_format()
    with located("problem"):
        plugin = folder.plugin(file.problem)
        if not plugin and file.problem not in (known := [*PROBLEMS, OPAQUE]):
            raise DeadheatError(
                f"there is no problem {file.problem!r}. {suggest(file.problem, known)}"
            )
    if file.maximize and file.problem in PROBLEMS:
        raise DeadheatError(f"maximize: {file.problem} is minimised. Remove this key.")
    with located("budget"):
        rules = Rules(plugin or file.problem, _budget(file.budget), file.maximize)
    sources = code_of(plugin) if plugin else Sources()
    problem_digest = digest(plugin.name if plugin else file.problem, sources.digest, file.maximize)
    return Context(folder, Layout.of(file.name), file.seed, rules, sources, problem_digest)


def _budget(entry: BudgetEntry) -> Budget:
    if entry.cpu_seconds and not entry.work:
        return Budget("cpu_seconds", entry.cpu_seconds, entry.memory_mb, entry.wall_seconds)
    if entry.work and not entry.cpu_seconds:
        return Budget("work", entry.work, entry.memory_mb, entry.wall_seconds)
    raise DeadheatError("give it exactly one of cpu_seconds and work.")


def _algorithms(file: ExperimentFile, context: Context) -> tuple[Algorithm, ...]:
    if file.tuning.tuner:
        with located("tuning.tuner"):
            build_tuner(file.tuning.tuner, context.folder)
    algorithms = []
    for name, entry in file.algorithms.items():
        with located(f"algorithms.{name}"):
            _check_label(name)
            algorithms.append(build_algorithm(name, entry, file.tuning, context))
    return tuple(algorithms)


def _studies(file: ExperimentFile, algorithms: tuple[Algorithm, ...]) -> tuple[Study, ...]:
    studies: list[Study] = []
    for algorithm in algorithms:
        with located(f"algorithms.{algorithm.name}"):
            studies += build_studies(algorithm, file.algorithms[algorithm.name], file.seed)
    return tuple(studies)


def _classes(
    file: ExperimentFile, algorithms: tuple[Algorithm, ...], context: Context
) -> tuple[InstanceClass, ...]:
    files, classes = InstanceFiles(context), []
    tuned = next((algorithm.name for algorithm in algorithms if algorithm.tuner), None)
    for name, entry in file.classes.items():
        with located(f"classes.{name}"):
            _check_label(name)
            fetch_archive(entry, context.folder)
            if entry.generator:
                built = build_generated_class(name, entry, file.testing.draw, context)
            else:
                built = build_file_class(name, entry, file.testing.draw, files, context)
            if not len(built.test.members):
                raise DeadheatError("it has no test instance. Raise `test`.")
            if tuned and not len(built.train.members):
                raise DeadheatError(
                    f"it has no training instance to tune {tuned} on. Raise `train`."
                )
            _check_arguments_are_seen(built, algorithms, context)
            classes.append(built)
    files.remember()
    return tuple(classes)


def _check_arguments_are_seen(
    built: InstanceClass, algorithms: tuple[Algorithm, ...], context: Context
) -> None:
    """To a solver that gets only the file, instances that differ in arguments are one."""
    sets = [part.members for part in (built.train, built.test) if isinstance(part.members, Given)]
    if context.rules.problem == OPAQUE and any(i.arguments for s in sets for i in s.instances):
        for algorithm in algorithms:
            if isinstance(algorithm.solver, PythonSolver):
                raise DeadheatError(
                    f"its instances have arguments, which {algorithm.name} would not get. "
                    "Give it as a command."
                )


def _check_label(name: str) -> None:
    if not (name.strip() and name.isprintable() and len(name) <= 100):
        raise DeadheatError("a name needs 1 to 100 printable characters. Rename it.")
