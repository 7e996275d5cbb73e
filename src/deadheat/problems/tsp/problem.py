"""The TSP: the length of a tour, and its mean over all tours."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from deadheat.problems.arrays import digest_of
from deadheat.problems.files import with_compressed
from deadheat.problems.problem import Generator
from deadheat.problems.solutions import as_permutation
from deadheat.problems.tsp import tsplib
from deadheat.problems.tsp.generators import clustered, uniform
from deadheat.problems.tsp.instance import TspInstance


class Tsp:
    """The built-in problem `tsp`."""

    suffix = ".tsp"
    suffixes = with_compressed(".tsp", ".atsp")
    first_label = 1
    generators: Mapping[str, Generator] = {"uniform": uniform, "clustered": clustered}

    def read(self, path: Path) -> TspInstance:
        return tsplib.read(path)

    def evaluate(self, instance: TspInstance, solution: Any) -> float:
        tour = as_permutation(solution, instance.size)
        return float(instance.distances(tour, np.roll(tour, -1)).sum())

    def random_cost(self, instance: TspInstance) -> float:
        """Each city is followed by each of the others equally often."""
        return instance.total_distance() / (instance.size - 1)

    def fingerprint(self, instance: TspInstance) -> str:
        if instance.coordinates is None:
            return digest_of(instance.distance)
        return digest_of(instance.metric, instance.coordinates + 0.0)  # −0.0 becomes 0.0
