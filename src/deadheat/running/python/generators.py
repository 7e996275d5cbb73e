"""The random generators that a solver may draw from besides its `rng`, seeded for each run."""

import random
import sys
from collections.abc import Callable, Iterable
from functools import cache

import numpy as np

from deadheat.running.processes import LIBC

GENERATORS = random.Random, np.random.BitGenerator, np.random.SeedSequence


class Generators:
    """Those among a process's `objects`. Each fork would otherwise draw the same numbers."""

    def __init__(self, objects: Iterable[object]) -> None:
        usual = random.seed.__self__, np.random.get_bit_generator()  # type: ignore[attr-defined]
        self._others = [
            each
            for each in objects
            if issubclass(type(each), GENERATORS) and not any(each is one for one in usual)
        ]
        if "numba" in sys.modules:
            _numba_seed()(0)

    def seed(self, seed: int) -> None:
        """All that a fork leaves as they are."""
        np.random.seed(seed)  # noqa: NPY002
        LIBC.srand(seed)
        for place, each in enumerate(self._others, 1):
            if isinstance(each, random.Random):
                each.seed(place << 32 | seed)
            else:  # its state alone would leave what it spawns the same
                each.__init__([seed, 0, place])  # type: ignore[misc]
        self._seeded: set[str] = set()

    def seed_after_fork(self, seed: int) -> None:
        """Those that a fork seeds at random, and those that a run has just imported."""
        for name in ("random", "numba", "torch"):
            if name not in sys.modules or name in self._seeded:
                continue
            self._seeded.add(name)
            if name == "torch":
                sys.modules[name].manual_seed(seed)
            else:
                (_numba_seed() if name == "numba" else random.seed)(seed)


@cache
def _numba_seed() -> Callable[[int], None]:
    """Compiled code has generators of its own, which only compiled code can seed."""
    import numba

    @numba.njit
    def seed_compiled(seed: int) -> None:
        random.seed(seed)
        np.random.seed(seed)  # noqa: NPY002

    return seed_compiled  # type: ignore[no-any-return]
