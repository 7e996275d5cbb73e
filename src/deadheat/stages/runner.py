"""Runs of an experiment's algorithms: their ids, and the checks on each before it is kept."""

import math
import platform
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

from deadheat.core.runs import Configuration, Status
from deadheat.core.seeds import digest
from deadheat.experiment.instances import Instance
from deadheat.experiment.model import Algorithm
from deadheat.experiment.sources import Guard
from deadheat.running.contract import BuiltInSolver, PythonSolver, Request, Result, Rules
from deadheat.running.pool import Pool
from deadheat.store.journal import Entry


class Run(NamedTuple):
    """`algorithm` is a position among the runner's algorithms."""

    id: str
    algorithm: int
    configuration: Configuration
    instance: Instance
    seed: int


def describe_run(
    algorithms: Sequence[Algorithm],
    place: int,
    configuration: Configuration,
    instance: Instance,
    seed: int,
) -> Run:
    """The id names all that decides the run, so a run with that id need not be made again."""
    own = algorithms[place]
    is_command = not isinstance(own.solver, BuiltInSolver | PythonSolver)
    values = own.space.arguments(configuration) if is_command else configuration
    run_id = "r" + digest(own.run_digest, values, instance.content, instance.arguments, seed)[:15]
    return Run(run_id, place, configuration, instance, seed)


class Runner:
    def __init__(
        self, rules: Rules, algorithms: Sequence[Algorithm], workers: int, echo: bool = False
    ) -> None:
        self.algorithms = algorithms
        self.pool = Pool(rules, [algorithm.solver for algorithm in algorithms], workers, echo)
        self._guard, self._wall_seconds = Guard(), rules.budget.wall_seconds
        for algorithm in algorithms:
            self._guard.check(algorithm.sources.files)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.pool.__exit__(*exception)

    def start(self, run: Run, on_finish: Callable[[Entry], None]) -> None:
        _, algorithm, configuration, instance, seed = run

        def finish(result: Result) -> None:
            self._guard.check(self.algorithms[algorithm].sources.files + instance.files)
            on_finish(
                Entry(
                    run.id,
                    configuration,
                    instance.content,
                    seed,
                    cpu_model(),
                    self._wall_seconds,
                    result,
                )
            )

        self._guard.meet(instance.files)
        self.pool.submit(
            Request(algorithm, configuration, instance.path, seed, instance.arguments), finish
        )

    def finish_one(self, run: Run) -> Entry:
        entries: list[Entry] = []
        self.start(run, entries.append)
        while not entries:
            self.pool.collect()
        return entries[0]


def held_to_optimum(result: Result, instance: Instance) -> Result:
    """A solver's bare word does not beat a proven optimum. References are in no run's id, so
    this is judged afresh each time."""
    optimum = instance.reference_costs.reference
    if optimum is None or result.checked or not instance.reference_costs.proven:
        return result
    if result.cost >= optimum or (optimum % 1 and math.isclose(result.cost, optimum, rel_tol=1e-9)):
        return result
    refuted = replace(result)
    refuted.fail(Status.INVALID, "it claimed to beat the proven optimum, and showed no solution")
    return refuted


@cache
def cpu_model() -> str:
    info = Path("/proc/cpuinfo")
    found = re.search(r"^model name\s*: (.+)", info.read_text(), re.M) if info.exists() else None
    return found[1] if found else platform.machine()
