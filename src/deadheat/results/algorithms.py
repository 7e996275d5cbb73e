"""How an experiment's algorithms and their configurations are put to a reader."""

import shlex
from dataclasses import replace
from typing import Literal

from deadheat.core.provenance import AlgorithmDescription
from deadheat.core.runs import Configuration
from deadheat.experiment.model import Algorithm
from deadheat.running.arguments import command_line, margin, target_runner_line
from deadheat.running.contract import (
    BuiltInSolver,
    CommandSolver,
    PythonSolver,
    Request,
    Rules,
    TargetRunner,
)

_KINDS: dict[type, Literal["built-in", "python", "command", "target-runner"]] = {
    BuiltInSolver: "built-in",
    PythonSolver: "python",
    CommandSolver: "command",
    TargetRunner: "target-runner",
}


def describe_algorithm(algorithm: Algorithm) -> AlgorithmDescription:
    solver = algorithm.solver
    return AlgorithmDescription(
        name=algorithm.name,
        kind=_KINDS[type(solver)],
        solver=algorithm.written_as,
        tuner=algorithm.tuner.name if algorithm.tuner else "none",
        restart=getattr(solver, "restart", isinstance(solver, BuiltInSolver)),
        space={
            each.name: f"{each.domain}, when {each.when.text}" if each.when else str(each.domain)
            for each in algorithm.space.parameters
        },
        knowledge=algorithm.knowledge,
        digest=algorithm.run_digest,
    )


def line_to_paste(algorithm: Algorithm, configuration: Configuration, rules: Rules) -> str:
    """With INSTANCE where the user's file goes. A Python solver's is a call."""
    solver, budget = algorithm.solver, rules.budget
    request = Request(0, configuration, "INSTANCE", 1)
    if isinstance(solver, PythonSolver):
        return f"{solver.function.name}(instance, {configuration!r}, rng, run)"
    if isinstance(solver, CommandSolver):
        return shlex.join(command_line(solver, request, 1, budget.amount - margin(budget)))
    if isinstance(solver, TargetRunner):
        as_written = replace(solver, words=tuple(shlex.split(algorithm.written_as)))
        return shlex.join(target_runner_line(as_written, request))
    words = ["deadheat", "solve", "--problem", str(rules.problem), "--solver", solver.name]
    words += [f"--{budget.effort.replace('_', '-')}", f"{budget.amount:.15g}", "--seed", "1"]
    for name, value in configuration.items():
        words += ["--set", f"{name}={algorithm.space.by_name[name].spell(value)}"]
    return shlex.join([*words, "INSTANCE"])
