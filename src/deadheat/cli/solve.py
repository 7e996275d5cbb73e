"""`deadheat solve`: one run of a built-in solver, printed as a command solver would."""

import argparse
import math
from pathlib import Path

from deadheat.core.errors import DeadheatError, located, suggest


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="the instance")
    parser.add_argument("--problem", required=True, help="such as qap")
    parser.add_argument("--solver", required=True, help="such as tabu")
    budget = parser.add_mutually_exclusive_group(required=True)
    budget.add_argument("--cpu-seconds", type=positive_number, metavar="SECONDS")
    budget.add_argument("--work", type=positive_number, help="a budget that repeats exactly")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--set", action="append", default=[], metavar="NAME=VALUE", help="set a parameter"
    )


def positive_number(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"{text} is not a number above 0")
    return float(text)


def run(arguments: argparse.Namespace) -> None:
    from deadheat.core.expressions import read_value
    from deadheat.core.runs import Budget
    from deadheat.problems.catalog import PROBLEMS
    from deadheat.resolving.built_in import Preparation, find_built_in

    if (problem := PROBLEMS.get(name := arguments.problem)) is None:
        raise DeadheatError(f"--problem: there is no {name!r}. {suggest(name, PROBLEMS)}")
    with located("--solver"):
        solver = find_built_in(arguments.solver, name)
    with located("--set"):
        pairs = [setting.partition("=") for setting in arguments.set]
        given = {parameter: read_value(value) for parameter, _, value in pairs}
        configuration = solver.space.complete(given, solver.defaults)
    instance = problem.read(arguments.file)
    effort = "work" if arguments.work else "cpu_seconds"
    budget = Budget(effort, getattr(arguments, effort))  # type: ignore[arg-type]
    outcome = Preparation(name, solver.name)(instance)(configuration, arguments.seed, budget)
    if outcome.solution is None:
        raise DeadheatError("The run found no solution within its budget. Raise it.")
    for cost, work in zip(outcome.trace.cost, outcome.trace.work, strict=True):
        print(f"cost {cost:.17g} work {work:.17g}")
    print("solution", *outcome.solution + problem.first_label)
