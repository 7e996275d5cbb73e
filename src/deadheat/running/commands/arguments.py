"""The argument list of one start of a command. No shell ever sees it."""

import re
from collections.abc import Sequence

from deadheat.core.runs import Budget
from deadheat.core.space import Space
from deadheat.running.contract import Request

PLACEHOLDER = re.compile(r"\{\{|\}\}|(?<!\$)\{([^\W\d][\w.-]*)\}")
"""Braces around anything but a name, and a shell's ${NAME}, are left as they are."""


def margin(budget: Budget) -> float:
    """What a command is not told of its budget, so that its last lines arrive in time."""
    if budget.effort == "work":
        return 0.0
    return min(0.01 + 0.02 * budget.amount, 0.2 * budget.amount)


def command_line(
    template: Sequence[str],
    space: Space,
    request: Request,
    seed: int,
    allowed: float,
    scratch: str = ".",
) -> list[str]:
    """A word that names an inactive parameter is left out, with the lone option before it."""
    own = {
        "instance": request.instance,
        "seed": seed,
        "cpu_seconds": in_decimals(allowed),
        "elapsed_seconds": in_decimals(allowed),
        "threads": request.budget.threads,
        "work": int(allowed),
        "scratch": scratch,
    }
    configuration = request.configuration

    def fill(match: re.Match[str]) -> str:
        if (name := match[1]) in configuration:
            return space.by_name[name].spell(configuration[name])
        return str(own[name]) if name else match[0][0]

    words: list[str] = []
    for previous, word in zip(("", *template), template, strict=False):
        if "{" not in word and "}" not in word:
            words.append(word)
        elif word == "{parameters}":
            words += space.arguments(configuration)
        elif word == "{instance}":
            words += (request.instance, *request.arguments)
        elif all(
            name in own or name in configuration for name in PLACEHOLDER.findall(word) if name
        ):
            words.append(PLACEHOLDER.sub(fill, word))
        elif word.startswith("{") and previous.startswith("-") and "{" not in previous:
            words.pop()
    return words


def in_decimals(amount: float) -> str:
    """Many a solver's parser stops at the "e" of 1e-05."""
    return f"{amount:.6f}".rstrip("0").rstrip(".")
