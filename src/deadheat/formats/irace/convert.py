"""An experiment file that points at the files of an irace scenario, which stay as they are."""

import re
import textwrap
from pathlib import Path

from deadheat.formats.irace.convert_effort import effort_lines
from deadheat.formats.irace.convert_instances import class_lines
from deadheat.formats.irace.convert_runner import algorithm_lines, start_line
from deadheat.formats.irace.draft import Draft, quote
from deadheat.formats.irace.scenario import Scenario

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

{effort}
  repeats: 1  # with 5 or more, verdicts allow for the tuner's own luck
  # tuner: iterated-race  # irace's method, in place of the default

testing:
  runs: 5  # on each test instance

# Add a rival here, and it gets the same instances, seeds and allowance.
algorithms:
{algorithms}
"""
_WHY_NOT = {
    "parallel mpi loadBalancing batchmode sgeCluster": (
        "all cores are used unless deadheat run is given --cores, or a profile for a cluster"
    ),
    "logFile recoveryFile": "every run is kept under results/, and a stopped experiment resumes",
    "cappingType cappingAfterFirstTest boundType boundAsTimeout": "the tuner sets its own caps",
    "boundDigits": "the runner's bound has up to six decimals",
    "boundPar": "irace applies it only with capping",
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
    instances = class_lines(draft, directory)
    is_tested = any(line.startswith("test:") for line in instances)
    return _TEMPLATE.format(
        scenario=quote(draft.relative(scenario.file)),
        name=quote(
            re.sub(r"[^A-Za-z0-9]+", "-", draft.folder.resolve().name).strip("-") or "irace"
        ),
        seed=int(scenario.number("seed")) or 1,
        effort="\n".join(effort_lines(draft, bound)),
        algorithms=_indented(_algorithms(draft, directory, bound, is_tested), 1),
        instances=_indented(instances, 2),
    )


def _indented(lines: list[str], depth: int) -> str:
    return textwrap.indent("\n".join(lines), "  " * depth)


def _algorithms(draft: Draft, directory: Path, bound: float, is_tested: bool) -> list[str]:
    lines = algorithm_lines(draft, directory, bound)
    if (start := start_line(draft)) is None:
        return ["tuned:", _indented(lines, 1)]
    tuned = ["tuned:", _indented([*lines, f"{start}  # tried first"], 1)]
    if not is_tested:
        return tuned
    draft.notes.append("The first starting configuration is also tested untuned, as 'default'.")
    return [
        *tuned,
        "default:  # the first starting configuration, to show what tuning gains",
        _indented([*lines, start, "tuner: none"], 1),
    ]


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
