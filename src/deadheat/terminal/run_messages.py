"""A run's result in words, for the terminal."""

import math
import re

from deadheat.core.errors import DeadheatError
from deadheat.core.runs import Budget, Status
from deadheat.planning.runs import Run
from deadheat.running.contract import Rules
from deadheat.running.result import Result

_LINES_OF_AN_INVALID_RUN = 4
"""Its reason says what is wrong, whereas a crash may need a whole traceback."""


def describe_result(result: Result, rules: Rules, budget: Budget) -> str:
    parts = [f"{result.status} ({result.reason})" if result.reason else result.status]
    if result.solved_at < math.inf:
        answer = f" ({result.answer})" if result.answer else ""
        parts.append(f"solved{answer} after {result.solved_at:.3g} {budget.effort}")
    elif rules.objective == "time":
        parts.append("not solved")
    if result.trace.cost:
        checked = "checked" if result.checked else "unchecked"
        parts.append(f"cost {rules.sign * result.cost:.15g} ({checked})")
    parts.append(f"{result.cpu_seconds:.3g} CPU seconds")
    if result.restarts:
        parts.append(f"{result.restarts} restarts")
    return ", ".join(parts)


def describe_call(run: Run, result: Result) -> str:
    if result.command:
        return f"Command: {result.command}"
    return f"Instance {run.instance.path}, seed {run.seed}, parameters {run.configuration}"


def describe_failure(run: Run, result: Result, hides_results: bool = False) -> str:
    tail = result.output
    if result.status is Status.INVALID:
        tail = "\n".join(tail.splitlines()[-_LINES_OF_AN_INVALID_RUN:])
    output = f"End of its output:\n{tail}" if tail else "It printed nothing."
    if hides_results:  # they are on a test instance
        output = re.sub(
            r"(?m)^(?!.*\bline \d).*$", lambda line: re.sub(r"\d", "#", line[0]), output
        )
    status = f"On {run.instance.name} its status was {result.status}: {result.reason}."
    return "\n".join([status, describe_call(run, result), output])


def cause_of(result: Result) -> str:
    """What failures have in common if they are alike. An exit code needs the last line too."""
    if result.status is Status.CRASHED:
        return result.reason + result.output.strip().rpartition("\n")[2]
    return re.sub(r"\d[\d.]*", "#", result.reason)


def all_failed(count: int, run: Run, result: Result) -> DeadheatError:
    runs = f"each of its first {count} runs" if count > 1 else "its first run"
    return DeadheatError(
        f"it failed in {runs}, so the experiment stops here.\n{describe_failure(run, result)}"
    )
