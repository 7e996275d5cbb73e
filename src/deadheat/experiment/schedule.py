"""The test runs on one instance. Every algorithm gets the same seeds, and they take turns."""

from collections.abc import Iterator
from typing import NamedTuple

from deadheat.core.seeds import derive_seed
from deadheat.experiment.instances import Instance
from deadheat.experiment.runner import Run, describe_run
from deadheat.experiment.specs import TestSpec


class Slot(NamedTuple):
    repeat: int
    number: int
    run: Run


class Schedule:
    def __init__(self, spec: TestSpec) -> None:
        self._spec = spec
        self.algorithms = [entrant.algorithm for entrant in spec.entrants]
        self._configurations = [entrant.configurations(spec.repeats) for entrant in spec.entrants]

    def on(self, instance: Instance) -> Iterator[Slot]:
        """Who goes first rotates, so that neither load nor a cold cache favours anyone."""
        spec, count = self._spec, len(self._spec.entrants)
        for repeat in range(1, spec.repeats + 1):
            for number in range(1, spec.runs + 1):
                seed = derive_seed(spec.seed, instance.content, repeat, number)
                for turn in range(count):
                    who = (seed + turn) % count
                    configuration = self._configurations[who][repeat - 1]
                    yield Slot(
                        repeat,
                        number,
                        describe_run(self.algorithms, who, configuration, instance, seed),
                    )
