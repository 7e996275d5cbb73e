"""The QAP: the cost of a permutation, and its mean over all permutations."""

from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path
from typing import Any

from deadheat.problems.arrays import digest_of
from deadheat.problems.files import with_compressed
from deadheat.problems.problem import Generator
from deadheat.problems.qap import planted, qaplib, structured, uniform
from deadheat.problems.qap.instance import Matrix, QapInstance
from deadheat.problems.solutions import as_permutation


class Qap:
    """The built-in problem `qap`."""

    suffix = ".dat"
    suffixes = with_compressed(".dat")
    first_label = 1
    generators: Mapping[str, Generator] = {
        "uniform": uniform.generate,
        "structured": structured.generate,
        "planted": planted.generate,
    }

    def read(self, path: Path) -> QapInstance:
        return qaplib.read(path)

    def evaluate(self, instance: QapInstance, solution: Any) -> float:
        places = as_permutation(solution, instance.size)
        distances = instance.distance.take(places, axis=0).take(places, axis=1)
        return float(instance.flow.ravel() @ distances.ravel())

    def random_cost(self, instance: QapInstance) -> float:
        """Each flow meets every distance of its own kind, on or off the diagonal, equally often."""
        size = instance.size
        flow_on, flow_off = _sums(instance.flow)
        distance_on, distance_off = _sums(instance.distance)
        on = Fraction(flow_on * distance_on, size)
        off = Fraction(flow_off * distance_off, max(size * (size - 1), 1))
        return float(on + off)

    def fingerprint(self, instance: QapInstance) -> str:
        return digest_of(instance.flow, instance.distance)


def _sums(matrix: Matrix) -> tuple[int, int]:
    """The sums on and off the diagonal, in Python's integers, which cannot overflow."""
    on = sum(matrix.diagonal().tolist())
    return on, sum(matrix.ravel().tolist()) - on
