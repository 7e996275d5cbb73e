"""An algorithm from its entry: its solver, space and tuner, and the digest of its runs."""

import shlex
from pathlib import Path

import numpy as np

from deadheat.core.errors import DeadheatError, Key, located, suggest
from deadheat.core.runs import Configuration
from deadheat.core.seeds import digest
from deadheat.core.space import Space
from deadheat.experiment.model import Algorithm, Tuner
from deadheat.experiment.sources import Sources
from deadheat.parsing.schema import AlgorithmEntry, TuningEntry
from deadheat.resolving.built_in import Preparation, find_built_in
from deadheat.resolving.commands import build_command, build_target_runner
from deadheat.resolving.context import Context, Folder, code_of
from deadheat.resolving.dependencies import command_files
from deadheat.resolving.imports import own_code
from deadheat.resolving.spaces import build_space, build_start
from deadheat.running.contract import BuiltInSolver, PythonSolver, Solver
from deadheat.solvers.catalog import BuiltIn, source_files
from deadheat.tuning import catalog as tuners
from deadheat.tuning.sampling import sample

RUNNING_VERSION = 1
"""Raise it when a change to how runs are timed or judged makes cached ones incomparable."""

_KEYS_ONLY_FOR = {
    "pattern": ("command",),
    "directory": ("command", "target_runner"),
    "restart": ("command", "solver"),
}


def build_algorithm(
    name: str, entry: AlgorithmEntry, tuning: TuningEntry, context: Context
) -> Algorithm:
    _check_keys(entry)
    with located(Key("solver")):
        built_in = _built_in(entry, context)
    space = build_space(entry, built_in, context.folder)
    with located(Key("space")):
        sample(space, np.random.default_rng(0))
    start = build_start(entry, space, built_in, context.folder)
    solver, written_as, sources, settings = _solver(entry, built_in, space, context)
    with located(Key("sources")):
        sources += Sources.of(
            file for each in entry.sources for file in context.folder.expand(each)
        )
    with located(Key("tuner")):
        tuner = build_tuner(entry.tuner or tuning.tuner or tuners.DEFAULT_TUNER, context.folder)
    if not space.free:
        tuner = None
    elif tuner is None and not start:
        raise DeadheatError("it is not tuned, so it needs values. Give them under `start`.")
    elif tuner and not tuning.runs:
        raise DeadheatError(
            "it has a space to tune, but tuning.runs is 0. "
            "Add `tuning: {runs: 500}`, or `tuner: none` to run it as it is."
        )
    budget = context.rules.budget  # its wall_seconds matters to runs that time out, and no others
    shared = RUNNING_VERSION, context.problem_digest, budget.effort, budget.amount, budget.memory_mb
    return Algorithm(
        name=name,
        written_as=written_as,
        solver=solver,
        sources=sources + context.problem_sources,
        run_digest=digest(shared, settings, sources.digest),
        space=space,
        start=start,
        tuner=tuner,
        knowledge=_knowledge(entry, built_in, space, start if tuner else start[:1]),
    )


def build_tuner(written: str, folder: Folder) -> Tuner | None:
    if plugin := folder.plugin(written):
        return Tuner(written, plugin, code_of(plugin))
    if written not in tuners.TUNERS:
        raise DeadheatError(f"there is no tuner {written!r}. {suggest(written, tuners.TUNERS)}")
    if written == "none":
        return None
    maker, here = tuners.TUNERS[written], Path(tuners.__file__).parent
    module = here.joinpath(*maker.partition(":")[0].split(".")[2:]).with_suffix(".py")
    return Tuner(written, maker, Sources.of(own_code(module) + own_code(here / "loop.py")))


def _check_keys(entry: AlgorithmEntry) -> None:
    kinds = [key for key in ("solver", "command", "target_runner") if getattr(entry, key)]
    if len(kinds) != 1:
        raise DeadheatError("give it exactly one of solver, command and target_runner.")
    for key, allowed in _KEYS_ONLY_FOR.items():
        if getattr(entry, key) is not None and kinds[0] not in allowed:
            raise DeadheatError(f"`{key}` has no meaning with `{kinds[0]}`. Remove it.")


def _built_in(entry: AlgorithmEntry, context: Context) -> BuiltIn | None:
    if entry.solver is None or context.folder.plugin(entry.solver):
        return None
    return find_built_in(entry.solver, context.rules.problem)


def _solver(
    entry: AlgorithmEntry, built_in: BuiltIn | None, space: Space, context: Context
) -> tuple[Solver, str, Sources, object]:
    """The solver, as it was written, its files, and its other settings that decide a run."""
    if built_in:
        problem, name = str(context.rules.problem), built_in.name
        sources = Sources.of(source_files(problem, name))
        return (
            BuiltInSolver(name, Preparation(problem, name)),
            name,
            sources,
            (name, built_in.defaults),
        )
    if entry.solver:
        plugin = context.folder.plugin(entry.solver)
        assert plugin
        python = PythonSolver(plugin, entry.restart is not False)
        return python, entry.solver, code_of(plugin), (plugin.name, python.restart)
    solver = (build_command if entry.command else build_target_runner)(entry, space, context)
    written = entry.command or entry.target_runner or ""
    settings = (
        bool(entry.command),
        written,
        entry.directory,
        entry.pattern,
        entry.restart is not False,
    )
    sources = Sources.of(command_files(solver.words, solver.directory))
    return solver, shlex.join([written] if isinstance(written, str) else written), sources, settings


def _knowledge(
    entry: AlgorithmEntry, built_in: BuiltIn | None, space: Space, start: tuple[Configuration, ...]
) -> tuple[str, ...]:
    narrowed = entry.space if built_in and not isinstance(entry.space, str) else {}
    phrases = [f"{name} narrowed to {space.by_name[name].domain}" for name in narrowed]
    phrases += [f"{name} fixed at {typed.text}" for name, typed in entry.fixed.items()]
    phrases += [f"forbidden: {rule.text}" for rule in space.forbidden]
    for configuration in start if space.free else ():
        if built_in and configuration.items() <= built_in.defaults.items():
            phrases.append("starts from its defaults")
        else:
            values = (f"{name}={space.by_name[name].spell(v)}" for name, v in configuration.items())
            phrases.append(f"starts from {', '.join(values)}")
    return tuple(phrases)
