"""The test runs on one instance. Every entrant gets the same seeds, and they take turns."""

from collections.abc import Iterator
from typing import NamedTuple

from deadheat.core.seeds import derive_seed
from deadheat.experiment.instances import Instance
from deadheat.planning.specs import TestSpec
from deadheat.stages.runner import Run, describe_run


class Slot(NamedTuple):
    entrant: int
    repeat: int
    number: int
    run: Run


class Schedule:
    """A study's entrants share one algorithm, and so one solver's process."""

    def __init__(self, spec: TestSpec) -> None:
        self._spec = spec
        by_name = {entrant.algorithm.name: entrant.algorithm for entrant in spec.entrants}
        self.algorithms = list(by_name.values())
        self._turns = [
            (who, list(by_name).index(entrant.algorithm.name), configurations)
            for who, entrant in enumerate(spec.entrants)
            if (configurations := entrant.configurations(spec.repeats))
        ]

    def on(self, instance: Instance) -> Iterator[Slot]:
        """Who goes first rotates, so that neither load nor a cold cache favours anyone."""
        spec = self._spec
        for repeat in range(1, spec.repeats + 1):
            for number in range(1, spec.runs + 1):
                seed = derive_seed(spec.seed, instance.content, repeat, number)
                first = seed % len(self._turns)
                for who, place, configurations in self._turns[first:] + self._turns[:first]:
                    configuration = configurations[repeat - 1]
                    run = describe_run(self.algorithms, place, configuration, instance, seed)
                    yield Slot(who, repeat, number, run)
