"""A scenario's target-runner, parameters and starting configurations as an algorithm."""

import os
from pathlib import Path

from deadheat.core.errors import DeadheatError, located
from deadheat.formats.irace.draft import Draft, quote, quote_list
from deadheat.formats.irace.forbidden import read_forbidden
from deadheat.formats.irace.lines import read_lines, split_words
from deadheat.formats.irace.parameters import read_parameters

_USUAL_LINE = "{configurationID} {instanceID} {seed} {instance} {bound} {targetRunnerArgs}"
_PARALLEL = ("parallel", "mpi", "batchmode", "sgeCluster")


def algorithm_lines(draft: Draft, directory: Path, bound: float) -> list[str]:
    scenario = draft.scenario
    _refuse_other_protocols(draft)
    runner = scenario.path("targetRunner") or scenario.folder / "target-runner"
    words = _runner_words(draft, runner, bound)
    lines = [f"target_runner: {quote_list(words) if words[1:] else quote(words[0])}"]
    if draft.relative(directory) != ".":
        lines.append(f"directory: {draft.refer(directory)}  # where the runner is started")
    if scenario.left.get("parallel") == "1":
        del scenario.left["parallel"]
    if all(scenario.left.get(key, "") in ("", "0") for key in _PARALLEL):
        lines.append("parallel: false  # as in the scenario; remove it to use all cores")
        draft.notes.append(
            "The scenario has no `parallel`, so runs are made one at a time. Remove `parallel: "
            "false` if the runner shares nothing but files, which deadheat keeps apart."
        )
    if scenario.number("deterministic"):
        lines.append("deterministic: true  # no run is made again for another seed")
    return lines + _space_lines(draft)


def start_line(draft: Draft) -> str | None:
    path = draft.scenario.path("configurationsFile")
    if path is None or (path.is_file() and len(list(read_lines(path))) < 2):
        return None
    return f"start: {draft.refer(path)}"


def _refuse_other_protocols(draft: Draft) -> None:
    """Left out, these would make us take something else for the cost."""
    scenario = draft.scenario
    if scenario.text("targetEvaluator") or "targetEvaluator" in scenario.code:
        raise DeadheatError(
            f"{scenario.file}: a targetEvaluator is not supported. Have the target-runner print "
            "the cost itself, and remove the setting."
        )
    if scenario.number("aclib"):
        raise DeadheatError(
            f"{scenario.file}: aclib's wrappers are not supported. Call the wrapper from a "
            "target-runner that prints the cost, and remove the setting."
        )


def _runner_words(draft: Draft, runner: Path, bound: float) -> list[str]:
    scenario = draft.scenario
    draft.expect(runner)
    line = scenario.text("targetCmdline") or _USUAL_LINE
    if around := scenario.text("targetRunnerLauncherArgs"):  # irace 3.5
        line = around.replace("{targetRunnerArgs}", line)
    launcher = scenario.text("targetRunnerLauncher")
    if not launcher or "{targetRunner}" not in line:
        line = "{targetRunner} " + line
    if not launcher and runner.is_file() and not os.access(runner, os.X_OK):
        draft.notes.append(f"{draft.relative(runner)} is not executable. Mend it with chmod +x.")
    if launcher and (scenario.folder / launcher).is_file() and not Path(launcher).is_absolute():
        launcher = _program(draft, scenario.folder / launcher)
    with located(f"{scenario.file}: targetCmdline"):
        words = split_words(line if bound else line.replace("{bound}", ""))
    usual = _USUAL_LINE.replace("{bound}", "").split()
    if words[-len(usual) :] == usual:
        del words[-len(usual) :]
    words = [word.replace("{targetRunner}", _program(draft, runner)) for word in words]
    return [launcher, *words] if launcher else words


def _program(draft: Draft, path: Path) -> str:
    """A bare name would be looked for on the PATH."""
    name = draft.relative(path)
    return name if name.startswith("../") else f"./{name}"


def _space_lines(draft: Draft) -> list[str]:
    scenario = draft.scenario
    parameters = scenario.path("parameterFile") or scenario.folder / "parameters.txt"
    read_parameters(parameters)
    lines = [f"space: {draft.refer(parameters)}"]
    if digits := scenario.number("digits"):
        lines.append(f"digits: {digits:g}  # decimals of real parameters")
    if forbidden := scenario.path("forbiddenFile"):
        if forbidden.is_file():
            read_forbidden(forbidden)
        lines.append(f"forbidden: {draft.refer(forbidden)}")
    return lines
