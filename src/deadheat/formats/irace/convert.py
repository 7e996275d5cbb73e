"""An experiment file that points at the files of an irace scenario, which stay as they are."""

import re
import textwrap
from pathlib import Path

from deadheat.formats.irace.convert_instances import class_lines
from deadheat.formats.irace.convert_runner import algorithm_lines, start_line
from deadheat.formats.irace.draft import Draft, quote
from deadheat.formats.irace.scenario import Scenario

DEFAULT_CPU_SECONDS = 60
DEFAULT_RUNS = 1000

_TEMPLATE = """\
# Made from the irace scenario {scenario}. Paths are relative to this file.
#   deadheat check experiment.yaml    tries the runner once
#   deadheat run experiment.yaml      tunes, tests and writes the report

name: {name}
seed: {seed}
problem: opaque  # the cost is what the runner prints; lower is better

classes:
  instances:
{instances}

# The runner keeps its own time limit. State that limit here: runs are measured against it,
# and one that takes ten times as long, and 10 s more, is stopped.
budget: {{cpu_seconds: {cpu_seconds:.12g}}}

tuning:
  runs: {runs}
  repeats: 1  # with 5 or more, verdicts allow for the tuner's own luck
  # tuner: iterated-race  # irace's method, in place of the default

testing:
  runs: {test_runs}  # on each test instance

# Add a rival here, and it gets the same instances, seeds and number of tuning runs.
algorithms:
{algorithms}
"""
_WHY_NOT = {
    "parallel mpi loadBalancing batchmode sgeCluster": (
        "all cores are used unless deadheat run is given --cores, or a profile for a cluster"
    ),
    "logFile recoveryFile": "every run is kept under results/, and a stopped experiment resumes",
    "capping cappingType cappingAfterFirstTest boundType boundDigits boundPar boundAsTimeout": (
        "runs are never capped"
    ),
    "testNbElites testIterationElites": "the one configuration that a tuning chooses is tested",
    "targetRunnerRetries": "a run that fails counts as failed, and the tuning goes on",
    "debugLevel quiet": "deadheat replay shows any run's command and output",
    "testType firstTest eachTest blockSize confidence mu minNbSurvival nbIterations "
    "nbExperimentsPerIteration nbConfigurations nbCandidates sampleInstances softRestart "
    "softRestartThreshold elitist elitistNewInstances elitistLimit postselection "
    "budgetEstimation minMeasurableTime": "the tuner plans its own race",
}
_INSTEAD_OF_CODE = {
    "targetRunner": "Write a program ./target-runner that prints the cost.",
    "forbiddenExps": "Put its expressions under [forbidden] in the parameters file.",
    "repairConfiguration": "Forbid the configurations that it mends, or mend them in the runner.",
}


def convert(scenario: Path, folder: Path) -> Draft:
    """The files to write in `folder`, with a note on each thing that was left out or chosen."""
    draft = Draft(Scenario(scenario), folder)
    draft.files["experiment.yaml"] = _experiment(draft)
    draft.notes += _not_carried_over(draft.scenario)
    return draft


def _experiment(draft: Draft) -> str:
    scenario = draft.scenario
    directory = scenario.path("execDir") or scenario.folder
    bound = scenario.number("boundMax")
    return _TEMPLATE.format(
        scenario=quote(draft.relative(scenario.file)),
        name=quote(
            re.sub(r"[^A-Za-z0-9]+", "-", draft.folder.resolve().name).strip("-") or "irace"
        ),
        seed=int(scenario.number("seed")) or 1,
        cpu_seconds=_cpu_seconds(draft, bound),
        runs=_tuning_runs(draft, bound),
        test_runs=1 if scenario.number("deterministic") else 5,
        algorithms=_indented(_algorithms(draft, directory, bound), 1),
        instances=_indented(class_lines(draft, directory), 2),
    )


def _indented(lines: list[str], depth: int) -> str:
    return textwrap.indent("\n".join(lines), "  " * depth)


def _algorithms(draft: Draft, directory: Path, bound: float) -> list[str]:
    lines = algorithm_lines(draft, directory, bound)
    if (start := start_line(draft)) is None:
        return ["tuned:", _indented(lines, 1)]
    draft.notes.append("The first starting configuration is also tested untuned, as 'default'.")
    return [
        "tuned:",
        _indented([*lines, f"{start}  # tried first"], 1),
        "default:  # the first starting configuration, to show what tuning gains",
        _indented([*lines, start, "tuner: none"], 1),
    ]


def _cpu_seconds(draft: Draft, bound: float) -> float:
    timeout = draft.scenario.number("targetRunnerTimeout")
    seconds = bound or timeout or DEFAULT_CPU_SECONDS
    origin = "boundMax" if bound else "targetRunnerTimeout" if timeout else "a guess"
    draft.notes.append(
        f"The budget of {seconds:g} CPU seconds a run is {origin}. Set it to the limit that your "
        f"runner keeps: a run is stopped only after {10 * seconds + 10:g} s."
    )
    if bound and timeout:
        draft.notes.append("targetRunnerTimeout: not carried over; that backstop takes its place.")
    return seconds


def _tuning_runs(draft: Draft, bound: float) -> int:
    scenario = draft.scenario
    runs = int(max(scenario.number("maxExperiments"), scenario.number("minExperiments")))
    total = scenario.number("maxTime")
    if not runs:
        runs = max(1, int(total / bound)) if total and bound else DEFAULT_RUNS
        origin = "maxTime / boundMax" if total and bound else "a guess"
        draft.notes.append(f"The tuning's {runs} runs are {origin}. Set tuning.runs as you need.")
    if total:
        draft.notes.append("maxTime: not carried over; a tuning's allowance is a number of runs.")
    return runs


def _not_carried_over(scenario: Scenario) -> list[str]:
    reasons = {key: reason for keys, reason in _WHY_NOT.items() for key in keys.split()}
    settings: dict[str, list[str]] = {}
    for key, value in scenario.left.items():
        if value:
            settings.setdefault(reasons.get(key, "deadheat has no such setting"), []).append(key)
    notes = [f"{', '.join(keys)}: not carried over; {why}." for why, keys in settings.items()]
    return notes + [
        f"{key}: not carried over; it is R code ({place}), which is not run. "
        + _INSTEAD_OF_CODE.get(key, "Check what stands for it in experiment.yaml.")
        for key, place in scenario.code.items()
    ]
