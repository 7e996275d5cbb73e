"""The MAX-SAT problem: the weight that an assignment falsifies, and its mean over all of them."""

from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from deadheat.problems.arrays import Integers, digest_of
from deadheat.problems.files import with_compressed
from deadheat.problems.maxsat import dimacs
from deadheat.problems.maxsat.generators import planted, uniform
from deadheat.problems.maxsat.instance import MaxSatInstance
from deadheat.problems.problem import Generator
from deadheat.problems.solutions import as_bits


class MaxSat:
    """The built-in problem `maxsat`."""

    suffix = ".cnf"
    suffixes = with_compressed(".cnf", ".wcnf")
    first_label = 0
    generators: Mapping[str, Generator] = {"uniform": uniform, "planted": planted}

    def read(self, path: Path) -> MaxSatInstance:
        return dimacs.read(path)

    def evaluate(self, instance: MaxSatInstance, solution: Any) -> float:
        bits = as_bits(solution, instance.variables)
        truth = np.concatenate([[False], bits, ~bits[::-1]])  # −v counts from the end
        true_so_far = np.append(0, np.cumsum(truth.take(instance.literals)))
        falsified = np.diff(true_so_far[instance.starts]) == 0
        if (broken := falsified & instance.hard).any():
            raise ValueError(f"the solution breaks clause {broken.argmax() + 1}, which is hard")
        return int(instance.weights[falsified].sum()) / instance.scale

    def random_cost(self, instance: MaxSatInstance) -> float | None:
        """A clause on k variables is false once in 2^k times, unless it is always true.

        With hard clauses it is None. The mean over the solutions is then #P-hard, and the mean over
        all assignments is no stand-in, since it can be below the optimum.
        """
        if instance.hard.any():
            return None
        lengths, tautologies = _distinct_literals(instance)
        weights = instance.weights.copy()
        weights[tautologies] = 0
        by_length = np.bincount(lengths, weights)
        shares = (Fraction(int(by_length[k]), 2**k) for k in np.flatnonzero(by_length).tolist())
        return float(sum(shares) / instance.scale)

    def fingerprint(self, instance: MaxSatInstance) -> str:
        counts = [instance.variables, len(instance.weights), instance.scale]
        arrays = instance.starts, instance.weights, instance.hard, instance.literals
        return digest_of(counts, *arrays)


def _distinct_literals(instance: MaxSatInstance) -> tuple[Integers, Integers]:
    """How many different literals each clause has, and the clauses with both v and −v."""
    lengths = np.diff(instance.starts)
    clauses = np.repeat(np.arange(len(lengths)), lengths)
    keys = np.sort(clauses << 32 | np.abs(instance.literals) << 1 | (instance.literals < 0))
    changes = keys[1:] ^ keys[:-1]
    repeats = np.bincount(clauses[1:][changes == 0], minlength=len(lengths))
    return lengths - repeats, clauses[1:][changes == 1]
