"""A run that is wanted, with the id that says whether it has been made."""

from collections.abc import Sequence
from typing import NamedTuple

from deadheat.core.runs import Budget, Configuration
from deadheat.experiment.instances import Instance
from deadheat.experiment.model import Algorithm
from deadheat.planning import keys


class Run(NamedTuple):
    """One configuration on one instance. `algorithm` is a position among a job's algorithms."""

    id: str
    algorithm: int
    configuration: Configuration
    instance: Instance
    seed: int
    budget: Budget


class RunNamer:
    """Gives the runs of some algorithms their ids."""

    def __init__(self, algorithms: Sequence[Algorithm]) -> None:
        self._algorithms = algorithms
        self._keys: dict[tuple[int, Budget], str] = {}

    def key(self, place: int, budget: Budget) -> str:
        if (key := self._keys.get((place, budget))) is None:
            key = self._keys[place, budget] = keys.of_algorithm(self._algorithms[place], budget)
        return key

    def run(
        self,
        place: int,
        configuration: Configuration,
        instance: Instance,
        seed: int,
        budget: Budget,
    ) -> Run:
        """A deterministic algorithm always gets the seed 1, so its runs share an id."""
        algorithm = self._algorithms[place]
        seed = 1 if algorithm.deterministic else seed
        given = algorithm.solver.given(configuration)
        run_id = keys.of_run(self.key(place, budget), given, instance, seed)
        return Run(run_id, place, configuration, instance, seed, budget)
