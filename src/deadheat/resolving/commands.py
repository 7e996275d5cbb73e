"""A command solver or a target-runner from its entry, with all that can be checked beforehand."""

import os
import re
from pathlib import Path
from typing import get_args

from deadheat.core.errors import DeadheatError, Key, located, suggest
from deadheat.core.runs import Effort
from deadheat.core.space import Space
from deadheat.parsing.schema import AlgorithmEntry
from deadheat.resolving.context import Context
from deadheat.running.commands.arguments import PLACEHOLDER
from deadheat.running.kinds.command import CommandSolver
from deadheat.running.kinds.target_runner import TargetRunner

_EFFORTS = get_args(Effort)
_OWN_PLACEHOLDERS = ("instance", "seed", *_EFFORTS, "scratch", "parameters")


def build_command(entry: AlgorithmEntry, space: Space, context: Context) -> CommandSolver:
    assert entry.command
    directory = _directory(entry, context)
    with located(Key("pattern")):
        pattern = _pattern(entry.pattern) if entry.pattern else None
    with located(Key("command")):
        _check_placeholders(entry.command, space, context.budget.usual.effort)
    return CommandSolver(
        words=tuple(entry.command),
        directory=directory,
        space=space,
        pattern=pattern,
        restart=context.restarts(entry),
        parallel=entry.parallel,
        exit_codes=_exit_codes(entry),
        deterministic=entry.deterministic,
    )


def build_target_runner(entry: AlgorithmEntry, space: Space, context: Context) -> TargetRunner:
    """A runner whose files are found from the experiment's folder, as irace would find them."""
    assert entry.target_runner
    written = [entry.target_runner] if isinstance(entry.target_runner, str) else entry.target_runner
    paths = [context.folder.locate(word) for word in written]
    words = tuple(str(p) if os.path.isfile(p) else w for w, p in zip(written, paths, strict=True))
    with located(Key("target_runner")):
        if context.budget.usual.effort == "work":
            raise DeadheatError("a target-runner counts no work. Give the budget in cpu_seconds.")
    directory = _directory(entry, context)
    return TargetRunner(words, directory, space, entry.parallel, _exit_codes(entry))


def _exit_codes(entry: AlgorithmEntry) -> dict[int, str | None]:
    given = entry.exit_codes or []
    return dict(given) if isinstance(given, dict) else dict.fromkeys(given)


def _directory(entry: AlgorithmEntry, context: Context) -> Path:
    directory = context.folder.locate(entry.directory or ".")
    if not directory.is_dir():
        with located(Key("directory")):
            raise DeadheatError(f"there is no folder {directory}. Create it.")
    return directory


def _pattern(text: str) -> re.Pattern[str]:
    try:
        pattern = re.compile(re.sub(r"\(\?<(?=\w)", "(?P<", text))  # as other languages name groups
    except re.error as error:
        raise DeadheatError(f"{text!r} is no regular expression: {error}.") from None
    if pattern.groupindex.keys().isdisjoint(("cost", "solved")):
        raise DeadheatError(f"{text!r} has no group named cost. Try 'best (?P<cost>\\S+)'.")
    for name in pattern.groupindex:
        if name not in (known := ("cost", "work", "solution", "solved")):
            raise DeadheatError(f"the group {name!r} means nothing here. {suggest(name, known)}")
    return pattern


def _check_placeholders(words: list[str], space: Space, effort: str) -> None:
    known = [*_OWN_PLACEHOLDERS, "threads", *space.by_name]
    used = [name for word in words for name in PLACEHOLDER.findall(word) if name]
    for name in used:
        if name not in known:
            raise DeadheatError(
                f"{{{name}}} is no placeholder. {suggest(name, known)} For a brace, write it twice."
            )
        if name in _OWN_PLACEHOLDERS and name in space.by_name:
            raise DeadheatError(f"{{{name}}} is also a parameter. Rename the parameter.")
        if name in _EFFORTS and name != effort:
            raise DeadheatError(
                f"it uses {{{name}}}, but the budget is in {effort}. Use {{{effort}}}."
            )
    if any("{parameters}" in word and word != "{parameters}" for word in words):
        raise DeadheatError("{parameters} becomes several arguments. Make it a word of its own.")
    if "instance" not in used:
        raise DeadheatError('it does not tell the solver its instance. Add "{instance}".')
    parents = {name for parameter in space.parameters for name in parameter.parents}
    for name in [] if "parameters" in used else space.by_name:
        if name not in used and name not in parents:
            raise DeadheatError(f'it never passes {name}. Add "{{{name}}}" or "{{parameters}}".')
