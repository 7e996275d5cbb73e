"""The NK and trap problems: the cost of a bit string, and its mean over all strings."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from deadheat.problems.arrays import digest_of
from deadheat.problems.files import with_compressed
from deadheat.problems.landscape import nk, text_format, trap
from deadheat.problems.landscape.instance import Landscape
from deadheat.problems.problem import Generator
from deadheat.problems.solutions import as_bits


class _SumOfTables:
    """The evaluation that the NK and trap problems share."""

    first_label = 0

    def evaluate(self, instance: Landscape, solution: Any) -> float:
        bits = as_bits(solution, instance.size)[instance.variables]
        columns = bits @ (1 << np.arange(bits.shape[1]))
        return float(instance.tables[np.arange(len(columns)), columns].sum())

    def random_cost(self, instance: Landscape) -> float:
        """Each entry of a table is met equally often. No column's sum can overflow."""
        columns: list[int] = instance.tables.sum(axis=0).tolist()
        return sum(columns) / len(columns)

    def fingerprint(self, instance: Landscape) -> str:
        counts = [instance.size, *instance.variables.shape]
        return digest_of(counts, instance.variables, instance.tables)


class Nk(_SumOfTables):
    """The built-in problem `nk`."""

    suffix = ".nk"
    suffixes = with_compressed(suffix)
    generators: Mapping[str, Generator] = {"adjacent": nk.adjacent, "random": nk.random}

    def read(self, path: Path) -> Landscape:
        return text_format.read(path, "nk")


class Trap(_SumOfTables):
    """The built-in problem `trap`."""

    suffix = ".trap"
    suffixes = with_compressed(suffix)
    generators: Mapping[str, Generator] = {"adjacent": trap.adjacent, "random": trap.random}

    def read(self, path: Path) -> Landscape:
        return text_format.read(path, "trap")

    def worst_cost(self, instance: Landscape) -> float:
        """Blocks share no bits, so all can be at their worst at once."""
        return float(instance.tables.max(axis=1).sum())
