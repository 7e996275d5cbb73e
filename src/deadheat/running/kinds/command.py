"""A program that prints its improvements, as a solver."""

import re
import shlex
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Final

from deadheat.core.runs import Configuration
from deadheat.core.space import Space
from deadheat.running.commands.arguments import command_line, margin
from deadheat.running.commands.buffers import BufferCheck
from deadheat.running.commands.starts import CommandRun
from deadheat.running.contract import MakeRun, Request

if TYPE_CHECKING:
    from deadheat.running.equipment import Equipment


@dataclass(frozen=True)
class CommandSolver:
    """A command with placeholders. `exit_codes` are those that are no crash, each with the answer
    that it stands for, or None."""

    words: tuple[str, ...]
    directory: Path
    space: Space = field(default_factory=Space)
    pattern: re.Pattern[str] | None = None
    restart: bool = True
    parallel: bool | None = None
    exit_codes: dict[int, str | None] = field(default_factory=dict)
    deterministic: bool = False

    kind: Final = "command"
    obeys_budget = True

    def uses(self, placeholder: str) -> bool:
        return any(f"{{{placeholder}}}" in word for word in self.words)

    def given(self, configuration: Configuration) -> object:
        return self.space.arguments(configuration)

    def line_to_paste(self, request: Request, written_as: str) -> str:
        allowed = request.budget.amount - margin(request.budget)
        return shlex.join(command_line(self.words, self.space, request, request.seed, allowed))

    def remarks(self) -> list[str]:
        if self.uses("seed") or self.deterministic:
            return []
        return [
            'Its command has no "{seed}", so its runs are all alike or cannot be repeated. '
            "If they are all alike, say `deterministic: true`."
        ]

    def prepare(self, equipment: "Equipment") -> MakeRun:
        buffers = BufferCheck(self.pattern, equipment.rules.sign)
        return lambda request, output: CommandRun(self, request, equipment, output, buffers).make()
