"""An algorithm's solver from its entry, with the settings and the code that decide its runs."""

import shlex
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from deadheat.core.errors import DeadheatError, Key, located
from deadheat.core.space import Space
from deadheat.core.used_files import is_utility
from deadheat.experiment.code import Code, DeclaredFile
from deadheat.parsing.schema import AlgorithmEntry
from deadheat.resolving.built_in import Preparation, version_of
from deadheat.resolving.code import code_of_plugin, declare
from deadheat.resolving.commands import build_command, build_target_runner
from deadheat.resolving.context import Context
from deadheat.resolving.meanings import meanings_of
from deadheat.resolving.programs import check_program, find_program
from deadheat.running.contract import Solver
from deadheat.running.kinds.built_in import BuiltInSolver
from deadheat.running.kinds.python import PythonSolver
from deadheat.solvers.catalog import BuiltIn
from deadheat.store.archived_code import archived_version
from deadheat.store.code_versions import current_version


class Resolved(NamedTuple):
    """A solver, as it was written, and what goes into its runs' keys."""

    solver: Solver
    written_as: str
    settings: tuple[object, ...]
    code: Code


def resolve_solver(
    entry: AlgorithmEntry, built_in: BuiltIn | None, space: Space, context: Context
) -> Resolved:
    with located(Key("sources")):
        sources = [declare(file) for each in entry.sources for file in context.folder.expand(each)]
    if built_in:
        resolved = _built_in(built_in, sources, context)
    elif entry.solver:
        resolved = _python(entry, space, sources, context)
    else:
        resolved = _program(entry, space, sources, context)
    if context.rules.objective != "time":
        return resolved
    return resolved._replace(settings=(*resolved.settings, context.rules.objective))


def _built_in(built_in: BuiltIn, sources: list[DeclaredFile], context: Context) -> Resolved:
    problem, name = str(context.rules.problem), built_in.name
    solver = BuiltInSolver(problem, name, Preparation(problem, name))
    settings = name, built_in.defaults, *(each.sha256 for each in sources)
    return Resolved(solver, name, settings, Code(version_of("solver", problem, name)))


def _python(
    entry: AlgorithmEntry, space: Space, sources: list[DeclaredFile], context: Context
) -> Resolved:
    assert entry.solver
    plugin = context.folder.plugin(entry.solver)
    assert plugin
    solver = PythonSolver(
        plugin, context.restarts(entry), entry.parallel, meanings_of(entry, space)
    )
    code = code_of_plugin(plugin, context.layout, entry.sources, sources)
    return Resolved(solver, context.folder.label(entry.solver), (plugin.name, solver.restart), code)


def _program(
    entry: AlgorithmEntry, space: Space, sources: list[DeclaredFile], context: Context
) -> Resolved:
    solver = (build_command if entry.command else build_target_runner)(entry, space, context)
    written = entry.command or entry.target_runner or ""
    written_as = shlex.join([written] if isinstance(written, str) else written)
    settings = (
        bool(entry.command),
        written,
        entry.directory,
        entry.pattern,
        entry.restart is not False,
    )
    codes = [sorted(solver.exit_codes.items())] if solver.exit_codes else []
    code = _code_of_program(entry, solver.words[0], solver.directory, written_as, sources, context)
    return Resolved(solver, written_as, (*settings, *codes), code)


def _code_of_program(
    entry: AlgorithmEntry,
    word: str,
    directory: Path,
    written_as: str,
    sources: list[DeclaredFile],
    context: Context,
) -> Code:
    """A program's version. The runs in an archive stand even where their program cannot start."""
    known = (written_as,), directory, (entry.directory, entry.sources)
    archived = archived_version(*known, sources, context.layout)
    if archived and archived.obstacle:
        return archived
    try:
        with located(Key("command" if entry.command else "target_runner")):
            check_program(word, directory if entry.command else context.folder.path)
    except DeadheatError as error:
        if archived:
            return replace(archived, obstacle=str(error))
        raise
    program = find_program(word, directory) or Path(word)
    own = [] if is_utility(str(program)) else [declare(program, "/" not in word)]
    return current_version(*known, [*own, *sources], context.layout)
