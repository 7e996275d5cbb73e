"""irace's target-runner as a solver."""

import math
import shlex
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Final

from deadheat.core.runs import Configuration, Status
from deadheat.core.seeds import derive_seed
from deadheat.core.space import Space
from deadheat.running import fairness
from deadheat.running.claims import Claims
from deadheat.running.commands.arguments import PLACEHOLDER, in_decimals
from deadheat.running.commands.launcher import Launcher
from deadheat.running.contract import MakeRun, Request
from deadheat.running.limits import Limits
from deadheat.running.output import Output
from deadheat.running.result import Result

if TYPE_CHECKING:
    from deadheat.running.equipment import Equipment


@dataclass(frozen=True)
class TargetRunner:
    """A program that keeps its own limit, runs once, and prints its cost and perhaps its time."""

    words: tuple[str, ...]
    directory: Path
    space: Space = field(default_factory=Space)
    parallel: bool | None = None
    exit_codes: dict[int, str | None] = field(default_factory=dict)

    kind: Final = "target-runner"
    restart = False

    @property
    def obeys_budget(self) -> bool:
        return any("{bound}" in word for word in self.words)

    def given(self, configuration: Configuration) -> object:
        return self.space.arguments(configuration)

    def line_to_paste(self, request: Request, written_as: str) -> str:
        return shlex.join(replace(self, words=tuple(shlex.split(written_as))).line(request))

    def remarks(self) -> list[str]:
        return []

    def prepare(self, equipment: "Equipment") -> MakeRun:
        return partial(self._run, equipment)

    def ids(self, request: Request) -> tuple[str, str]:
        """Of the configuration and, as in irace, of the instance with its seed."""
        return (
            str(derive_seed(self.words, self.given(request.configuration))),
            str(derive_seed(request.instance, request.arguments, request.seed)),
        )

    def line(self, request: Request, scratch: str = ".") -> list[str]:
        """Words that include {targetRunnerArgs} are a whole line, as irace's targetCmdline."""
        switches, ids = self.space.arguments(request.configuration), self.ids(request)
        usual = dict(zip(("{configurationID}", "{instanceID}"), ids, strict=True))
        usual |= {"{seed}": str(request.seed), "{instance}": request.instance}
        values = usual | {"{bound}": in_decimals(request.budget.amount)}
        template = [
            word.replace("{scratch}", scratch).replace("{threads}", str(request.budget.threads))
            for word in self.words
        ]
        if "{targetRunnerArgs}" not in template:
            return [*template, *usual.values(), *request.arguments, *switches]
        words: list[str] = []
        for word in template:
            filled = PLACEHOLDER.sub(lambda match: values.get(match[0], match[0]), word)
            words += switches if word == "{targetRunnerArgs}" else [filled]
            words += request.arguments if "{instance}" in word else ()
        return words

    def _run(self, equipment: "Equipment", request: Request, output: Output) -> Result:
        launcher, result, budget = equipment.launcher, Result(), request.budget
        equipment.observer.reserve(" ".join(["ids", *self.ids(request)]))  # they name its files
        with launcher.scratch_folder(self.words) as scratch:
            launcher.start(words := self.line(request, scratch), self.directory, budget.threads)
            printed = _follow(launcher, Limits(budget), result, output)
        if launcher.exit_code and launcher.exit_code not in self.exit_codes:
            result.crash(launcher.exit_code)
        if result.status is Status.OK:
            fairness.note_first_start(budget, budget.amount, result)
            _take(read_numbers(printed, launcher.stderr), equipment, request, result)
        if result.status is not Status.OK or output.echo:
            result.command, result.output = shlex.join(words), output.tail
        return result


def _follow(launcher: Launcher, limits: Limits, result: Result, output: Output) -> bytes:
    printed = b""
    while launcher.exit_code is None and result.status is Status.OK:
        printed = printed[-4096:] + launcher.wait(0.02, output)
        if launcher.is_due_a_look and (breach := limits.breach(*launcher.look())):
            result.fail(*breach)
    printed += launcher.end(output)
    launcher.add_spending_to(result)
    return printed


def _take(numbers: list[float], equipment: "Equipment", request: Request, result: Result) -> None:
    budget, rules = request.budget, equipment.rules
    if not numbers:
        reason = "it printed neither `cost` nor `cost time`, as all its output or as its last line"
        result.fail(Status.NO_SOLUTION, reason)
        return
    if 0 < numbers[-1] < math.inf and (len(numbers) == 2 or rules.objective == "time"):
        result.reported_seconds = numbers[-1]
    if rules.objective == "time":  # as under irace's capping, the cost is the time to solve
        result.solved_at = numbers[0] if 0 <= numbers[0] < budget.amount else math.inf
        return
    claims, seconds = Claims(), getattr(result, budget.effort)
    if numbers[0] != math.inf and claims.improves(cost := rules.sign * numbers[0]):
        claims.improve(cost, min(seconds, budget.amount), math.nan)
    equipment.verifier.judge(claims, request, result)
    if not result.trace.cost:
        result.fail(Status.NO_SOLUTION, "the cost that it printed was infinite")


def read_numbers(stdout: bytes, stderr: bytes) -> list[float]:
    """The cost, and perhaps the time. irace takes the words of both streams, which must be one or
    two numbers. Where there is more, the last line must be."""
    last_line = (stdout.strip() or stderr.strip()).rpartition(b"\n")[2]
    for text in (stdout + b" " + stderr, stdout, last_line):
        try:
            if len(words := text.split()) in (1, 2):
                return [float(word) for word in words]
        except ValueError:
            continue
    return []
