"""The test runs on one instance. Every entrant gets the same seeds, and they take turns."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from deadheat.core.seeds import derive_seed
from deadheat.experiment.instances import Instance
from deadheat.planning.runs import Run, RunNamer
from deadheat.planning.specs import TestSpec
from deadheat.store.tested_on import record_meeting
from deadheat.store.tuned_on import check_never_trained_on, record_training


class Slot(NamedTuple):
    """A run's place in the design. `number` counts the runs of one repeat on one instance."""

    entrant: int
    repeat: int
    number: int
    run: Run


class Schedule:
    """A test job's runs. A study's entrants share one algorithm, and so one solver's process."""

    def __init__(self, spec: TestSpec) -> None:
        self._spec = spec
        by_name = {entrant.algorithm.name: entrant.algorithm for entrant in spec.entrants}
        self.algorithms = list(by_name.values())
        self._namer = RunNamer(self.algorithms)
        self._turns = [
            (who, list(by_name).index(entrant.algorithm.name), configurations)
            for who, entrant in enumerate(spec.entrants)
            if (configurations := entrant.configurations(spec.repeats))
        ]

    def admit(self) -> list[Instance]:
        """The job's instances, once what is about to happen to them is allowed and on record."""
        spec, instances = self._spec, self._spec.test.members.read()
        if spec.pilot:
            record_training(instances, spec.layout)
        else:
            check_never_trained_on(instances, spec.class_name, spec.context.homes)
            versions = [entrant.version(spec.repeats, spec.budget) for entrant in spec.entrants]
            record_meeting(spec.key, versions, instances, spec.layout)
        return instances

    def on(self, instance: Instance) -> Iterator[Slot]:
        """Who goes first rotates, so that neither load nor a cold cache favours anyone."""
        spec, budget = self._spec, self._spec.budget.of(instance)
        for repeat in range(1, spec.repeats + 1):
            for number in range(1, spec.runs + 1):
                seed = derive_seed(spec.seed, instance.content, repeat, number)
                first = seed % len(self._turns)
                for who, place, configurations in self._turns[first:] + self._turns[:first]:
                    if number > 1 and self.algorithms[place].deterministic:
                        continue
                    run = self._namer.run(place, configurations[repeat - 1], instance, seed, budget)
                    yield Slot(who, repeat, number, run)

    def journal_of(self, run: Run) -> Path:
        key = self._namer.key(run.algorithm, run.budget)
        return self._spec.layout.test_journal(key, run.instance.content)

    @property
    def relies_on(self) -> list[Path]:
        entrants = self._spec.entrants
        paths = [entrant.step[0] for entrant in entrants if entrant.step]
        return [*paths, *(path for entrant in entrants for path in entrant.tunings)]
