"""The argument list of one start of a command. No shell ever sees it."""

import re

from deadheat.core.runs import Budget
from deadheat.core.seeds import derive_seed
from deadheat.running.contract import CommandSolver, Request, TargetRunner

PLACEHOLDER = re.compile(r"\{\{|\}\}|(?<!\$)\{([^\W\d][\w.-]*)\}")
"""Braces around anything but a name, and a shell's ${NAME}, are left as they are."""


def margin(budget: Budget) -> float:
    """What a command is not told of its budget, so that its last lines arrive in time."""
    if budget.effort == "work":
        return 0.0
    return min(0.01 + 0.02 * budget.amount, 0.2 * budget.amount)


def command_line(
    solver: CommandSolver, request: Request, seed: int, allowed: float, scratch: str = "."
) -> list[str]:
    """A word that names an inactive parameter is left out, with the lone option before it."""
    seconds = f"{allowed:.6f}".rstrip("0").rstrip(".")
    own = {
        "instance": request.instance,
        "seed": seed,
        "cpu_seconds": seconds,
        "work": int(allowed),
        "scratch": scratch,
    }
    configuration = request.configuration

    def fill(match: re.Match[str]) -> str:
        if (name := match[1]) in configuration:
            return solver.space.by_name[name].spell(configuration[name])
        return str(own[name]) if name else match[0][0]

    words: list[str] = []
    for previous, word in zip(("", *solver.words), solver.words, strict=False):
        if "{" not in word and "}" not in word:
            words.append(word)
        elif word == "{parameters}":
            words += solver.space.arguments(configuration)
        elif word == "{instance}":
            words += (request.instance, *request.arguments)
        elif all(
            name in own or name in configuration for name in PLACEHOLDER.findall(word) if name
        ):
            words.append(PLACEHOLDER.sub(fill, word))
        elif word.startswith("{") and previous.startswith("-") and "{" not in previous:
            words.pop()
    return words


def target_runner_line(solver: TargetRunner, request: Request, scratch: str = ".") -> list[str]:
    """Words that include {targetRunnerArgs} are a whole command line, as irace's targetCmdline.

    Runners name their scratch files by the ids, so runs that differ get ids that differ.
    """
    switches = solver.space.arguments(request.configuration)
    values = {
        "{configurationID}": str(derive_seed(solver.words, switches)),
        "{instanceID}": str(derive_seed(request.instance, request.arguments)),
        "{seed}": str(request.seed),
        "{instance}": request.instance,
    }
    template = [word.replace("{scratch}", scratch) for word in solver.words]
    if "{targetRunnerArgs}" not in template:
        return [*template, *values.values(), *request.arguments, *switches]
    words: list[str] = []
    for word in template:
        filled = PLACEHOLDER.sub(lambda match: values.get(match[0], match[0]), word)
        words += switches if word == "{targetRunnerArgs}" else [filled]
        words += request.arguments if "{instance}" in word else ()
    return words
